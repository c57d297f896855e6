#include "engine/content/skeleton.hpp"

namespace sinew {

Pose toPose(const Skeleton& skeleton, const LocalPose& local) {
    Pose pose(skeleton.size());
    for (int j = 0; j < count(skeleton); ++j) {
        Rigid own = Rigid::about(skeleton[j].position(), local[j].rotation);
        own.translation += local[j].translation;
        pose[j] = skeleton[j].parent < 0 ? own : pose[skeleton[j].parent] * own;
    }
    return pose;
}

LocalPose toLocalPose(const Skeleton& skeleton, const Pose& pose) {
    LocalPose local(skeleton.size());
    for (int j = 0; j < count(skeleton); ++j) {
        const Rigid own = skeleton[j].parent < 0 ? pose[j] : pose[skeleton[j].parent].inverse() * pose[j];
        local[j] = {own.rotation, own * skeleton[j].position() - skeleton[j].position()};
    }
    return local;
}

std::vector<Vec3> jointPositions(const Skeleton& skeleton, const Pose& pose) {
    std::vector<Vec3> positions(skeleton.size());
    for (int j = 0; j < count(skeleton); ++j)
        positions[j] = pose.empty() ? skeleton[j].position() : pose[j] * skeleton[j].position();
    return positions;
}

bool isWithin(const Skeleton& skeleton, int joint, int ancestor) {
    while (joint > ancestor) joint = skeleton[joint].parent;
    return joint == ancestor && ancestor >= 0;
}

int commonAncestor(const Skeleton& skeleton, int a, int b) {
    while (a != b) {
        int& lower = a > b ? a : b;
        lower = skeleton[lower].parent;
    }
    return a;
}

std::vector<int> chainBelow(const Skeleton& skeleton, int ancestor, int joint) {
    std::vector<int> chain;
    for (; joint > ancestor; joint = skeleton[joint].parent) chain.push_back(joint);
    std::reverse(chain.begin(), chain.end());
    return chain;
}

}  // namespace sinew
