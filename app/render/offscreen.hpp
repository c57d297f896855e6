#pragma once

namespace sinew {

/// An OpenGL 4.3 context that needs no display; current on its thread while it lives.
class OffscreenContext {
public:
    OffscreenContext();
    OffscreenContext(const OffscreenContext&) = delete;
    OffscreenContext& operator=(const OffscreenContext&) = delete;
    ~OffscreenContext();

private:
    void* display_;
    void* context_ = nullptr;
};

}  // namespace sinew
