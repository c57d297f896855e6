#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "engine/content/skeleton.hpp"

namespace sinew {

/// The stretch of a motion between two cuts [s].
struct Take {
    double start = 0;
    double end = 0;

    bool operator==(const Take&) const = default;
};

/// A character's animation. Time 0 is its first frame.
class Motion {
public:
    virtual ~Motion() = default;

    [[nodiscard]] virtual double duration() const = 0;
    /// The take that is showing at `time`.
    [[nodiscard]] virtual Take takeAt(double time) const = 0;
    /// Smooth (C1) within the take; outside it, its first or last pose.
    [[nodiscard]] virtual LocalPose sample(const Take& take, double time) const = 0;
    /// Adds what its animated surface, if it has one, does beyond its bones: by surface point, in the bind pose [m].
    virtual void addSurfaceDeltas(const Take& /*take*/, double /*time*/, std::span<Vec3f> /*moves*/) const {}
    /// Adds what it keys of the character's shapes, beyond their saved weights. The surface's deltas include that.
    virtual void addShapeWeights(const Take& /*take*/, double /*time*/, std::span<float> /*weights*/) const {}
    /// By joint, what scale does to the bind pose before sample() moves it; empty if no joint is ever scaled. The
    /// surface's deltas include that too.
    [[nodiscard]] virtual std::vector<Affine> stretches(const Take& /*take*/, double /*time*/) const { return {}; }

    std::string manner = "the bind pose";  ///< how its file is played, as `sinew info` says it
    double scale = 1;  ///< of the figure in that file. It is simulated at the model's size, and exported at this
    std::vector<std::string> animations;  ///< the names of the takes in its file, if that has any
    int animation = 0;                    ///< the one that it plays
};

/// Evenly spaced poses, computed when asked for, joined by Catmull-Rom curves.
class KeyedMotion final : public Motion {
public:
    /// `takeStarts` are the keys at which takes begin, rising from 0.
    KeyedMotion(std::function<LocalPose(int)> keyAt, int keyCount, double keyTime, std::vector<int> takeStarts);

    [[nodiscard]] double duration() const override { return (keyCount_ - 1) * keyTime_; }
    [[nodiscard]] Take takeAt(double time) const override;
    [[nodiscard]] LocalPose sample(const Take& take, double time) const override;

private:
    /// A step samples four times, close together, and the next step the same keys again.
    static constexpr int kKeptKeys = 64;
    struct KeptKey {
        int key = -1;
        LocalPose pose;
    };
    [[nodiscard]] const LocalPose& keptKey(int key) const;

    mutable std::mutex mutex_;
    mutable std::array<KeptKey, kKeptKeys> kept_;
    std::function<LocalPose(int)> keyAt_;
    int keyCount_;
    double keyTime_;
    std::vector<int> takeStarts_;
};

[[nodiscard]] std::shared_ptr<const Motion> bindPoseMotion(const Skeleton& skeleton);

/// The move in the bind pose that linear skinning turns into `move`, where it blends its joints' rotations to `turn`.
[[nodiscard]] Vec3 beforeSkinning(const Mat3& turn, const Vec3& move);

/// `t` may lie outside 0 to 1.
[[nodiscard]] Rigid interpolate(const Rigid& from, const Rigid& to, double t);

}  // namespace sinew
