#include "engine/rigging/skinning/clip_skeleton.hpp"

#include "solvers/geometry/triangle_tree.hpp"

namespace sinew {

Skeleton skeletonInside(const BvhClip& clip, const Character& character) {
    const std::vector<Rigid> pose = clip.pose(0);
    const TriangleTree surface(character.surface);
    const double size = boundsOf(character.surface.points).diagonal().norm();
    std::pair<int, FileSpace> best{0, character.space};
    for (const Mat3& toYUp : {character.space.toYUp, Mat3(Mat3::Identity()), rotationToYUp(Vec3::UnitZ())}) {
        for (const double unit : {character.space.metresPerUnit, 1.0, 0.1, 0.0254, 0.01, 0.001}) {
            const FileSpace space{unit, toYUp};
            Box3 bounds;
            int inside = 0;
            for (const Rigid& joint : pose) {
                bounds.extend(space.fromFile(joint.translation));
                inside +=
                    surface.nearest(space.fromFile(joint.translation).cast<float>()).distance < 0.005 * size ? 1 : 0;
            }
            if (inside > best.first && (pose.size() == 1 || bounds.diagonal().norm() > 0.2 * size))
                best = {inside, space};
        }
    }
    if (3 * best.first < 2 * count(pose))
        throw Error(
            "{}: on its first frame only {} of its {} joints lie inside {}. Export it in the model's pose and place.",
            clip.source, best.first, pose.size(), character.source);
    Skeleton skeleton;
    for (int j = 0; j < count(pose); ++j)
        skeleton.push_back({clip.joints[j].name,
                            clip.joints[j].parent,
                            {Quat(best.second.toYUp) * pose[j].rotation, best.second.fromFile(pose[j].translation)}});
    return skeleton;
}

}  // namespace sinew
