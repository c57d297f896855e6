/// A take of an FBX, glTF or Collada file as a character's motion.
#pragma once

#include <map>

#include "engine/animation/clip_binding.hpp"
#include "engine/animation/clip_motion.hpp"

namespace sinew {

/// Joints are rigid to the simulation. What the take does beyond that, by scale, by keys on rigid meshes and by
/// shapes, reaches the surface as moves in the bind pose.
class AssetMotion final : public Motion {
public:
    /// Plays it as written, exactly so on each frame at `fps`. `played` is one of the asset's.
    AssetMotion(std::shared_ptr<const Asset> asset, const AssetTake& played, const Figure& figure, ClipBinding binding,
                double fps, HandPose hands);
    /// Takes its joints from another motion, such as the take retargeted.
    AssetMotion(std::shared_ptr<const Asset> asset, const AssetTake& played, std::shared_ptr<const Motion> joints);

    /// Plays the take's shapes too, but for those in `held`.
    void addShapes(const Character& character, const std::map<std::string, double>& held);
    /// Whether any of the take reaches the character.
    [[nodiscard]] bool movesAnything() const;

    [[nodiscard]] double duration() const override { return joints_->duration(); }
    [[nodiscard]] Take takeAt(double time) const override { return joints_->takeAt(time); }
    [[nodiscard]] LocalPose sample(const Take& take, double time) const override { return joints_->sample(take, time); }
    void addSurfaceDeltas(const Take& take, double time, std::span<Vec3f> moves) const override;
    void addShapeWeights(const Take& take, double time, std::span<float> weights) const override;
    [[nodiscard]] std::vector<Affine> stretches(const Take& take, double time) const override;

private:
    struct KeyedShape {
        Shape shape;
        std::vector<ChannelBinding> parts;
    };
    /// A point that its joints do not carry rigidly.
    struct LoosePoint {
        int point;
        Vec3f rest;
        int mesh;  ///< if that has its own motion or bind pose; else -1
    };
    /// By joint: from the bind pose, with and without scale.
    struct JointMoves {
        std::vector<Affine> whole;
        Pose rigid;
    };

    [[nodiscard]] AssetPose poseAt(const Take& take, double time) const;
    [[nodiscard]] JointMoves jointMoves(std::span<const Affine> world) const;
    /// That of most joints at `time` in the take.
    [[nodiscard]] double figureScale(double time) const;
    /// Where the file puts a loose point that is at `shaped` in the bind pose.
    [[nodiscard]] Vec3 placeInFile(int loose, const Vec3& shaped, std::span<const Affine> joints,
                                   std::span<const Affine> meshes) const;
    void listLoosePoints(const Character& character, const std::vector<bool>& isStretched,
                         const std::vector<bool>& isLoose);

    std::shared_ptr<const Asset> asset_;
    const AssetTake& played_;
    ClipBinding binding_;
    Skeleton skeleton_;
    std::shared_ptr<const Motion> joints_;
    std::vector<KeyedShape> shapes_;
    bool keysShapes_ = false;
    bool scalesJoints_ = false;
    std::vector<LoosePoint> loose_;
    std::vector<std::vector<Affine>> rebindings_;  ///< by mesh
    Weights looseWeights_;                         ///< by loose point
};

}  // namespace sinew
