#include "engine/rigging/anatomy/armature.hpp"

#include "engine/content/joint_segments.hpp"

namespace sinew {

Armature::Armature(const Figure& figure, std::span<const Bone> bones) : figure_(figure) {
    const Skeleton& skeleton = figure.character.skeleton;
    std::vector<bool> hasBone(skeleton.size());
    for (const Bone& bone : bones) {
        const int joint = figure.deformJoints.jointOf(bone.aim ? bone.aim->deformJoint : bone.influences[0].joint);
        // A forearm bone's own deform joint holds its twist, which a muscle takes from its place along the bone.
        parts_.push_back({TriangleTree(bone.mesh), boundsOf(bone.mesh.points),
                          bone.aim ? std::vector{Influence{joint, 1}} : bone.influences});
        hasBone[joint] = true;
    }
    const JointSegments segments(skeleton);
    for (int j = 0; j < count(skeleton); ++j) {
        const bool isDeforming = std::ranges::count(figure.character.weights.items(), j, &Influence::joint) > 0;
        if (hasBone[j] || (!bones.empty() && figure.tetrapod.isComplete()) || !isDeforming) continue;
        TriangleMesh lines{{segments.start(j).cast<float>()}, {}};
        for (const Vec3& end : segments.ends(j)) {
            lines.triangles.push_back({0, count(lines.points), count(lines.points)});
            lines.points.emplace_back(end.cast<float>());
        }
        parts_.push_back({TriangleTree(lines), boundsOf(lines.points), {{j, 1}}});
    }
}

Armature::Touch Armature::nearestOf(const Vec3f& point, std::span<const int> deformJoints) const {
    std::vector<std::pair<float, int>> order;
    for (int part = 0; part < count(parts_); ++part)
        if (deformJoints.empty() || std::ranges::count(deformJoints, deformJointOf(part)) > 0)
            order.emplace_back(parts_[part].bounds.exteriorDistance(point), part);
    std::sort(order.begin(), order.end());
    Touch best{0, std::numeric_limits<float>::max()};
    for (const auto& [bound, part] : order) {
        if (bound >= best.distance) break;
        if (const float distance = std::abs(parts_[part].tree.nearest(point).distance); distance < best.distance)
            best = {part, distance};
    }
    return best;
}

Armature::Touch Armature::nearest(const Vec3f& point) const { return nearestOf(point, {}); }

std::vector<int> Armature::route(int from, int to) const {
    const Skeleton& skeleton = figure_.character.skeleton;
    const int first = figure_.deformJoints.jointOf(from);
    const int last = figure_.deformJoints.jointOf(to);
    const int fork = commonAncestor(skeleton, first, last);
    std::vector<int> deformJoints = chainBelow(skeleton, fork, first);
    deformJoints.push_back(from);
    std::reverse(deformJoints.begin(), deformJoints.end());
    if (fork >= 0) deformJoints.push_back(fork);
    for (const int joint : chainBelow(skeleton, fork, last)) deformJoints.push_back(joint);
    deformJoints.push_back(to);
    deformJoints.erase(std::unique(deformJoints.begin(), deformJoints.end()), deformJoints.end());
    return deformJoints;
}

void Armature::attach(Fibre& fibre) const {
    const auto at = [&](int i) { return Vec3f(fibre[i].position.cast<float>()); };
    const std::vector<int> deformJoints =
        route(deformJointOf(nearest(at(0)).part), deformJointOf(nearest(at(count(fibre) - 1)).part));
    std::vector<int> parts(fibre.size());
    for (int i = 0; i < count(fibre); ++i) parts[i] = nearestOf(at(i), deformJoints).part;
    // A fibre passes the joints in order, even where it brushes a bone that it has left.
    std::ranges::stable_sort(parts, {}, [&](int part) { return std::ranges::find(deformJoints, deformJointOf(part)); });
    for (int i = 0; i < count(fibre); ++i)
        fibre[i].influences = figure_.deformJoints.spreadTwist(fibre[i].position, parts_[parts[i]].influences);
}

}  // namespace sinew
