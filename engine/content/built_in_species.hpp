/// The species that are compiled into the program, one for each folder of assets/species.
#pragma once

#include <string>

namespace sinew {

struct Species;

/// Throws an Error if there is none of that name.
[[nodiscard]] const Species& builtInSpecies(const std::string& name);

/// The species of any character whose skeleton stands upright.
[[nodiscard]] inline const Species& humanSpecies() { return builtInSpecies("human"); }

}  // namespace sinew
