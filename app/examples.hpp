/// The example characters and clips, which lie beside the program.
#pragma once

#include <array>

#include "engine/core/files.hpp"

namespace sinew {

struct Example {
    const char* name;
    const char* label;
    const char* clip;
};
inline constexpr std::array kExamples{Example{"human", "Human", "range_of_motion"},
                                      Example{"dressed", "Human, dressed", "range_of_motion"},
                                      Example{"heavy", "Heavy man", "range_of_motion"}, Example{"dog", "Dog", "trot"},
                                      Example{"arm", "Arm", "range_of_motion"}};

/// `name` itself, unless no such file exists and it names an example character.
[[nodiscard]] Path characterPath(const std::string& name);
/// Likewise, for an example clip.
[[nodiscard]] Path motionPath(const std::string& name);

}  // namespace sinew
