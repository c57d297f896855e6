/// How skin differs from place to place: on the body by the fat beneath it, and on a face by the regions of
/// assets/micro/regions.json.
#pragma once

#include "engine/rigging/body.hpp"
#include "solvers/detail/wrinkle_field.hpp"

namespace sinew {

/// By point of the character.
[[nodiscard]] std::vector<WrinkleSite> wrinkleSites(const Body& body);

/// Likewise: a factor on the strain that the microstructure responds to. The forehead's is 1.
[[nodiscard]] std::vector<float> skinReserves(const Figure& figure);

}  // namespace sinew
