/// How a frame is shown. None of it changes the scene.
#pragma once

#include <set>

#include "app/render/framing.hpp"
#include "engine/output/bake/layers.hpp"

namespace sinew {

enum class SkinLook { Shaded, Tension, Micro, Height };
/// Split shows the other three, from left to right.
enum class MicroShow { None, Static, Dynamic, Split };
/// Colours over shaded skin: its distance from plain skinning, or where it touches.
enum class SkinOverlay { None, Distance, Contact };
inline constexpr float kDistanceSpan = 0.02F;  ///< at which its colour is full [adult m]
enum class MuscleColour { Tissue, Activation, Length };

/// The colours of tension and of a muscle's strain, as displayed, and the strain at which they are full.
inline constexpr std::array<float, 3> kStretchColour{0.98F, 0.30F, 0.14F};
inline constexpr std::array<float, 3> kRestColour{0.84F, 0.84F, 0.83F};
inline constexpr std::array<float, 3> kCompressionColour{0.13F, 0.45F, 0.98F};
inline constexpr float kTensionSpan = 0.3F;
/// At activations of 0, a half and 1.
inline constexpr std::array<std::array<float, 3>, 3> kActivationColours{
    {{0.30F, 0.34F, 0.46F}, {0.90F, 0.22F, 0.16F}, {1.0F, 0.88F, 0.30F}}};

/// The key light's place as seen from the camera [degrees].
struct KeyLight {
    float across = -42;  ///< 0 is behind the camera, and 90 to its right
    float up = 35;

    bool operator==(const KeyLight&) const = default;
};

struct Display {
    Layers layers;                       ///< skin over muscles or bones is see-through
    std::set<std::string> hiddenMeshes;  ///< of the skin layer, by name
    SkinLook look = SkinLook::Shaded;
    SkinOverlay overlay = SkinOverlay::None;
    std::optional<SkinPatch> loupe;  ///< shown magnified in a corner
    bool loupeFills = false;         ///< or as the whole picture
    MicroShow micro = MicroShow::Dynamic;
    bool glyphs = true;  ///< of the tension's axes
    KeyLight light;
    std::shared_ptr<const std::vector<Vec4f>> paint;  ///< by shown point, a displayed colour and its opacity
    bool wireframe = false;
    bool clay = false;  ///< matt grey in place of the colours, which hide forms
    std::vector<int> selectedMuscles;
    bool solo = false;  ///< hides the other muscles, if any is selected
    MuscleColour muscleColour = MuscleColour::Tissue;
    bool isDraft = false;  ///< for speed: no multisampling, occlusion or pores, and coarser shadows

    bool operator==(const Display&) const = default;
};

}  // namespace sinew
