#include "engine/rigging/anatomy/modelled_bones.hpp"

#include "engine/content/joint_segments.hpp"
#include "engine/rigging/anatomy/mesh_slicing.hpp"

namespace sinew {
namespace {

class BoneBinder {
public:
    BoneBinder(const Skeleton& skeleton, const Tetrapod& humanoid, const DeformJoints& deformJoints)
        : skeleton_(skeleton), humanoid_(humanoid), deformJoints_(deformJoints), segments_(skeleton) {}

    [[nodiscard]] Bone bind(ModelledPart part) const {
        Bone bone{part.name, std::move(part.mesh), {}, {}, {}, std::move(part.polygons)};
        const TriangleMesh& mesh = bone.mesh;
        const std::vector<float> areas = pointAreas(mesh.points, mesh.triangles);
        Eigen::Vector4d sum = Eigen::Vector4d::Zero();
        for (int p = 0; p < count(areas); ++p) sum += areas[p] * mesh.points[p].cast<double>().homogeneous().eval();
        const Shape shape{mesh, sum.hnormalized(), boundsOf(mesh.points).diagonal().norm()};

        int deformJoint = longBoneJoint(shape);
        if (deformJoint >= 0) bone.core = sectionsOf(sliceTube(mesh, fractionsAlong(mesh), kCoreSections));
        if (deformJoint < 0 && humanoid_.isComplete()) deformJoint = girdleOrKneecap(shape);
        bone.influences = deformJoint >= 0 ? std::vector{Influence{deformJoint, 1}} : nearestJoints(shape);
        return bone;
    }

private:
    static constexpr int kCoreSections = 7;
    struct Shape {
        const TriangleMesh& mesh;
        Vec3 centre;
        double size;
    };

    template <class Visit>
    void visitLimbs(const Visit& visit) const {
        for (const LimbType type : {LimbType::Arm, LimbType::Leg})
            for (const Side side : kSides)
                if (deformJoints_.limb(type, side).joints.exists()) visit(deformJoints_.limb(type, side));
    }

    [[nodiscard]] double gapTo(const Shape& shape, const Vec3& point) const {
        double gap = std::numeric_limits<double>::max();
        for (const Vec3f& own : shape.mesh.points) gap = std::min(gap, (own.cast<double>() - point).norm());
        return gap;
    }

    /// A long bone is slender, and reaches both ends of a segment.
    [[nodiscard]] int longBoneJoint(const Shape& shape) const {
        int found = -1;
        const auto consider = [&](int joint, const Vec3& end) {
            const Vec3& start = skeleton_[joint].position();
            const double length = (end - start).norm();
            const auto strays = [&](const Vec3f& point) {
                return across(point.cast<double>() - start, (end - start) / length).norm() > 0.25 * length;
            };
            if (shape.size < 1.4 * length && gapTo(shape, start) + gapTo(shape, end) < 0.3 * length &&
                std::ranges::none_of(shape.mesh.points, strays))
                found = joint;
        };
        visitLimbs([&](const DeformJoints::LimbJoints& limb) {
            consider(limb.joints.upper, skeleton_[limb.joints.middle].position());
            consider(limb.joints.middle, skeleton_[limb.joints.end].position());
        });
        for (int j = 0; j < count(skeleton_) && !humanoid_.hasArm(); ++j) consider(j, segments_.ends(j)[0]);
        return found;
    }

    /// The two bones that reach a shoulder: the one that hangs below it is the blade.
    [[nodiscard]] int girdleOrKneecap(const Shape& shape) const {
        int found = -1;
        visitLimbs([&](const DeformJoints::LimbJoints& limb) {
            const double length = limb.joints.length(skeleton_);
            const Vec3& top = skeleton_[limb.joints.upper].position();
            if (limb.type == LimbType::Arm && gapTo(shape, top) < 0.085 * length &&
                (shape.centre - top).norm() < 0.22 * length)
                found = shape.centre.y() < top.y() - 0.02 * length ? limb.sesamoid : limb.base;
            if (limb.type == LimbType::Leg && shape.size < 0.12 * length &&
                (shape.centre - skeleton_[limb.joints.middle].position()).norm() < 0.09 * length)
                found = limb.sesamoid;
        });
        return found;
    }

    /// A vertebra or a rib is shared between neighbouring joints of the spine; any other bone rides on one joint.
    [[nodiscard]] std::vector<Influence> nearestJoints(const Shape& shape) const {
        std::pair best(std::numeric_limits<double>::max(), 0);
        for (int j = 0; j < count(skeleton_); ++j) {
            bool isTaken = false;  // by a long bone or a clavicle, which a rib may lie nearer to than to the spine
            visitLimbs([&](const DeformJoints::LimbJoints& limb) {
                const int first =
                    limb.joints.girdle >= 0 && limb.type == LimbType::Arm ? limb.joints.girdle : limb.joints.upper;
                isTaken = isTaken || (isWithin(skeleton_, j, first) && !isWithin(skeleton_, j, limb.joints.end));
            });
            if (!isTaken || !humanoid_.isComplete()) best = std::min(best, {segments_.distance(j, shape.centre), j});
        }
        const int nearest = best.second;
        if (std::ranges::count(humanoid_.spine, nearest) + std::ranges::count(humanoid_.neck, nearest) == 0)
            return {{nearest, 1}};
        if (humanoid_.head >= 0 && shape.centre.y() > skeleton_[humanoid_.chest].position().y()) {
            const double stature = humanoid_.up(skeleton_).norm();
            const Vec3 fromHead = shape.centre - skeleton_[humanoid_.head].position();
            if (shape.size > 0.09 * stature && fromHead.y() > -0.06 * stature)
                return {{humanoid_.head, 1}};  // skull or jaw
        }
        return byHeight(shape.centre.y());
    }

    [[nodiscard]] std::vector<Influence> byHeight(double height) const {
        std::vector<int> chain = humanoid_.spine;
        chain.insert(chain.end(), humanoid_.neck.begin(), humanoid_.neck.end());
        return influencesByHeight(skeleton_, humanoid_.hips, chain, height, 0.03 * humanoid_.up(skeleton_).norm());
    }

    const Skeleton& skeleton_;
    const Tetrapod& humanoid_;
    const DeformJoints& deformJoints_;
    JointSegments segments_;
};

}  // namespace

std::vector<Bone> bindBones(std::vector<ModelledPart> parts, const Skeleton& skeleton, const Tetrapod& humanoid,
                            const DeformJoints& deformJoints) {
    const BoneBinder binder(skeleton, humanoid, deformJoints);
    std::vector<Bone> bones(parts.size());
#pragma omp parallel for schedule(dynamic)
    for (int b = 0; b < count(parts); ++b) bones[b] = binder.bind(std::move(parts[b]));
    return bones;
}

}  // namespace sinew
