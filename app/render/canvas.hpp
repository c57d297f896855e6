#pragma once

#include "app/render/gl.hpp"

namespace sinew {

/// Where a picture is drawn: the figure with multisampling, then the finished picture from that. A draft goes straight
/// to the picture.
class Canvas {
public:
    /// Throws if the driver cannot draw that size.
    void resize(int width, int height);

    void beginFigure() const;
    /// Leaves the depth drawn so far on texture unit 3, and goes on with the figure.
    void keepDepth() const;
    /// Leaves the figure's colour and depth on texture units 2 and 3.
    void beginPicture() const;
    void beginDraft() const;

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] GLuint picture() const { return picture_; }
    /// RGB from 0 to 1, top row first.
    [[nodiscard]] std::vector<float> pixels() const;

private:
    using Kind = GlObject::Kind;
    int width_ = 0;
    int height_ = 0;
    GlObject sampled_{Kind::Framebuffer}, sampledColour_{Kind::Renderbuffer}, sampledDepth_{Kind::Renderbuffer};
    GlObject figure_{Kind::Framebuffer}, figureColour_{Kind::Texture}, figureDepth_{Kind::Texture};
    GlObject finished_{Kind::Framebuffer}, picture_{Kind::Texture}, pictureDepth_{Kind::Renderbuffer};
};

}  // namespace sinew
