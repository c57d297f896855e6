/// A groom's strands on the GPU, as lines.
#pragma once

#include "app/render/gl.hpp"
#include "engine/content/groom.hpp"

namespace sinew {

class StrandDrawing {
public:
    explicit StrandDrawing(const Groom& groom);
    void pose(const std::vector<Vec3f>& points) const;
    void draw() const;
    [[nodiscard]] bool isEmpty() const { return ends_.empty(); }

private:
    GlObject attributes_{GlObject::Kind::VertexArray};
    GlBuffer positions_, tangents_, lines_;
    std::vector<std::array<int, 2>> ends_;
};

}  // namespace sinew
