#include "engine/rigging/tissue.hpp"

#include "engine/rigging/anatomy/segment_joints.hpp"
#include "engine/rigging/flesh/underlay.hpp"

namespace sinew {
namespace {

constexpr float kLeastFill = 0.15F;  // a cell that is emptier would be too limp to hold the skin
// Shear moduli [Pa]; elastography gives resting muscle 3 to 15 kPa.
constexpr float kFatModulus = 4000;
constexpr float kMuscleModulus = 8000;
/// The gut hangs in its wall as a bag of liquid does, and has this share of muscle's modulus and attachments.
constexpr float kGutFirmness = 0.2F;
/// A dewlap is two layers of hide with loose tissue between, and has this share of fat's.
constexpr float kFoldFirmness = 0.03F;
// Each attachment to the guide, as the frequency at which flesh would ring on it alone [Hz].
constexpr float kFatFrequency = 3.6F;
constexpr float kMuscleFrequency = 12;
constexpr float kBoneFrequency = 60;
constexpr float kRibcageFrequency = 120;
/// Past this distance from the skeleton that frequency falls, as a shear wave's would [adult m].
constexpr float kFirmReach = 0.07F;
constexpr float kHeldFrequency = 200;
constexpr float kDrag = 12;  // [1/s]
/// Relaxed muscle is about as soft as fat for this far down [adult m].
constexpr float kSoftMuscle = 0.006F;
/// The skin and its loose tissue, even on a bone. A fat map multiplies this, and so works on the leanest part [adult
/// m].
constexpr float kThinnestFat = 0.004F;

float stiffnessFor(float mass, float frequency) { return mass * static_cast<float>(std::pow(2 * kPi * frequency, 2)); }

/// What one sample is made of, in shares from 0 to 1.
struct TissueLayers {
    float muscle;  ///< or anything else beneath the fat
    float core;    ///< it moves with the bone; thin limbs, whose bones are a larger part of them, get more than 1
    float outward;
    float logFirmness;  ///< below 0 in the gut, far from the skeleton's joints and from any bone, and in a loose fold

    TissueLayers(const SampleSite& site, float fat, const Underlay& underlay) {
        constexpr float kCoreRadius = 0.35F;  // of the lean limb's
        constexpr float kUsualLimb = 0.04F;   // [adult m], in radius
        constexpr float kGutReach = 0.12F;    // [adult m]; a human's lies nearer to the spine than this
        constexpr float kFoldDepth = 2;       // a fold is loose to its root, this much farther in than its sides show
        // However fat the body, a wrist or a shin is mostly bone and tendon.
        constexpr float kMostFat = 0.3F;  // of a thin limb's radius
        const float radius = site.boneDistance + site.depth;
        fat = std::min(fat, std::max(kMostFat * radius, radius - kUsualLimb));
        const float soft = fat * (1 + kFoldDepth * underlay.slackness[site.boundaryPoint]) + kSoftMuscle;
        muscle = smoothstep(0.7F, 1.3F, site.depth / soft);
        const float radial = site.boneDistance / (site.boneDistance + std::max(site.depth - fat, 0.0F) + 1e-9F);
        core = smoothstep(kCoreRadius + 0.1F, kCoreRadius - 0.1F, radial) *
               std::clamp(std::pow(kUsualLimb / (radius + 1e-9F), 2.0F), 0.2F, 1.5F);
        const float gut =
            underlay.bonelessness[site.boundaryPoint] * smoothstep(kGutReach, 1.5F * kGutReach, site.boneDistance);
        logFirmness =
            mix(underlay.slackness[site.boundaryPoint] * std::log(kFoldFirmness), gut * std::log(kGutFirmness), muscle);
        outward = smoothstep(0.2F, 0.9F, radial) * smoothstep(2 * kAnatomyReach, kAnatomyReach / 2, site.depth - fat);
    }
};

/// Around a knee or an elbow, ligaments and fascia tie the skin to the bones. That keeps the joint's width and
/// point, so a fold squeezes flesh out along the limb, and not into a ring around the crease's end.
float capsuleShare(const Body& body, const SampleSite& site, int cell) {
    constexpr float kDeepest = 0.02F;  // [adult m]
    // Likewise. An animal's elbow and stifle lie against its barrel, which must stay soft.
    const float thickestCover = body.figure.tetrapod.isOnAllFours ? 0.035F : 0.07F;
    const FleshRig& rig = *body.flesh;
    for (const LimbType type : {LimbType::Arm, LimbType::Leg}) {
        for (const Side side : kSides) {
            const DeformJoints::LimbJoints& limb = body.figure.deformJoints.limb(type, side);
            if (limb.joints.middle != rig.regions[cell]) continue;
            // The inside of the bend is soft, however thin the limb.
            const Vec3f inside = (limb.frames.upper * Vec3::UnitY()).cast<float>();
            const auto cover = static_cast<float>(body.underlay->atRest.toBone[site.boundaryPoint] / body.figure.size);
            return rig.jointShares[cell] * smoothstep(0.4F, 0.0F, inside.dot(rig.boundaryNormals[site.boundaryPoint])) *
                   smoothstep(thickestCover, thickestCover / 2, cover) * smoothstep(kDeepest, kDeepest / 2, site.depth);
        }
    }
    return 0;
}

/// The ribs make a hard shell under an upright chest, which a stretched belly must not draw in.
float ribcageShare(const Body& body, const SampleSite& site, int cell) {
    constexpr float kWall = 0.02F;  // [adult m], in thickness
    const Tetrapod& tetrapod = body.figure.tetrapod;
    if (tetrapod.isOnAllFours || std::ranges::count(tetrapod.spine, body.flesh->regions[cell]) == 0) return 0;
    const auto cover = static_cast<float>(body.underlay->atRest.toBone[site.boundaryPoint] / body.figure.size);
    return smoothstep(kAnatomyReach, kAnatomyReach / 2, cover) *
           smoothstep(kWall, 0.0F, std::abs(site.depth - cover - kWall / 2));
}

/// The outside of a hip is all flesh, which fills the end of its crease. Let it shrink as the guide does, and that
/// would gape.
float keptShare(const Body& body, int cell) {
    constexpr float kKept = 0.8F;
    constexpr float kFading = 0.025F;  // [adult m] to either side of the joint
    const FleshRig& rig = *body.flesh;
    const Tetrapod& tetrapod = body.figure.tetrapod;
    if (!tetrapod.isComplete() || tetrapod.isOnAllFours) return 0;
    for (const Side side : kSides) {
        if (tetrapod.legs[side].upper != rig.regions[cell]) continue;
        const Vec3f hip = body.figure.jointPosition(tetrapod.legs[side].upper).cast<float>() * rig.scale;
        const Vec3f other = body.figure.jointPosition(tetrapod.legs[1 - side].upper).cast<float>() * rig.scale;
        const Vec3f middle = rig.lattice.positionOf({cell, Vec3f::Constant(0.5F)});
        return kKept * smoothstep(-kFading, kFading, (middle - hip).dot((hip - other).normalized()));
    }
    return 0;
}

SkinProperties skinProperties(const SkinRig& rig, const SkinMaps& maps, const SkinSettings& settings) {
    const auto mapped = [&](SkinMap map, double setting) {
        std::vector<float> values;
        values.reserve(rig.points.size());
        for (const int p : rig.points) values.push_back(static_cast<float>(setting) * maps[map][p]);
        return values;
    };
    return {mapped(kStiffnessMap, settings.skinStiffness), mapped(kStiffnessMap, settings.skinBending),
            mapped(kSlidingMap, settings.skinSliding), mapped(kSlidingMap, 1),
            mapped(kDampingMap, settings.skinDamping)};
}

}  // namespace

Tissue::Tissue(const Body& body, const SkinMaps& maps, const SkinSettings& settings)
    : skin(skinProperties(*body.skin, maps, settings)) {
    const FleshRig& rig = *body.flesh;
    if (rig.isEmpty()) return;
    const Lattice& lattice = rig.lattice;
    for (int p = 0; p < count(rig.boundary.sources); ++p)
        fat.push_back(std::max(body.underlay->fat[p], kThinnestFat) * maps[kFatMap][rig.boundary.sources[p]]);

    FleshMaterial material{.nodes = std::vector<FleshNode>(lattice.nodes.size()),
                           .cells = std::vector<FleshCell>(lattice.cells.size()),
                           .regionCount = count(body.character().skeleton)};
    const auto firmness = static_cast<float>(settings.fatFirmness);
    // Softer fat loses the same share of each swing, so that a blow's ripple slows and still gets as far.
    const float softness = std::min(firmness, 1.0F);
    material.viscosity *= softness;
    const float cube = std::pow(lattice.cellSize, 3.0F);
    std::vector<float> volumes(lattice.nodes.size(), 1e-20F);
    std::vector<float> logFirmness(volumes.size(), 0);
    std::vector<float> cellLogFirmness(lattice.cells.size(), 0);
    const std::vector<bool> isHeld = heldJoints(body.figure);
    muscleShares.resize(volumes.size(), 0);
    bulgeShares.resize(volumes.size(), 0);
    for (int s = 0; s < count(lattice.samples); ++s) {
        const auto& [place, volume] = lattice.samples[s];
        const TissueLayers layers(rig.sites[s], fat[rig.sites[s].boundaryPoint], *body.underlay);
        const float capsule = capsuleShare(body, rig.sites[s], place.cell);
        const float ribcage = ribcageShare(body, rig.sites[s], place.cell);
        cellLogFirmness[place.cell] += layers.logFirmness * volume / (lattice.fills[place.cell] * cube);
        material.cells[place.cell].muscleShare += layers.muscle * volume / (lattice.fills[place.cell] * cube);
        for (int k = 0; k < kCorners; ++k) {
            const int n = lattice.cells[place.cell][k];
            const float own = place.weight(k) * volume;
            const float core = stiffnessFor(kFleshDensity * own * layers.core, kBoneFrequency);
            // A fold may squeeze a knee's flesh aside. A wrist's is thin, and no contact may push it off its bones.
            constexpr float kWristFirmness = 30;
            const float share = rig.jointShares[place.cell];
            const bool isBony = isHeld[rig.regions[place.cell]];
            material.nodes[n].boneStiffness += core * mix(1.0F, isBony ? kWristFirmness : 0, share) +
                                               stiffnessFor(kFleshDensity * own * capsule, kHeldFrequency) +
                                               stiffnessFor(kFleshDensity * own * ribcage, kRibcageFrequency);
            material.nodes[n].jointStiffness += isBony ? 0 : core * share;
            material.nodes[n].tissueStiffness +=
                stiffnessFor(kFleshDensity * own * layers.muscle,
                             kMuscleFrequency * std::min(kFirmReach / (rig.sites[s].boneDistance + 1e-9F), 1.0F));
            volumes[n] += own;
            logFirmness[n] += own * layers.logFirmness;
            muscleShares[n] += own * layers.muscle;
            bulgeShares[n] += own * layers.outward;
        }
    }
    for (int c = 0; c < count(lattice.cells); ++c) {
        FleshCell& cell = material.cells[c];
        cell.volume = std::max(lattice.fills[c], kLeastFill) * cube;
        cell.shearModulus = firmness * kFatModulus *
                            std::pow(kMuscleModulus / (firmness * kFatModulus), cell.muscleShare) *
                            std::exp(cellLogFirmness[c]);
        cell.jointShare = rig.jointShares[c];
        cell.keptShare = keptShare(body, c);
        cell.region = rig.regions[c];
        for (const int n : lattice.cells[c]) material.nodes[n].mass += kFleshDensity * cell.volume / kCorners;
    }
    for (int n = 0; n < count(volumes); ++n) {
        FleshNode& node = material.nodes[n];
        node.boneStiffness += stiffnessFor(node.mass, kHeldFrequency * smoothstep(0.4F, 1.0F, rig.heldShares[n]));
        node.tissueStiffness += firmness * stiffnessFor(node.mass, kFatFrequency);
        const float slack = std::exp(logFirmness[n] / volumes[n]);
        node.tissueStiffness *= slack;
        node.drag =
            kDrag * std::sqrt(softness * slack) * maps[kDampingMap][rig.boundary.sources[rig.nodeBoundaryPoints[n]]];
        muscleShares[n] /= volumes[n];
        bulgeShares[n] /= volumes[n];
    }
    flesh = makeFleshModel(lattice, material);
}

}  // namespace sinew
