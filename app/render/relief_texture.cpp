#include "app/render/relief_texture.hpp"

#include "engine/rigging/relief_rig.hpp"

namespace sinew {
namespace {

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

Eigen::Vector4i ReliefTexture::texelsOf(const RenderSurface& surface, int triangle) {
    Eigen::Vector4i packed = Eigen::Vector4i::Zero();
    for (int k = 0; k < 3 && surface.relief; ++k) {
        const Eigen::Vector2i& place = surface.relief->fine.places[triangle][k];
        packed[k] = place.x() + (place.y() << 16);
    }
    return packed;
}

void ReliefTexture::update(const RenderSurface& surface, const Frame& frame) const {
    Grid<Vec4f> texels(1, 1, Vec4f::Zero());
    if (!frame.detail.empty()) {
        const Tessellation& fine = surface.relief->fine;
        const std::vector<Vec4f> changes = reliefTexels(*surface.relief, frame);
        texels = {fine.sheetWidth, fine.texels.size() / fine.sheetWidth, Vec4f::Zero()};
#pragma omp parallel for
        for (int t = 0; t < fine.texels.size(); ++t) texels.cells[t] = weightedSum(fine.texels[t], changes);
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
