/// The animation of named transforms, as FBX, glTF, Collada and Alembic hold it.
#pragma once

#include <map>

#include "engine/animation/stretched_motion.hpp"
#include "engine/content/asset.hpp"
#include "engine/formats/bvh.hpp"

namespace sinew {

class AlembicScene;

struct OwnClip {
    BvhClip clip;
    StretchKeys stretch;
};

struct JointTracks {
    std::string source;
    Skeleton rest;                         ///< in the file's units and axes, like the keys
    bool restIsBind = false;               ///< otherwise it is just a pose in which the file was saved
    std::optional<FileSpace> space;        ///< Alembic declares none
    double keyTime = 1;                    ///< [s]
    std::vector<std::vector<Rigid>> keys;  ///< each joint's world transform without its scale, by key
    /// Of each joint whose stretch ever differs from that in `rest`: that stretch, by key.
    std::map<int, std::vector<Mat3>> stretches = {};

    /// Throws if the keys would be too many.
    void reserve(double keyCount);
    /// `world` is by node, and `nodes` by joint.
    void setRest(std::span<const Affine> world, std::span<const int> nodes);
    void addKey(std::span<const Affine> world, std::span<const int> nodes);
    /// The joint whose scale changes most, by over a hundredth, or the highest of several; -1 if there is none.
    [[nodiscard]] int mostScaledJoint() const;
    /// The same animation as a BVH of the rest pose would give it.
    [[nodiscard]] BvhClip asClip(const Mat3& turn = Mat3::Identity()) const;
    /// Likewise, if these are the character's own joints by name and length. `toYUp` takes the file's axes to Sinew's.
    [[nodiscard]] std::optional<OwnClip> asClipOf(const Character& character, const Mat3& toYUp) const;
};

/// A take's joints, at the rate of its keys; nothing if it moves none.
[[nodiscard]] std::optional<JointTracks> tracksOf(const Asset& asset, const AssetTake& take);

/// An archive's transforms, sampled evenly.
[[nodiscard]] JointTracks readTransforms(const AlembicScene& scene, const std::string& source);

/// Evenly spaced frames for samples at `frames`: their own, if they are even and start on a whole frame.
struct EvenFrames {
    explicit EvenFrames(std::span<const double> frames);

    double first = 0;
    double step = 1;
    double count = 1;
};

}  // namespace sinew
