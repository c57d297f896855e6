/// The ways to come by the outer points of the lips.
#pragma once

#include "engine/core/files.hpp"
#include "engine/rigging/face/head.hpp"
#include "engine/rigging/face/lip_curve.hpp"

namespace sinew {

/// From where a shape that opens the jaw parts the skin or, without one, from where two places close together in front
/// lie far apart along the surface. Lips that are welded together are found from the profile.
[[nodiscard]] std::optional<LipCurve> findLips(const Figure& figure, const Head& head);

/// Through the skin's points nearest to `positions`, which are in the character file's units. Throws an Error that
/// begins with `place` if they do not outline a mouth.
[[nodiscard]] LipCurve lipsThrough(const Figure& figure, const Head& head,
                                   std::span<const std::array<double, 3>> positions, const std::string& place);

/// 68 Multi-PIE landmarks in a JSON list, which may stand under the key "positions".
[[nodiscard]] std::vector<std::array<double, 3>> readLandmarks(const Path& path);
[[nodiscard]] inline std::span<const std::array<double, 3>> outerLipsOf(
    std::span<const std::array<double, 3>> landmarks) {
    return landmarks.subspan(48, 12);
}

}  // namespace sinew
