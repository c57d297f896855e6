/// The part that each of a character's meshes plays in the simulation.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/scene/skin_map.hpp"

namespace sinew {

enum class MeshRole {
    Skin,    ///< bounds the flesh, and is simulated
    Follow,  ///< moves with the skin beneath it
    Rigid,   ///< moves in one piece with its joints
    Cloth,   ///< hangs and swings on the skin
    Hair,    ///< swings from its roots
    Ignore,  ///< keeps the file's own skinning
};

/// In the order of MeshRole.
[[nodiscard]] const std::vector<std::string>& meshRoleNames();
[[nodiscard]] const std::string& nameOf(MeshRole role);

struct RoleAssignment {
    std::string pattern;  ///< a mesh's name, or a piece's as in "costume#2"; `*` matches anything
    MeshRole role;
    Place place;

    bool operator==(const RoleAssignment&) const = default;
};

/// Puts the assignment last, where it wins. Throws an Error that begins with `place` if there is no such role.
void assignRole(std::vector<RoleAssignment>& roles, const std::string& pattern, std::string_view role,
                const std::string& place);

}  // namespace sinew
