#pragma once

#include "engine/scene/param.hpp"

namespace sinew {

/// The skin's settings, in SI.
struct SkinSettings {
    double skinBlend, skinMuscles, skinDefinition, skinStiffness, skinBending, skinSliding, skinDamping, skinJiggle,
        skinContact, skinBones;
    bool skinCreases;
};

[[nodiscard]] std::span<const Param<SkinSettings>> skinParams();

}  // namespace sinew
