/// Draws a frame. The window and `sinew render` show the same picture.
#pragma once

#include <map>

#include "app/render/canvas.hpp"
#include "app/render/drawings.hpp"
#include "app/render/framing.hpp"
#include "app/render/pore_texture.hpp"
#include "engine/bake/layers.hpp"

namespace sinew {

enum class SkinLook { Shaded, Tension, Micro };

/// The tension view's colours, as displayed, and the strain at which they are full.
inline constexpr std::array<float, 3> kStretchColour{0.98F, 0.30F, 0.14F};
inline constexpr std::array<float, 3> kRestColour{0.84F, 0.84F, 0.83F};
inline constexpr std::array<float, 3> kCompressionColour{0.13F, 0.45F, 0.98F};
inline constexpr float kTensionSpan = 0.3F;

struct Display {
    Layers layers;  ///< skin over muscles or bones is see-through
    SkinLook look = SkinLook::Shaded;
    int selectedMuscle = -1;
    std::optional<SkinPatch> loupe;  ///< shown magnified in a corner

    bool operator==(const Display&) const = default;
};

class Renderer {
public:
    Renderer();

    void draw(const Model& model, const ShotSpace& space, const Frame& frame, const Camera& camera,
              const Display& display, const Canvas& canvas);
    /// The patch alone, filling the picture.
    void drawCloseUp(const Model& model, const Frame& frame, const SkinPatch& patch, SkinLook look,
                     const Canvas& canvas);

    /// The side of the loupe's square and its margin to the top right corner, in pixels.
    [[nodiscard]] static std::pair<int, int> loupePlace(const Canvas& canvas);

private:
    struct Lighting;
    void load(const Model& model);
    [[nodiscard]] const GlProgram& skinProgram(const Model& model, const std::string& variant, bool close);
    void castShadows(const Lighting& lighting, const Layers& layers) const;
    void drawPatch(const Model& model, const Frame& frame, const SkinPatch& patch, SkinLook look, double aspect);
    void finish(const Lighting& lighting, const Camera& camera, const Eigen::Vector4f& floor, float occlusionRadius,
                const Canvas& canvas) const;

    PoreTexture pores_;
    GlObject shadowMap_{GlObject::Kind::Texture};
    GlObject shadowTarget_{GlObject::Kind::Framebuffer};
    GlObject noAttributes_{GlObject::Kind::VertexArray};
    std::map<std::string, GlProgram> skinPrograms_;
    GlProgram muscleProgram_, boneProgram_, finishProgram_;
    GlProgram skinShadow_, muscleShadow_, boneShadow_;

    std::shared_ptr<const Body> body_;
    std::optional<SkinDrawing> skin_;
    std::optional<MuscleDrawing> muscles_;
    std::optional<BoneDrawing> bones_;
};

}  // namespace sinew
