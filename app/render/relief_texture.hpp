/// The relief that the mesh cannot carry, as the change that it makes to the normal. Each face has a patch of its
/// own in one texture, so no UVs are needed and no seam can show.
#pragma once

#include "app/render/gl.hpp"
#include "engine/rigging/render_surface.hpp"
#include "engine/runtime/frame.hpp"

namespace sinew {

class ReliefTexture {
public:
    void update(const RenderSurface& surface, const Frame& frame) const;
    /// For shaders/skin.frag.
    void bind() const;

    /// Its corners' texels, for shaders/skin.vert: x in the low 16 bits, and y above.
    [[nodiscard]] static Eigen::Vector4i texelsOf(const RenderSurface& surface, int triangle);

private:
    GlObject texture_{GlObject::Kind::Texture};
};

}  // namespace sinew
