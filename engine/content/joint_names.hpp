/// What a joint's name says about it, whatever the prefix, separators or letter case.
#pragma once

#include <optional>
#include <string_view>

namespace sinew {

enum Side { kLeft = 0, kRight = 1 };
inline constexpr Side kSides[] = {kLeft, kRight};

[[nodiscard]] inline const char* sideSuffix(Side side) { return side == kLeft ? "_l" : "_r"; }

enum class JointRole {
    Unknown,
    Helper,
    Neck,
    Head,
    UpperArm,
    Elbow,
    Wrist,
    Thumb,
    Index,
    Middle,
    Little,
    Hip,
    Knee,
    Ankle,
    Toe
};

struct JointName {
    JointRole role = JointRole::Unknown;  ///< Unknown too where conventions disagree, as on "shoulder" and "leg"
    std::optional<Side> side;
};

[[nodiscard]] JointName parseJointName(std::string_view name);

/// The name without its namespace, in lower case, with only letters and digits: for matching across files.
[[nodiscard]] std::string plainJointName(std::string_view name);

}  // namespace sinew
