#include "engine/animation/stretched_motion.hpp"

namespace sinew {
namespace {

class StretchedMotion final : public Motion {
public:
    StretchedMotion(std::shared_ptr<const Motion> rigid, const Character& character, StretchKeys keys)
        : Motion(*rigid),
          rigid_(std::move(rigid)),
          skeleton_(character.skeleton),
          rest_(character.surface.points),
          weights_(character.weights),
          keys_(std::move(keys)) {
        scale = keys_.scale;
    }

    [[nodiscard]] double duration() const override { return rigid_->duration(); }
    [[nodiscard]] Take takeAt(double time) const override { return rigid_->takeAt(time); }
    [[nodiscard]] LocalPose sample(const Take& take, double time) const override { return rigid_->sample(take, time); }

    [[nodiscard]] std::vector<Affine> stretches(const Take& take, double time) const override {
        std::vector all(keys_.joints.size(), Affine::Identity());
        for (int j = 0; j < count(all); ++j) {
            const std::vector<Mat3>& keys = keys_.joints[j];
            if (keys.empty()) {
                if (skeleton_[j].parent >= 0) all[j] = all[skeleton_[j].parent];
                continue;
            }
            const double place =
                std::clamp(std::clamp(time, take.start, take.end) / keys_.keyTime, 0.0, count(keys) - 1.0);
            const int key = static_cast<int>(place);
            const Mat3& next = keys[std::min(key + 1, count(keys) - 1)];
            all[j] = affineAbout(skeleton_[j].position(), keys[key] + (place - key) * (next - keys[key]));
        }
        return all;
    }

    void addSurfaceDeltas(const Take& take, double time, std::span<Vec3f> moves) const override {
        const std::vector<Affine> stretched = stretches(take, time);
        if (stretched.empty()) return;
        std::vector<Mat3> turns;
        for (const Rigid& joint : toPose(skeleton_, sample(take, time))) turns.emplace_back(joint.rotation);
#pragma omp parallel for
        for (int p = 0; p < count(rest_); ++p) {
            if (weights_[p].empty()) continue;
            const Vec3 shaped = (rest_[p] + moves[p]).cast<double>();
            Vec3 beyond = Vec3::Zero();
            for (const auto& [joint, weight] : weights_[p])
                beyond += weight * (turns[joint] * (stretched[joint] * shaped - shaped));
            moves[p] += beforeSkinning(weightedSum(weights_[p], turns), beyond).cast<float>();
        }
    }

private:
    std::shared_ptr<const Motion> rigid_;
    Skeleton skeleton_;
    std::vector<Vec3f> rest_;
    Weights weights_;
    StretchKeys keys_;
};

}  // namespace

std::shared_ptr<const Motion> stretchedMotion(std::shared_ptr<const Motion> rigid, const Character& character,
                                              StretchKeys keys) {
    if (keys.joints.empty() && keys.scale == 1) return rigid;
    return std::make_shared<StretchedMotion>(std::move(rigid), character, std::move(keys));
}

}  // namespace sinew
