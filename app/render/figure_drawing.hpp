#pragma once

#include "app/render/drawings.hpp"
#include "app/render/skin_drawing.hpp"
#include "app/render/skin_textures.hpp"
#include "app/render/strand_drawing.hpp"

namespace sinew {

/// All of one actor on the GPU.
struct FigureDrawing {
    explicit FigureDrawing(const Model& model);

    /// Reads the textures that the model asks for. If it `forgives`, a fault is told and they are done without.
    void load(const Model& model, bool forgives, const Warn& tell);
    /// Sets `shown` too, to as much of `display` as the figure has.
    void pose(const Model& model, const Frame& frame, const Display& display);

    std::shared_ptr<const RenderSurface> surface;
    SkinDrawing skin;
    std::shared_ptr<const Body> body;  ///< whose muscles are drawn
    std::optional<MuscleDrawing> muscles;
    BoneDrawing bones;
    StrandDrawing strands;
    std::unique_ptr<SkinTextures> textures;
    Display shown;

private:
    std::pair<LookSettings, LookFiles> look_{};  ///< that the textures were asked for
};

/// The same frame, with its positions relative to `origin`.
[[nodiscard]] Frame seenFrom(Frame frame, const Vec3& origin);

}  // namespace sinew
