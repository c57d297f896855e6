/// A scene's face, compiled: constant, and a function of time alone.
#pragma once

#include <future>

#include "engine/animation/face/capture_binding.hpp"
#include "engine/animation/face/performance.hpp"
#include "engine/rigging/face/lip_rig.hpp"
#include "engine/rigging/face/unit_mapping.hpp"
#include "engine/scene/scene.hpp"
#include "solvers/skin/centred_skinning.hpp"

namespace sinew {

class Face {
public:
    /// What carries out an action unit on this rig.
    enum class Drive { Shapes, LipCurve, Eyeballs, Nothing };

    /// Takes from `previous` what the scene's changes leave valid, and does not repeat its warnings.
    Face(std::shared_ptr<const Figure> figure, const Scene& scene, const FaceSettings& settings, const Warn& warn,
         const Face* previous = nullptr);

    /// Whether it never moves, so that a frame can skip it.
    [[nodiscard]] bool isStill() const { return isStill_; }
    /// Of a shot that shows all its clips and its track [s].
    [[nodiscard]] double duration() const { return duration_; }

    /// Held units and expressions, clips and the track, with speech layered over them. `time` is as in Model::timeOf().
    [[nodiscard]] FacePose poseAt(double time) const;
    /// Before skinning: adds the shapes and the turn of the eyeballs, by surface point in the bind pose.
    void addDeltas(const FacePose& pose, std::span<Vec3f> moves) const;
    /// After skinning: shapes the lip curve, and pulls the skin after it.
    void pullLips(const FacePose& pose, const CentredSkinning& skinning, std::span<Vec3f> points) const;

    [[nodiscard]] const Head& head() const { return *head_; }
    [[nodiscard]] const UnitMapping& mapping() const { return *mapping_; }
    [[nodiscard]] Drive driveOf(int unit) const;
    [[nodiscard]] const Performance::Span& spanOf(int clip) const { return performance_.spans()[calls_[clip]]; }
    /// Null without one.
    [[nodiscard]] const FaceTrack* track() const { return track_.get(); }
    /// Null if no lips were found. They are set up when they are first needed.
    [[nodiscard]] const LipRig* lips() const { return lips_.get().get(); }
    /// By follower of lips().
    [[nodiscard]] const std::vector<float>& falloff() const { return falloff_.get(); }

private:
    void perform(const Scene& scene);
    void setUpLips(const Face* previous);
    void checkUnits(const Warn& warn, const Face* previous);
    [[nodiscard]] bool leavesToLips(int unit) const;
    void turnEyes(const UnitWeights& units, std::span<Vec3f> moves) const;

    std::shared_ptr<const Figure> figure_;
    FaceScene scene_;
    FaceSettings settings_;
    double frameTime_;
    std::shared_ptr<const Head> head_;
    std::shared_ptr<const UnitMapping> mapping_;
    std::shared_ptr<const FaceTrack> track_;
    CaptureBinding capture_;
    UnitWeights held_;
    Performance performance_;
    std::vector<int> calls_;  ///< by clip
    std::shared_future<std::shared_ptr<const LipRig>> lips_;
    std::shared_future<std::vector<float>> falloff_;
    LipControls heldLips_;
    std::vector<LipCurve::Drag> drags_;
    std::vector<bool> eyesTurnedBy_;  ///< by unit: its shapes turn the eyeballs already
    std::string lacks_;               ///< the warning about units that are asked for in vain
    bool usesLips_ = false;
    bool isStill_ = true;
    double duration_ = 0;
};

}  // namespace sinew
