/// A scene's face, compiled: constant, and a function of time alone.
#pragma once

#include "engine/animation/face/capture_binding.hpp"
#include "engine/animation/face/face_drives.hpp"
#include "engine/animation/face/performance.hpp"
#include "engine/scene/scene.hpp"

namespace sinew {

class Face {
public:
    using Drive = FaceDrives::Drive;

    /// Takes from `previous` what the scene's changes leave valid, and does not repeat its warnings.
    Face(std::shared_ptr<const Figure> figure, const Scene& scene, const FaceSettings& settings, const Warn& warn,
         const Face* previous = nullptr);

    /// Whether it never moves, so that a frame can skip it.
    [[nodiscard]] bool isStill() const { return isStill_; }
    /// Of a shot that shows all its clips, its keys and its track [s].
    [[nodiscard]] double duration() const { return duration_; }

    /// The track, clips, held units and keys, with speech layered over them, and the shapes' weights that they come to.
    /// `time` is as in Model::timeOf().
    [[nodiscard]] FacePose poseAt(double time) const;
    /// Before skinning, by surface point: the shapes, then the joints and the jaw, then the lip curve and its contacts.
    void addDeltas(const FacePose& pose, std::span<Vec3f> moves) const;
    /// Adds a capture's turn of the head to the skeleton. Without one, addDeltas() turns it.
    void turnHead(double time, LocalPose& pose) const;
    [[nodiscard]] bool turnsHeadAs(const Face& other) const;

    [[nodiscard]] const FaceRig& rig() const { return *rig_; }
    [[nodiscard]] const Head& head() const { return rig_->head; }
    [[nodiscard]] const FaceDrives& drives() const { return *drives_; }
    [[nodiscard]] const UnitMapping& mapping() const { return drives_->mapping(); }
    [[nodiscard]] Drive driveOf(int unit) const { return drives_->driveOf(unit); }
    [[nodiscard]] const Performance::Span& spanOf(int clip) const { return performance_.spans()[calls_[clip]]; }
    /// Null if no lips were found. They are set up when they are first needed.
    [[nodiscard]] const LipRig* lips() const { return rig_->lips(); }
    /// By follower of lips().
    [[nodiscard]] const std::vector<float>& falloff() const { return falloff_.get(); }

    /// With the face.track_ settings applied. Null without one.
    [[nodiscard]] const FaceTrack* track() const { return track_.get(); }
    /// The track's time less the shot's [s].
    [[nodiscard]] double trackOffset() const { return settings_.trackStart - settings_.trackDelay; }
    /// The part of the track that plays, in its own time [s].
    [[nodiscard]] Range trackRange() const;
    /// Whether poseAt() may turn the head, or set the lip curve's sliders.
    [[nodiscard]] bool hasHeadAngles() const { return hasHeadAngles_; }
    [[nodiscard]] bool hasLipSliders() const { return hasLipSliders_; }

private:
    void loadTrack(const Scene& scene, const Warn& warn, const Face* previous);
    void bindKeys();
    void perform(const Scene& scene);
    void setUpFalloff();
    void checkUnits(const Warn& warn, const Face* previous);
    [[nodiscard]] FacePose capturedAt(double time) const;
    [[nodiscard]] FacePose spokenAt(double time) const;
    void pullLips(const FacePose& pose, LipControls controls, std::span<Vec3f> moves) const;
    void turnBust(const Vec3f& angles, std::span<Vec3f> moves) const;

    FaceScene scene_;
    FaceSettings settings_;
    double fps_;
    int startFrame_;
    std::shared_ptr<const FaceRig> rig_;
    std::shared_ptr<const FaceDrives> drives_;
    std::shared_ptr<const FaceTrack> source_;  ///< as it was read
    std::shared_ptr<const FaceTrack> track_;
    CaptureBinding capture_;
    UnitWeights held_;
    Performance performance_;
    std::vector<int> calls_;  ///< by clip
    /// Each adds a keyed channel's value at a frame.
    std::vector<std::function<void(double, FacePose&)>> keys_;
    UnitWeights keyedUnits_ = neutralUnits();  ///< 1 for those that have keys
    std::shared_future<std::vector<float>> falloff_;
    std::string lacks_;  ///< the warning about units that are asked for in vain
    bool hasHeadAngles_ = false;
    bool hasLipSliders_ = false;
    bool isStill_ = true;
    double duration_ = 0;
};

}  // namespace sinew
