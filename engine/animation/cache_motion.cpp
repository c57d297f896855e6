#include "engine/animation/cache_motion.hpp"

#include <deque>
#include <mutex>

#include "engine/animation/clip_motion.hpp"
#include "engine/animation/joint_tracks.hpp"
#include "engine/animation/pose_fit.hpp"

namespace sinew {
namespace {

class CacheMotion final : public Motion {
public:
    CacheMotion(std::shared_ptr<const CacheReader> cache, CacheMatch match, const Figure& figure, UpAxis upAxis,
                double fps)
        : cache_(std::move(cache)),
          match_(std::move(match)),
          frames_(cache_->frames),
          keyTime_(frames_.step / cache_->fps.value_or(fps)),
          space_{match_.metresPerUnit, Mat3::Identity()} {
        scale = match_.scale;
        manner = scale == 1 ? "as a cache" : fmt::format("as a cache, at {:.3g} times the model's size", scale);
        const Skeleton& skeleton = figure.character.skeleton;
        JointTracks joints{cache_->source, skeleton, true, {}, keyTime_, {}};
        joints.reserve(frames_.count);
        const PoseFit fit(skeleton, match_.rest, match_.weights);
        Vec3 standing = Vec3::Zero();
        for (int key = 0; key < frames_.count; ++key) {
            const Pose& pose = poses_.emplace_back(fit.fit(pointsAt(key)));
            if (figure.tetrapod.isComplete())
                standing += pose[figure.tetrapod.hips].rotation * Vec3::UnitY() / frames_.count;
        }
        space_.toYUp = cacheAxes(figure.character, upAxis, standing);
        for (Pose& pose : poses_) {
            std::vector<Rigid>& world = joints.keys.emplace_back();
            for (int j = 0; j < count(pose); ++j) {
                pose[j] = Rigid{Quat(space_.toYUp), Vec3::Zero()} * pose[j];
                world.push_back(pose[j] * skeleton[j].bind);
            }
        }
        joints_ = std::make_unique<KeyedMotion>(
            [this, skeleton](int key) { return toLocalPose(skeleton, poses_[key]); }, count(poses_), keyTime_,
            skeleton.size() > 1 ? findTakeStarts(joints.asClip()) : std::vector{0});
    }

    [[nodiscard]] double duration() const override { return joints_->duration(); }
    [[nodiscard]] Take takeAt(double time) const override { return joints_->takeAt(time); }
    [[nodiscard]] LocalPose sample(const Take& take, double time) const override { return joints_->sample(take, time); }

    void addSurfaceDeltas(const Take& take, double time, std::span<Vec3f> moves) const override {
        if (match_.surfacePoints.empty()) return;
        const double place = std::clamp(time, take.start, take.end) / keyTime_;
        std::array<Moves, 4> keys;
        for (int k = 0; k < 4; ++k)
            keys[k] = movesAt(static_cast<int>(std::clamp(std::floor(place) + k - 1, std::round(take.start / keyTime_),
                                                          std::round(take.end / keyTime_))));
        const auto t = static_cast<float>(place - std::floor(place));
        for (int i = 0; i < count(match_.surfacePoints); ++i)
            moves[match_.surfacePoints[i]] += catmullRom((*keys[0])[i], (*keys[1])[i], (*keys[2])[i], (*keys[3])[i], t);
    }

private:
    using Moves = std::shared_ptr<const std::vector<Vec3f>>;

    /// The matched points [m]. A key between samples is straight between them.
    [[nodiscard]] std::vector<Vec3f> pointsAt(int key) const {
        const double frame = frames_.first + key * frames_.step;
        const int nearest = cache_->sampleNearest(frame);
        const double offset = frame - cache_->frames[nearest];
        const int other = std::clamp(nearest + (offset < 0 ? -1 : 1), 0, cache_->sampleCount() - 1);
        std::vector<Vec3f> all = cache_->points(nearest);
        if (std::abs(offset) > 1e-3 && other != nearest) {
            const std::vector<Vec3f> more = cache_->points(other);
            const auto share = static_cast<float>(offset / (cache_->frames[other] - cache_->frames[nearest]));
            for (int p = 0; p < count(all); ++p) all[p] = mix(all[p], more[p], share);
        }
        std::vector<Vec3f> points;
        points.reserve(match_.cachePoints.size());
        for (const int p : match_.cachePoints)
            points.emplace_back(space_.fromFile(all[p].cast<double>()).cast<float>());
        return points;
    }

    /// The moves in the bind pose that linear skinning carries to the cache's points.
    [[nodiscard]] std::vector<Vec3f> measureMoves(int key) const {
        std::vector<Eigen::Matrix<double, 3, 4>> joints;
        for (const Rigid& joint : poses_[key])
            joints.emplace_back() << joint.rotation.toRotationMatrix(), joint.translation;
        std::vector<Vec3f> moves = pointsAt(key);
        for (int i = 0; i < count(moves); ++i) {
            Eigen::Matrix<double, 3, 4> blend =
                Eigen::Matrix<double, 3, 4>::Identity() * (match_.weights[i].empty() ? 1 : 0);
            for (const auto& [joint, weight] : match_.weights[i]) blend += weight * joints[joint];
            const Mat3 turn = blend.leftCols<3>();
            const Vec3 beyond = moves[i].cast<double>() - turn * match_.rest[i].cast<double>() - blend.col(3);
            moves[i] = beforeSkinning(turn, beyond).cast<float>();
        }
        return moves;
    }

    [[nodiscard]] Moves movesAt(int key) const {
        constexpr std::size_t kKept = 12;
        const std::scoped_lock lock(mutex_);
        for (const auto& [own, moves] : recent_)
            if (own == key) return moves;
        if (recent_.size() == kKept) recent_.pop_front();
        return recent_.emplace_back(key, std::make_shared<const std::vector<Vec3f>>(measureMoves(key))).second;
    }

    std::shared_ptr<const CacheReader> cache_;
    CacheMatch match_;
    EvenFrames frames_;
    double keyTime_;
    FileSpace space_;
    std::vector<Pose> poses_;  ///< by key
    std::unique_ptr<KeyedMotion> joints_;
    mutable std::mutex mutex_;
    mutable std::deque<std::pair<int, Moves>> recent_;
};

}  // namespace

Mat3 cacheAxes(const Character& character, UpAxis upAxis, const Vec3& standing) {
    if (upAxis != UpAxis::Automatic) return rotationToYUp(upAxis == UpAxis::Y ? Vec3::UnitY() : Vec3::UnitZ());
    return standing.y() > 0.6 ? Mat3::Identity() : character.space.toYUp;
}

std::shared_ptr<const Motion> motionFromCache(std::shared_ptr<const CacheReader> cache, CacheMatch match,
                                              const Figure& figure, UpAxis upAxis, double fps) {
    return std::make_shared<CacheMotion>(std::move(cache), std::move(match), figure, upAxis, fps);
}

}  // namespace sinew
