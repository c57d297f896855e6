#include "engine/animation/motion.hpp"

namespace sinew {

KeyedMotion::KeyedMotion(std::function<LocalPose(int)> keyAt, int keyCount, double keyTime, std::vector<int> takeStarts)
    : keyAt_(std::move(keyAt)), keyCount_(keyCount), keyTime_(keyTime), takeStarts_(std::move(takeStarts)) {}

Take KeyedMotion::takeAt(double time) const {
    const auto next = std::ranges::upper_bound(takeStarts_, std::max(time, 0.0) / keyTime_ + 1e-6);
    return {*std::prev(next) * keyTime_, ((next == takeStarts_.end() ? keyCount_ : *next) - 1) * keyTime_};
}

const LocalPose& KeyedMotion::keptKey(int key) const {
    KeptKey& kept = kept_[key % kKeptKeys];
    if (kept.key != key) kept = {key, keyAt_(key)};
    return kept.pose;
}

LocalPose KeyedMotion::sample(const Take& take, double time) const {
    const auto first = static_cast<int>(std::lround(take.start / keyTime_));
    const auto last = static_cast<int>(std::lround(take.end / keyTime_));
    if (first == last) return keyAt_(first);
    const double place = std::clamp(time, take.start, take.end) / keyTime_;
    const int key = std::clamp(static_cast<int>(place), first, last - 1);
    const int firstKey = std::max(key - 1, first);
    const std::scoped_lock lock(mutex_);
    LocalPose pose(keptKey(key).size());
    std::vector<Eigen::Vector<double, 7>> curve(std::min(key + 2, last) - firstKey + 1);
    for (int j = 0; j < count(pose); ++j) {
        for (int k = 0; k < count(curve); ++k) {
            const Rigid& joint = keptKey(firstKey + k)[j];
            const Eigen::Vector4d rotation = joint.rotation.coeffs();
            curve[k] << (k > 0 && rotation.dot(curve[k - 1].head<4>()) < 0 ? -rotation : rotation), joint.translation;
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

Vec3 beforeSkinning(const Mat3& turn, const Vec3& move) {
    constexpr double kRegulariser = 1e-4;  // skinning collapses a point where its joints are half a turn apart
    const Mat3 inverse = (turn.transpose() * turn + kRegulariser * Mat3::Identity()).inverse();
    const Vec3 damped = inverse * (turn.transpose() * move);
    return damped + kRegulariser * inverse * damped;  // a second pass takes back what the first lost elsewhere
}

Rigid interpolate(const Rigid& from, const Rigid& to, double t) {
    return {fromRotationVector(t * toRotationVector(to.rotation * from.rotation.conjugate())) * from.rotation,
            mix(from.translation, to.translation, t)};
}

}  // namespace sinew
