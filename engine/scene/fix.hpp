#pragma once

#include <array>
#include <string>
#include <vector>

#include "engine/scene/curve.hpp"
#include "engine/scene/skin_map.hpp"

namespace sinew {

/// A named layer of sculpting on the simulated result; docs/shots.md describes it.
struct Fix {
    std::string name;
    Curve keys = {};  ///< its weight by frame; without keys, 1
    /// If given, the fix shows as this joint nears `turn`, which is against its parent: axis times angle [degrees].
    std::string joint = {};
    std::array<double, 3> turn = {};
    /// If given, the fix shows as this muscle's activation nears `activation`.
    std::string muscle = {};
    double activation = 1;
    /// A position and its move, both in the bind pose, in the character file's units and axes.
    std::vector<std::array<float, 6>> moves = {};
    Place place = {};

    [[nodiscard]] bool isTied() const { return !joint.empty() || !muscle.empty(); }
    bool operator==(const Fix&) const = default;
};

}  // namespace sinew
