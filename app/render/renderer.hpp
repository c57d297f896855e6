/// Draws a frame. The window and `sinew render` show the same picture.
#pragma once

#include "app/render/canvas.hpp"
#include "app/render/display.hpp"

namespace sinew {

/// A square of the picture, in pixels from its top left corner.
struct LoupePlace {
    int left, top, side;
};

class Renderer {
public:
    Renderer();
    ~Renderer();

    /// Reads the model's textures, and throws if one that the scene names cannot be read. Without this call, drawing
    /// reads them, and on a fault warns and does without.
    void load(const Model& model);
    /// Draws the bind pose, so that the first real picture finds its textures read and its shaders compiled.
    void warmUp(const Model& model, const ShotSpace& space, bool isDraft, const Canvas& canvas);

    /// `others` are the other actors. What `display` selects, hides or paints is of the first alone.
    void draw(const Model& model, const ShotSpace& space, const Frame& frame, const Camera& camera,
              const Display& display, const Canvas& canvas, std::span<const ShownFrame> others = {});
    /// The patch alone, filling the picture; in a split view, each third of it.
    void drawCloseUp(const Model& model, const Frame& frame, const SkinPatch& patch, const Display& display,
                     const Canvas& canvas);

    /// One, or three in a split view.
    [[nodiscard]] static std::vector<LoupePlace> loupePlaces(const Display& display, const Canvas& canvas);

    Warn warn = [](const std::string&) {};

private:
    struct Stage;
    std::unique_ptr<Stage> stage_;
};

}  // namespace sinew
