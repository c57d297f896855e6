#include "app/render/relief_texture.hpp"

#include "engine/rigging/relief_rig.hpp"

namespace sinew {
namespace {

/// Patch 0 is empty.
struct ReliefAtlas {
    int side;  ///< of a patch [texels]
    int columns;
    int rows;

    explicit ReliefAtlas(const Tessellation& fine) : side(fine.segments + 1) {
        const int patches = 1 + count(fine.grid) / fine.pointsPerTriangle();
        columns = static_cast<int>(std::ceil(std::sqrt(patches)));
        rows = (patches + columns - 1) / columns;
    }
    [[nodiscard]] Eigen::Vector2i cornerOf(int patch) const { return {patch % columns * side, patch / columns * side}; }
};

/// A patch starts at its triangle's widest corner, so that texels are filtered along a quad's sides. Filtered along its
/// diagonal, a groove would show as a row of stitches.
int widestCorner(const Tessellation& fine, int first) {
    const std::array corners{fine.pointAt(first, 0, 0), fine.pointAt(first, fine.segments, 0),
                             fine.pointAt(first, 0, fine.segments)};
    return std::ranges::max(std::array{0, 1, 2}, {}, [&](int c) {
        return (fine.mesh.points[corners[(c + 1) % 3]] - fine.mesh.points[corners[(c + 2) % 3]]).squaredNorm();
    });
}

/// By fine point: the change in its normal, and how hollow it is.
std::vector<Vec4f> reliefTexels(const ReliefRig& rig, const Frame& frame) {
    constexpr float kHollowPerMetre = 100;  // on an adult
    const Weights& sources = rig.fine.sources;
    std::vector<Vec3f> normals = rig.renderedFans.areaNormals(frame.shown());
    for (Vec3f& normal : normals) normal.normalize();
    std::vector<Vec3f> flat(frame.detail.size());
    std::vector<Vec3f> raised(flat.size());
#pragma omp parallel for
    for (int p = 0; p < count(flat); ++p) {
        flat[p] = weightedSum(sources[p], frame.shown());
        raised[p] = flat[p] + frame.detail[p] * weightedSum(sources[p], normals);
    }
    flat = rig.fineFans.areaNormals(flat);
    raised = rig.fineFans.areaNormals(raised);
    std::vector<Vec4f> texels(flat.size());
#pragma omp parallel for
    for (int p = 0; p < count(flat); ++p)
        texels[p] << raised[p].normalized() - flat[p].normalized(), -frame.detail[p] * kHollowPerMetre / rig.size;
    return texels;
}

}  // namespace

Vec4f ReliefTexture::patchOf(const RenderSurface& surface, int triangle) {
    if (!surface.relief || surface.relief->fine.firsts[triangle] < 0) return {0.5F, 0.5F, 0, 0};
    const Tessellation& fine = surface.relief->fine;
    const Vec2f corner = ReliefAtlas(fine).cornerOf(1 + fine.firsts[triangle] / fine.pointsPerTriangle()).cast<float>();
    return {corner.x() + 0.5F, corner.y() + 0.5F, static_cast<float>(fine.segments),
            static_cast<float>(widestCorner(fine, fine.firsts[triangle]))};
}

void ReliefTexture::update(const RenderSurface& surface, const Frame& frame) const {
    Grid<Vec4f> texels(1, 1, Vec4f::Zero());
    if (!frame.detail.empty()) {
        const Tessellation& fine = surface.relief->fine;
        const ReliefAtlas atlas(fine);
        const std::vector<Vec4f> changes = reliefTexels(*surface.relief, frame);
        texels = {atlas.columns * atlas.side, atlas.rows * atlas.side, Vec4f::Zero()};
#pragma omp parallel for
        for (int triangle = 0; triangle < count(fine.grid) / fine.pointsPerTriangle(); ++triangle) {
            const int first = triangle * fine.pointsPerTriangle();
            const Eigen::Vector2i corner = atlas.cornerOf(1 + triangle);
            const auto at = [&](int i, int j) -> Vec4f& { return texels.at(corner.x() + i, corner.y() + j); };
            const int start = widestCorner(fine, first);
            for (int j = 0; j <= fine.segments; ++j) {
                for (int i = 0; i + j <= fine.segments; ++i) {
                    const std::array shares{fine.segments - i - j, i, j};
                    at(shares[(start + 1) % 3], shares[(start + 2) % 3]) = changes[fine.pointAt(first, i, j)];
                }
            }
            // Just past the long edge, values go on linearly, so that filtering there is linear too.
            for (int j = 1, i = fine.segments; i > 0; ++j, --i)
                at(i, j) = at(i - 1, j) + at(i, j - 1) - at(i - 1, j - 1);
        }
    }
    glActiveTexture(GL_TEXTURE9);
    allocateTexture(texture_, GL_RGBA32F, texels.width, texels.height, GL_LINEAR);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, texels.width, texels.height, GL_RGBA, GL_FLOAT, texels.cells.data());
    glActiveTexture(GL_TEXTURE0);
}

void ReliefTexture::bind() const {
    glActiveTexture(GL_TEXTURE9);
    glBindTexture(GL_TEXTURE_2D, texture_);
    glActiveTexture(GL_TEXTURE0);
}

}  // namespace sinew
