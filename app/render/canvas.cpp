#include "app/render/canvas.hpp"

#include "engine/core/error.hpp"

namespace sinew {

void Canvas::resize(int width, int height) {
    if (width == width_ && height == height_) return;
    width_ = width;
    height_ = height;
    const auto attachBuffer = [&](const GlObject& buffer, GLenum place, int samples) {
        glBindRenderbuffer(GL_RENDERBUFFER, buffer);
        glRenderbufferStorageMultisample(
            GL_RENDERBUFFER, samples, place == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT32F : GL_RGBA8, width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, place, GL_RENDERBUFFER, buffer);
    };
    const auto attachTexture = [&](const GlObject& texture, GLenum place) {
        allocateTexture(texture, place == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT32F : GL_RGBA8, width, height,
                        GL_NEAREST);
        glFramebufferTexture(GL_FRAMEBUFFER, place, texture, 0);
    };
    glBindFramebuffer(GL_FRAMEBUFFER, figure_);
    attachTexture(figureColour_, GL_COLOR_ATTACHMENT0);
    attachTexture(figureDepth_, GL_DEPTH_ATTACHMENT);
    glBindFramebuffer(GL_FRAMEBUFFER, finished_);
    attachTexture(picture_, GL_COLOR_ATTACHMENT0);
    attachBuffer(pictureDepth_, GL_DEPTH_ATTACHMENT, 0);
    glBindFramebuffer(GL_FRAMEBUFFER, sampled_);
    attachBuffer(sampledColour_, GL_COLOR_ATTACHMENT0, 4);
    attachBuffer(sampledDepth_, GL_DEPTH_ATTACHMENT, 4);
    if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        throw Error("the graphics driver cannot draw a picture of {}x{}. Give a smaller size.", width, height);
}

void Canvas::beginFigure() const {
    glBindFramebuffer(GL_FRAMEBUFFER, sampled_);
    glViewport(0, 0, width_, height_);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
}

void Canvas::keepDepth() const {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, figure_);
    glBlitFramebuffer(0, 0, width_, height_, 0, 0, width_, height_, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, sampled_);
    glActiveTexture(GL_TEXTURE3);
    glBindTexture(GL_TEXTURE_2D, figureDepth_);
    glActiveTexture(GL_TEXTURE0);
}

void Canvas::beginPicture() const {
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, figure_);
    glBlitFramebuffer(0, 0, width_, height_, 0, 0, width_, height_, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT,
                      GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, finished_);
    glActiveTexture(GL_TEXTURE2);
    glBindTexture(GL_TEXTURE_2D, figureColour_);
    glActiveTexture(GL_TEXTURE3);
    glBindTexture(GL_TEXTURE_2D, figureDepth_);
    glActiveTexture(GL_TEXTURE0);
}

void Canvas::beginDraft() const {
    glBindFramebuffer(GL_FRAMEBUFFER, finished_);
    glClear(GL_DEPTH_BUFFER_BIT);
}

std::vector<float> Canvas::pixels() const {
    const std::size_t row = std::size_t{3} * width_;
    std::vector<float> values(row * height_);
    glBindFramebuffer(GL_FRAMEBUFFER, finished_);
    for (int y = 0; y < height_; ++y) glReadPixels(0, height_ - 1 - y, width_, 1, GL_RGB, GL_FLOAT, &values[y * row]);
    return values;
}

}  // namespace sinew
