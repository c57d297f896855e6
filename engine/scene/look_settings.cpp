#include "engine/scene/look_settings.hpp"

#include <array>

namespace sinew {

std::span<const Param<LookSettings>> lookParams() {
    static const std::array kParams{
        Param<LookSettings>{
            &LookSettings::microStrength,
            {.key = "micro.strength",
             .label = "Strength",
             .initial = 1,
             .slider = {0, 4},
             .valid = {0, 10},
             .invalidates = Stage::Look,
             .tooltip = "Multiplies the strain that the microstructure responds to. 0 is static, 1 as published, more "
                        "exaggerates."}},
        Param<LookSettings>{
            &LookSettings::microTileSize,
            {.key = "micro.tile_size",
             .label = "Tile size",
             .unit = kMillimetre,
             .initial = kAutomatic,
             .slider = {5e-3, 40e-3},
             .valid = {1e-3, 1},
             .invalidates = Stage::Look,
             .tooltip = "The width of one repeat of the height map on the skin. On auto the generated map has its true "
                        "10.24 mm, and your own lies on the UVs."}},
        Param<LookSettings>{
            &LookSettings::microHeightScale,
            {.key = "micro.height_scale",
             .label = "Height scale",
             .unit = {"um", 1e-6},
             .initial = kAutomatic,
             .slider = {0, 300e-6},
             .valid = {0, 1},
             .invalidates = Stage::Look,
             .tooltip =
                 "The height that a value of 1 in the map stands for, in shading, normals and roughness. Auto is "
                 "1 micron for floats, and 256 for 8 and 16-bit images."}},
        Param<LookSettings>{&LookSettings::microRoughness,
                            {.key = "micro.roughness",
                             .label = "Base roughness",
                             .initial = 0.25,
                             .slider = {0.1, 0.8},
                             .valid = {0.1, 1},
                             .invalidates = Stage::Look,
                             .tooltip = "Of what is finer than the height map. Lower it for oily or wet skin."}},
        Param<LookSettings>{&LookSettings::wrinkleStrength,
                            {.key = "wrinkles.strength",
                             .label = "Depth",
                             .initial = 1,
                             .slider = {0, 2},
                             .valid = {0, 5},
                             .invalidates = Stage::Look,
                             .tooltip = "Multiplies the depth of the lines that compression makes. 0 turns them off."}},
        Param<LookSettings>{
            &LookSettings::wrinkleAge,
            {.key = "wrinkles.age",
             .label = "Age",
             .initial = 35,
             .slider = {10, 90},
             .valid = {0, 120},
             .invalidates = Stage::Look,
             .tooltip = "In years. Older skin wrinkles sooner and deeper, and past 40 keeps its lines at rest."}},
        Param<LookSettings>{
            &LookSettings::displacementScale,
            {.key = "displacement.scale",
             .label = "Map scale",
             .unit = kMillimetre,
             .initial = kAutomatic,
             .slider = {0, 32e-3},
             .valid = {0, 10},
             .invalidates = Stage::Look,
             .tooltip = "The height that a value of 1 stands for in displacement and wrinkle maps. Auto is 1 mm for "
                        "floats, and 4 for 8 and 16-bit images, whose mid-grey is 0."}},
    };
    return kParams;
}

}  // namespace sinew
