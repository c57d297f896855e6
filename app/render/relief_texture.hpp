/// The relief that the mesh cannot carry, as the change that it makes to the normal. Each triangle has a patch of its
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

    /// The triangle's first texel, its edges' length in texels and the corner at that texel, for shaders/skin.vert. A
    /// triangle without relief gets a texel that is always zero.
    [[nodiscard]] static Vec4f patchOf(const RenderSurface& surface, int triangle);

private:
    GlObject texture_{GlObject::Kind::Texture};
};

}  // namespace sinew
