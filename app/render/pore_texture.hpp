#pragma once

#include "app/render/gl.hpp"

namespace sinew {

/// The pore map as shaders/micro.glsl reads it.
struct PoreTexture {
    PoreTexture();

    GlObject texture{GlObject::Kind::Texture};
    float slopeVariance = 0;  ///< along one axis
};

}  // namespace sinew
