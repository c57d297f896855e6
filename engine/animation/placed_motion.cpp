#include "engine/animation/placed_motion.hpp"

namespace sinew {
namespace {

class WrappedMotion : public Motion {
public:
    explicit WrappedMotion(std::shared_ptr<const Motion> clip) : Motion(*clip), clip_(std::move(clip)) {}

protected:
    std::shared_ptr<const Motion> clip_;
};

class PlacedMotion final : public WrappedMotion {
public:
    PlacedMotion(std::shared_ptr<const Motion> clip, Skeleton skeleton, const Rigid& place)
        : WrappedMotion(std::move(clip)),
          skeleton_(std::move(skeleton)),
          place_{place.rotation, place.translation / scale} {}

    [[nodiscard]] double duration() const override { return clip_->duration(); }
    [[nodiscard]] Take takeAt(double time) const override { return clip_->takeAt(time); }
    [[nodiscard]] LocalPose sample(const Take& take, double time) const override {
        LocalPose pose = clip_->sample(take, time);
        for (int j = 0; j < count(pose); ++j)
            if (const Vec3& pivot = skeleton_[j].position(); skeleton_[j].parent < 0)
                pose[j] = {place_.rotation * pose[j].rotation, place_ * Vec3(pivot + pose[j].translation) - pivot};
        return pose;
    }
    void addSurfaceDeltas(const Take& take, double time, std::span<Vec3f> moves) const override {
        clip_->addSurfaceDeltas(take, time, moves);
    }
    void addShapeWeights(const Take& take, double time, std::span<float> weights) const override {
        clip_->addShapeWeights(take, time, weights);
    }
    [[nodiscard]] std::vector<Affine> stretches(const Take& take, double time) const override {
        return clip_->stretches(take, time);
    }

private:
    Skeleton skeleton_;
    Rigid place_;
};

class CycledMotion final : public WrappedMotion {
public:
    CycledMotion(std::shared_ptr<const Motion> clip, const Skeleton& skeleton, int rootJoint, int cycles, double fps)
        : WrappedMotion(std::move(clip)),
          period_(std::max(std::round(clip_->duration() * fps), 1.0) / fps),
          cycles_(cycles) {
        const LocalPose first = clipAt(0);
        const LocalPose last = clipAt(clip_->duration());
        const Pose world = toPose(skeleton, first);
        for (int j = 0; j < count(first); ++j) {
            const Vec3 moved = last[j].translation - first[j].translation;
            const Vec3 up = skeleton[j].parent < 0
                                ? Vec3::UnitY()
                                : Vec3(world[skeleton[j].parent].rotation.conjugate() * Vec3::UnitY());
            const Vec3 travel = isWithin(skeleton, rootJoint, j) ? across(moved, up) : Vec3::Zero();
            seams_.push_back(
                {toRotationVector(first[j].rotation * last[j].rotation.conjugate()), travel - moved, travel});
        }
    }

    [[nodiscard]] double duration() const override { return cycles_ * period_; }
    [[nodiscard]] Take takeAt(double /*time*/) const override { return {-1e9, 1e9}; }
    [[nodiscard]] LocalPose sample(const Take& /*take*/, double time) const override {
        const double laps = std::floor(time / period_);
        const double share = time / period_ - laps;
        LocalPose pose = clipAt(share * clip_->duration());
        for (int j = 0; j < count(pose); ++j)
            pose[j] = {fromRotationVector(share * seams_[j].turn) * pose[j].rotation,
                       pose[j].translation + share * seams_[j].shift + laps * seams_[j].travel};
        return pose;
    }
    void addSurfaceDeltas(const Take& /*take*/, double time, std::span<Vec3f> moves) const override {
        clip_->addSurfaceDeltas(clip_->takeAt(clipTime(time)), clipTime(time), moves);
    }
    void addShapeWeights(const Take& /*take*/, double time, std::span<float> weights) const override {
        clip_->addShapeWeights(clip_->takeAt(clipTime(time)), clipTime(time), weights);
    }
    [[nodiscard]] std::vector<Affine> stretches(const Take& /*take*/, double time) const override {
        return clip_->stretches(clip_->takeAt(clipTime(time)), clipTime(time));
    }

private:
    struct Seam {
        Vec3 turn, shift, travel;
    };

    [[nodiscard]] double clipTime(double time) const {
        return (time / period_ - std::floor(time / period_)) * clip_->duration();
    }
    [[nodiscard]] LocalPose clipAt(double time) const { return clip_->sample(clip_->takeAt(time), time); }

    double period_;  ///< [s]
    int cycles_;
    std::vector<Seam> seams_;  ///< by joint
};

}  // namespace

std::shared_ptr<const Motion> placedMotion(std::shared_ptr<const Motion> clip, const Skeleton& skeleton,
                                           const Rigid& place) {
    return std::make_shared<PlacedMotion>(std::move(clip), skeleton, place);
}

std::shared_ptr<const Motion> cycledMotion(std::shared_ptr<const Motion> clip, const Skeleton& skeleton, int rootJoint,
                                           int cycles, double fps) {
    return std::make_shared<CycledMotion>(std::move(clip), skeleton, rootJoint, cycles, fps);
}

}  // namespace sinew
