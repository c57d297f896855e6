/// What carries out each action unit, viseme and emotion on one rig: its shapes, its joints, its eyeballs, the lip
/// curve, or what is made up.
#pragma once

#include "engine/rigging/face/face_rig.hpp"
#include "engine/scene/face_settings.hpp"

namespace sinew {

class FaceDrives {
public:
    enum class Drive { Shapes, Joints, LipCurve, Eyeballs, MadeUp, Nothing };

    /// Of `scene` it takes the mapping and the joints' poses.
    FaceDrives(std::shared_ptr<const FaceRig> rig, const FaceScene& scene, const FaceSettings& settings,
               const Warn& warn);

    [[nodiscard]] const UnitMapping& mapping() const { return mapping_; }
    /// The visemes and emotions that the rig has a shape or a pose for.
    [[nodiscard]] const ControlSet& sculpted() const { return sculpted_; }
    /// The first of them, where there are several.
    [[nodiscard]] Drive driveOf(int control) const;
    /// Whether anything but shapes carries it out.
    [[nodiscard]] bool goesBeyondShapes(int control) const;
    /// Whether it would move the lip curve, if there were one.
    [[nodiscard]] bool leavesToLips(int control) const;
    [[nodiscard]] SidedMoves jointsOf(int control) const;
    /// Writes a control's joints as the poses that would give them.
    void spellJoints(int control, std::map<std::string, FaceJointPoses>& poses) const;

    /// Adds what the joints, the eyeballs and the made-up units do, by surface point in the bind pose. Returns what is
    /// left to the lip curve.
    LipControls addDeltas(UnitWeights units, std::span<Vec3f> moves) const;

private:
    void readJointPoses(const std::map<std::string, FaceJointPoses>& poses, const Warn& warn);
    [[nodiscard]] bool hasOwnDrive(int control) const;
    [[nodiscard]] const MadeUpUnits* madeUpFor(int control) const;
    [[nodiscard]] bool turnsEyeballs(int control) const;
    void turnEyes(const UnitWeights& units, std::span<Vec3f> moves) const;

    std::shared_ptr<const FaceRig> rig_;
    UnitMapping mapping_;
    bool makesUp_;
    ControlSet sculpted_;
    ControlSet eyesInShapes_;  ///< its shapes turn the eyeballs already
    /// By control and Side: the scene's or, for the jaw and the eyes, those that their names give. Else they are
    /// fitted.
    std::vector<std::array<std::optional<std::vector<JointMove>>, 2>> joints_;
};

}  // namespace sinew
