/// Biovision hierarchy files, in their own units and axes.
#pragma once

#include <optional>

#include "engine/core/error.hpp"
#include "engine/core/files.hpp"
#include "solvers/math.hpp"

namespace sinew {

struct BvhChannel {
    bool rotates;  ///< in degrees; otherwise it replaces one component of the joint's offset
    int axis;
};

struct BvhJoint {
    std::string name;
    int parent = -1;  ///< parents come first
    Vec3 offset = Vec3::Zero();
    std::vector<BvhChannel> channels;
    int firstColumn = 0;
    std::optional<Vec3> endSite;
};

struct BvhClip {
    std::string source;  ///< the file, for messages
    std::vector<BvhJoint> joints;
    int frameCount = 0;
    double frameTime = 0;  ///< [s]
    int columnCount = 0;
    std::vector<double> values;
    /// World transforms by frame, in place of channels, in a clip that came from another format.
    std::vector<std::vector<Rigid>> poses;

    /// Each joint's world transform.
    [[nodiscard]] std::vector<Rigid> pose(int frame) const;
    /// World positions with every channel left out.
    [[nodiscard]] std::vector<Vec3> zeroPose() const;
};

inline constexpr int kMostBvhJoints = 2000;
inline constexpr int kMostBvhFrames = 2'000'000;
inline constexpr double kMostJointKeys = 50e6;  ///< frames times joints
inline constexpr int kMostBvhMegabytes = 1000;

[[nodiscard]] BvhClip parseBvh(std::string_view text, const std::string& source, const Warn& warn);
[[nodiscard]] BvhClip readBvh(const Path& path, const Warn& warn);

}  // namespace sinew
