#include "engine/rigging/skin/skin_rig.hpp"

namespace sinew {
namespace {

std::vector<float> freedomOf(const Figure& figure) {
    const Character& character = figure.character;
    const Humanoid& humanoid = figure.humanoid;
    const std::array extremities{humanoid.head, humanoid.arms[kLeft].end, humanoid.arms[kRight].end,
                                 humanoid.legs[kLeft].end, humanoid.legs[kRight].end};
    std::vector<float> freedom(character.surface.points.size(), 0.0F);
    for (int p = 0; p < count(freedom); ++p) {
        if (!figure.isSkin[p] || character.skeleton.empty()) continue;
        float held = 0;
        for (const Influence& influence : character.weights[p])
            if (std::ranges::any_of(extremities,
                                    [&](int end) { return isWithin(character.skeleton, influence.joint, end); }))
                held += influence.weight;
        freedom[p] = smoothstep(0.9F, 0.3F, held);
    }
    return freedom;
}

}  // namespace

int limbBoneOf(const Figure& figure, int deformJoint) {
    const int joint = figure.deformJoints.jointOf(deformJoint);
    for (const auto& limbs : {figure.humanoid.arms, figure.humanoid.legs})
        for (const Limb& limb : limbs)
            for (const int bone : {limb.middle, limb.upper})
                if (limb.exists() && isWithin(figure.character.skeleton, joint, bone)) return bone;
    return figure.humanoid.hasArm() ? -1 : joint;
}

std::vector<float> blurred(const Cloth& cloth, std::vector<float> values, int passes) {
    for (int pass = 0; pass < passes; ++pass) {
        const std::vector<float> before = values;
        for (int b = 0; b < blocksFor(count(values)); ++b) {
            const Floats own = blockOf(before, b);
            Floats change = 0;
            for (const ClothSprings& spring : cloth.springs[b])
                change +=
                    select(cloth.leadToFree(b, spring), gather(before, min(spring.other, count(before) - 1)) - own, 0);
            setBlock(values, b, own + change / (1 + cloth.blocks[b].neighbours));
        }
    }
    return values;
}

SkinRig::SkinRig(const Figure& figure, const Anatomy& anatomy) {
    const TriangleMesh& surface = figure.character.surface;
    const std::vector<float> surfaceFreedom = freedomOf(figure);
    const std::vector<Vec3f> surfaceNormals = pointNormals(surface.points, surface.triangles);
    std::vector<int> clothPoints(surface.points.size(), -1);
    const auto include = [&](int p) {
        if (clothPoints[p] < 0) {
            clothPoints[p] = count(points);
            points.push_back(p);
            rest.points.push_back(surface.points[p]);
        }
        return clothPoints[p];
    };
    std::vector<int> free;
    for (int p = 0; p < count(surface.points); ++p)
        if (surfaceFreedom[p] > 0) free.push_back(p);
    sortInSpace(free, surface.points);
    std::vector<Vec3f> normals;
    for (const int p : free) {
        include(p);
        normals.push_back(surfaceNormals[p]);
    }
    for (const Triangle& t : surface.triangles)
        if (std::ranges::any_of(t, [&](int p) { return surfaceFreedom[p] > 0; }))
            rest.triangles.push_back({include(t[0]), include(t[1]), include(t[2])});
    cloth = makeCloth(rest, count(free));
    fans = TriangleFans(rest);
    weights = BlockWeights(figure.weights, figure.centres, points);

    const auto size = static_cast<float>(figure.size);
    ties = tieToMuscles(anatomy, std::span(rest.points).first(cloth.freeCount), normals, size);
    std::vector<float> depths(free.size());
    for (int b = 0; b < count(ties); ++b) setBlock(depths, b, muscleDepthOf(ties[b], size));
    depths = blurred(cloth, depths, 8);
    ties.resize(cloth.blocks.size());
    const PointField restPoints(rest.points);
    for (int b = 0; b < count(cloth.blocks); ++b) {
        const Ints own = Ints::of([&](int lane) { return points[std::min(b * kBlock + lane, count(points) - 1)]; });
        blocks.push_back({own, blockOf(rest.points, b), blockOf(normals, b), fans.areaNormals(restPoints, b),
                          gather(surfaceFreedom, own), blockOf(depths, b)});
    }
}

}  // namespace sinew
