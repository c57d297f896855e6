#include "solvers/skin/sliding_skin.hpp"

namespace sinew {
namespace {

// Skin with the top of its fat. On these attachments it would ring at 30 Hz along the normal and 9 Hz along the
// surface.
constexpr float kSkinMass = 4.5F;             // [kg/m^2]
constexpr float kNormalAttachment = 1.5e5F;   // [N/m^3]
constexpr float kTangentAttachment = 1.5e4F;  // [N/m^3]
constexpr float kSkinBending = 0.02F;         // [N m]
constexpr float kBendingOverAttachment = 12;  // at most, on a fine mesh
constexpr float kMostFlattening = 0.8F;
/// Friction holds skin that is pressed, by this many attachments more, or it would slide into what presses it.
constexpr float kPressedGrip = 20;
constexpr float kTouching = 0.003F;             // [adult m] of headroom, under which that sets in
constexpr float kAnatomyHertzStiffness = 2e7F;  // [Pa/m^1.5]

/// The rest shape's rotation, tilted onto the flesh's own normal. Both normals are unit.
Quatfs tilted(const Quatfs& rotation, const Vec3fs& restNormal, const Vec3fs& normal) {
    const Vec3fs from = rotation * restNormal;
    return (Quatfs{from.cross(normal), max(1 + from.dot(normal), 0.5F)} * rotation).normalized();
}

}  // namespace

SkinSheet::SkinSheet(const TriangleMesh& rest, int freeCount, float figureSize)
    : cloth(makeCloth(rest, freeCount)), fans(rest), walk(rest), size(figureSize) {
    const PointField points(rest.points);
    // A lace may come down to two triangles, back to back. What rounding leaves of their normal is noise.
    for (int b = 0; b < count(cloth.blocks); ++b) {
        const Vec3fs area = fans.areaNormals(points, b);
        restAreaNormals.push_back(select(area.norm() > 1e-3F * cloth.blocks[b].area, area, Vec3fs::Zero()));
    }
}

/// The flesh's normals at the places that a block's points have slid to. Only taut skin is drawn round a curve.
Vec3fs SlidingSkin::normalsUnderSkin(const SkinSheet& sheet, int block, const Floats& tautness) {
    constexpr float kLeastSlide = 0.002F;  // [adult m]; over less the flesh is as good as flat
    Vec3fs normals = normals_.block(block).xyz;
    const Vec3fs slid = flesh_.block(block).xyz + state_[block].offset;
    const Floats shares =
        tautness * smoothstep(kLeastSlide, 2 * kLeastSlide, state_[block].offset.across(normals).norm() / sheet.size);
    const Floats::Mask slides = shares > 0;
    for (int lane = 0; lane < kBlock; ++lane)
        if (slides[lane] == 0) hosts_[block * kBlock + lane] = -1;
    forEachSet(slides, [&](int lane) {
        int& host = hosts_[block * kBlock + lane];
        if (host < 0) host = sheet.walk.startAt(block * kBlock + lane);
        if (host < 0) return;
        const Vec3f weights = sheet.walk.follow(flesh_.values(), slid[lane], host);
        Vec4f sum = Vec4f::Zero();
        for (int k = 0; k < 3; ++k) sum += weights[k] * normals_.values()[sheet.walk.corners(host)[k]];
        // Past a right angle it has strayed into a fold, and starts again from its anchor.
        const Vec3f own = normals[lane];
        const float alike = sum.head<3>().dot(own);
        normals.set(lane, mix(own, Vec3f(sum.head<3>()), shares[lane] * smoothstep(0.0F, 0.4F, alike)));
        if (alike < 0) host = -1;
    });
    return normals;
}

void SlidingSkin::placeAnchors(const SkinSheet& sheet, const SkinProperties& properties, const SkinSupport& support,
                               const SkinnedSurface& skinned) {
    const int blocks = count(sheet.cloth.blocks);
    const float size = sheet.size;
    anchors_.resize(blocks);
    flesh_.resize(blocks);
    normals_.resize(blocks);
    const auto place = [&](int b) {
        const Vec3fs& restArea = sheet.restAreaNormals[b];
        const auto [normal, area] = normals_.block(b);
        const Floats areaRatio = (area + 1e-12F) / (restArea.norm() + 1e-12F);
        const Floats crushed = smoothstep(0.8F, 0.4F, areaRatio);
        const Floats bending = blockOf(properties.bending, b);
        const Floats grip = 1 + kPressedGrip * smoothstep(kTouching * size, 0.0F, blockOf(support.headroom, b));
        ClothAnchor& anchor = anchors_[b];
        // The chord of an arc is square to the mean of its ends' normals, so skin that slides follows a curve.
        anchor.normal = (normal + normalsUnderSkin(sheet, b, smoothstep(1.0F, 1.4F, areaRatio))).normalized();
        anchor.rotation = tilted(skinned.rotations[b], restArea.normalized(), normal);
        anchor.detail = skinned.rotations[b] * blockOf(support.shapeDeltas, b);
        anchor.position = flesh_.block(b).xyz + anchor.detail;
        // Squeezed springs would buckle into pleats. Skin that is stretched or squeezed loses its modelled curvature.
        anchor.material = {
            .massPerArea = kSkinMass * size,
            .springStiffness = blockOf(properties.springStiffness, b) * size * (1 - crushed),
            .bendingStiffness = kSkinBending * size * size * size * bending,
            .mostBending = kBendingOverAttachment * bending,
            .normalAttachment = kNormalAttachment / size,
            .tangentAttachment = grip * kTangentAttachment / size / max(blockOf(properties.looseness, b), 0.1F),
            .flattening = max(kMostFlattening * smoothstep(1.0F, 1.6F, areaRatio), crushed),
            .borneShare = 1,  // flesh cannot be squeezed smaller
            .dampingRatio = blockOf(properties.dampingRatio, b),
            .slideLimit = blockOf(properties.slideLimit, b) * size,
            .jiggle = {0}};
        anchor.contact = {anchor.normal, blockOf(support.anatomyDepth, b),
                          kAnatomyHertzStiffness * blockOf(support.anatomyFirmness, b) / (size * std::sqrt(size))};
        const Vec3fs obstacle = blockOf(support.obstacleNormals, b);
        anchor.wall = {select(obstacle.squaredNorm() > 0, obstacle, -anchor.normal), -blockOf(support.headroom, b), 0};
    };
#pragma omp parallel
    {
        parallelFor(blocks, [&](int b) { flesh_.setBlock(b, blockOf(support.flesh, b)); });
        parallelFor(blocks, [&](int b) {
            const Vec3fs area =
                select(sheet.restAreaNormals[b].squaredNorm() > 0, sheet.fans.areaNormals(flesh_, b), Vec3fs::Zero());
            normals_.setBlock(b, area.normalized(), area.norm());
        });
        parallelFor(blocks, place, false);
    }
}

void SlidingSkin::reset(const SkinSheet& sheet, const SkinProperties& properties, const SkinSupport& support,
                        const SkinnedSurface& skinned) {
    state_.assign(sheet.cloth.blocks.size(), {});
    hosts_.assign(state_.size() * kBlock, -1);
    placeAnchors(sheet, properties, support, skinned);
    state_ = restOnAnchors(anchors_);
}

void SlidingSkin::step(const SkinSheet& sheet, const SkinProperties& properties, const SkinSupport& support,
                       const SkinnedSurface& skinned, const RateStencil& stencil, int sweeps) {
    placeAnchors(sheet, properties, support, skinned);
    solver_.step(sheet.cloth, anchors_, stencil, sweeps, state_);
}

}  // namespace sinew
