/// Values that vary over the skin, as a scene holds them; docs/skin.md describes them.
#pragma once

#include <array>
#include <optional>

#include "engine/core/files.hpp"
#include "engine/scene/curve.hpp"
#include "engine/scene/param.hpp"

namespace sinew {

/// Where something was written, for messages. It takes no part in comparisons.
struct Place {
    std::string text;

    bool operator==(const Place& /*other*/) const { return true; }
};

/// Those from kWrinkleMap on do not change the simulation.
enum SkinMap {
    kStiffnessMap,
    kSlidingMap,
    kFatMap,
    kDampingMap,
    kContactMap,
    kBlendMap,
    kHoldMap,
    kReachMap,
    kWrinkleMap,
    kReserveMap
};

struct SkinMapSpec {
    std::string_view name;
    double white;  ///< what a texture's white stands for; black is 0
    double most;
};
inline constexpr std::array kSkinMaps{SkinMapSpec{"stiffness", 2, 10}, SkinMapSpec{"sliding", 2, 10},
                                      SkinMapSpec{"fat", 2, 10},       SkinMapSpec{"damping", 2, 10},
                                      SkinMapSpec{"contact", 1, 1},    SkinMapSpec{"blend", 1, 1},
                                      SkinMapSpec{"hold", 1, 1},       SkinMapSpec{"reach", 2, 10},
                                      SkinMapSpec{"wrinkles", 2, 5},   SkinMapSpec{"reserve", 2, 5}};

[[nodiscard]] inline std::vector<std::string> skinMapNames() {
    std::vector<std::string> names;
    names.reserve(kSkinMaps.size());
    for (const SkinMapSpec& spec : kSkinMaps) names.emplace_back(spec.name);
    return names;
}

/// Changes a map where its one selector says, or everywhere. Positions are in the character file's units and axes.
struct MapLayer {
    double value = 1;
    Path texture;                                 ///< its red channel times `value`
    Path selection;                               ///< a mesh file of the faces to set
    std::optional<std::array<double, 4>> sphere;  ///< centre and radius; it fades over its outer half
    std::string mesh;                             ///< of `points` and `faces`; empty for the first
    std::vector<int> points;
    std::vector<int> faces;
    std::vector<std::array<float, 4>> samples;  ///< position and value; each point takes the nearest
    Curve keys;                                 ///< how much of it shows, by frame; without keys, all
    Place place;

    bool operator==(const MapLayer&) const = default;
};
using MapLayers = std::array<std::vector<MapLayer>, kSkinMaps.size()>;

}  // namespace sinew
