#include "engine/scene/mesh_roles.hpp"

#include <algorithm>

#include "engine/core/error.hpp"
#include "engine/core/text.hpp"

namespace sinew {

const std::vector<std::string>& meshRoleNames() {
    static const std::vector<std::string> kNames{"skin", "follow", "rigid", "cloth", "hair", "ignore"};
    return kNames;
}

const std::string& nameOf(MeshRole role) { return meshRoleNames()[static_cast<std::size_t>(role)]; }

void assignRole(std::vector<RoleAssignment>& roles, const std::string& pattern, std::string_view role,
                const std::string& place) {
    const std::vector<std::string>& names = meshRoleNames();
    const auto found = std::ranges::find(names, lowerCase(role));
    if (found == names.end())
        throw Error("{}: \"{}\" is not a role.{} Give one of {}.", place, excerpt(role),
                    didYouMean(lowerCase(role), names), joined(names, ", "));
    std::erase_if(roles, [&](const RoleAssignment& earlier) { return earlier.pattern == pattern; });
    roles.push_back({pattern, static_cast<MeshRole>(found - names.begin()), {place}});
}

}  // namespace sinew
