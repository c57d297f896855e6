/// The settings of cloth, hair and wind, in SI.
#pragma once

#include <span>

#include "engine/scene/param.hpp"

namespace sinew {

enum class FabricKind { Silk, Cotton, Denim, Leather };

struct GarmentSettings {
    FabricKind fabric;
    double clothBending, clothFriction, clothDrag, clothSettling;
    double hairStiffness, hairDamping;
    double garmentBlend;
    double windSpeed, windDirection, windGusts;
};

[[nodiscard]] std::span<const Param<GarmentSettings>> garmentParams();

}  // namespace sinew
