#pragma once

#include "app/cli/view_arguments.hpp"
#include "app/render/renderer.hpp"
#include "engine/output/bake/shot_runner.hpp"

namespace sinew {

/// Draws a shot's frames as `render` was asked to. It needs a GL context.
class ShotView {
public:
    ShotView(const Model& model, const ViewArguments& arguments, const std::optional<Layers>& layers,
             const std::optional<UvRegion>& region, double aspect, const Warn& warn);

    void draw(const Frame& frame, const Canvas& canvas);

private:
    const Model& model_;
    ShotSpace space_;
    Display display_;
    std::optional<SkinPatch> closeUp_;
    Orbit orbit_;
    bool usesShotCamera_;
    std::vector<ShotRunner> others_;  ///< which keep step with the frames that it is given
    Renderer renderer_;
};

}  // namespace sinew
