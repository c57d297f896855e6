/// The user's heights that lie on the UVs, under the microstructure: a displacement, and wrinkle maps that tension
/// blends.
#pragma once

#include "engine/scene/look_settings.hpp"
#include "solvers/detail/tension.hpp"

namespace sinew {

/// The compression, and the stretch, at which a wrinkle map shows in full.
inline constexpr float kFullWrinkleStrain = 0.2F;

/// What a value of 1 in an image stands for [m], and the value that stands for no height.
[[nodiscard]] inline Vec2f heightScaleOf(bool holdsFloats, const LookSettings& settings) {
    const double automatic = holdsFloats ? 1e-3 : 4e-3;
    return {static_cast<float>(settings.displacementScale == kAutomatic ? automatic : settings.displacementScale),
            holdsFloats ? 0 : 0.5F};
}

/// The shares of the compressed and the stretched map.
[[nodiscard]] inline Vec2f wrinkleMapShares(const Strain& strain) {
    const PrincipalStretch stretch = principalStretch(strain);
    return {smoothstep(0.0F, kFullWrinkleStrain, 1 - stretch.minor),
            smoothstep(0.0F, kFullWrinkleStrain, stretch.major - 1)};
}

}  // namespace sinew
