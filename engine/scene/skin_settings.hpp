#pragma once

#include "engine/scene/param.hpp"

namespace sinew {

enum class FloorContact { Automatic, Off, On };

/// The flesh's and the skin's settings, in SI.
struct SkinSettings {
    double skinBlend, skinMuscles, skinDefinition, skinStiffness, skinBending, skinSliding, skinDamping, skinJiggle,
        skinContact, skinBones;
    double restDefinition, fatFirmness, skinFriction;
    bool skinCreases;
    FloorContact floor;
};

[[nodiscard]] std::span<const Param<SkinSettings>> skinParams();

}  // namespace sinew
