/// The face's part of a scene; docs/face.md describes it. Positions are in the character file's units and axes, in the
/// bind pose.
#pragma once

#include <array>
#include <map>

#include "engine/core/files.hpp"
#include "engine/scene/curve.hpp"

namespace sinew {

/// A call that is made at a frame of the shot.
struct FaceClip {
    enum class Action { ShowExpression, StopExpression, StartSpeaking, StopSpeaking, Blink };

    Action action = Action::ShowExpression;
    double frame = 1;
    double duration = 0.4;  ///< of the ease, or of the whole blink [s]
    std::string expression = {};
    double apex = 1;  ///< how long the expression holds before the next may start [s]
    double intensity = 1;
    int variant = 0;  ///< of the expression, from 1; 0 takes the nearest

    bool operator==(const FaceClip&) const = default;
};

/// A sphere that changes the lips' falloff. It fades over its outer half.
struct FaceZone {
    std::array<double, 3> centre{};
    double radius = 0;
    double strength = -1;  ///< 1 raises the falloff to 1, and -1 holds the skin still

    bool operator==(const FaceZone&) const = default;
};

/// Pulls a place on the lip curve, and its neighbours by less.
struct LipDrag {
    double along = 0;  ///< 0 at the right corner, 0.25 mid upper lip, 0.5 at the left corner, 0.75 mid lower lip
    std::array<double, 3> move{};

    bool operator==(const LipDrag&) const = default;
};

/// What a joint does at a unit's full weight, before its parent moves.
struct FaceJointPose {
    std::array<double, 3> turn{};  ///< axis times angle, about the joint [degrees]
    std::array<double, 3> move{};

    bool operator==(const FaceJointPose&) const = default;
};
using FaceJointPoses = std::map<std::string, FaceJointPose>;  ///< by the joint's name

using NamedWeights = std::map<std::string, double>;

/// A unit's key is its number, with L or R after it for one side.
struct FaceScene {
    Path track;
    Path script;               ///< the words of a track that is a recording
    NamedWeights units;        ///< held for the whole shot
    NamedWeights expressions;  ///< likewise
    std::vector<FaceClip> clips;
    std::map<std::string, NamedWeights> mapping;   ///< a unit's shapes, in place of the automatic ones
    std::map<std::string, FaceJointPoses> joints;  ///< likewise its joints, in place of the guessed ones
    std::map<std::string, Curve> keys;             ///< over frames, by FaceChannel::key(); none is empty
    Path landmarks;
    std::vector<std::array<double, 3>> lipPoints;  ///< picked, in any order; they win over landmarks and shapes
    std::vector<LipDrag> lipDrags;
    std::vector<FaceZone> zones;  ///< applied in order

    bool operator==(const FaceScene&) const = default;
};

// Within these a saved scene can be read again.
inline constexpr int kMostFaceClips = 1000;
inline constexpr int kMostFaceZones = 5000;
inline constexpr int kMostLipPoints = 200;

}  // namespace sinew
