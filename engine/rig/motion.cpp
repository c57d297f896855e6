#include "engine/rig/motion.hpp"

namespace sinew {

KeyedMotion::KeyedMotion(std::function<LocalPose(int)> keyAt, int keyCount, double keyTime, std::vector<int> takeStarts)
    : keyAt_(std::move(keyAt)), keyCount_(keyCount), keyTime_(keyTime), takeStarts_(std::move(takeStarts)) {}

Take KeyedMotion::takeAt(double time) const {
    const auto next = std::ranges::upper_bound(takeStarts_, std::max(time, 0.0) / keyTime_ + 1e-6);
    return {*std::prev(next) * keyTime_, ((next == takeStarts_.end() ? keyCount_ : *next) - 1) * keyTime_};
}

LocalPose KeyedMotion::sample(const Take& take, double time) const {
    const auto first = static_cast<int>(std::lround(take.start / keyTime_));
    const auto last = static_cast<int>(std::lround(take.end / keyTime_));
    if (first == last) return keyAt_(first);
    const double place = std::clamp(time, take.start, take.end) / keyTime_;
    const int key = std::clamp(static_cast<int>(place), first, last - 1);
    std::vector<LocalPose> keys;
    const int firstKey = std::max(key - 1, first);
    for (int k = firstKey; k <= std::min(key + 2, last); ++k) keys.push_back(keyAt_(k));

    LocalPose pose(keys[0].size());
    std::vector<Eigen::Vector<double, 7>> curve(keys.size());
    for (int j = 0; j < count(pose); ++j) {
        for (int k = 0; k < count(keys); ++k) {
            const Eigen::Vector4d rotation = keys[k][j].rotation.coeffs();
            curve[k] << (k > 0 && rotation.dot(curve[k - 1].head<4>()) < 0 ? -rotation : rotation),
                keys[k][j].translation;
        }
        const Eigen::Vector<double, 7> value = splineAt(curve, place - firstKey);
        pose[j] = {Quat(value.head<4>().normalized()), value.tail<3>()};
    }
    return pose;
}

std::shared_ptr<const Motion> bindPoseMotion(const Skeleton& skeleton) {
    return std::make_shared<KeyedMotion>([joints = skeleton.size()](int) { return LocalPose(joints); }, 1, 1.0,
                                         std::vector{0});
}

Rigid interpolate(const Rigid& from, const Rigid& to, double t) {
    return {fromRotationVector(t * toRotationVector(to.rotation * from.rotation.conjugate())) * from.rotation,
            mix(from.translation, to.translation, t)};
}

}  // namespace sinew
