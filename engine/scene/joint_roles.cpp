#include "engine/scene/joint_roles.hpp"

#include "engine/core/error.hpp"

namespace sinew {

namespace {

void checkRoles(const Skeleton& skeleton, Tetrapod& rig, const std::string& source) {
    for (const auto& [role, joint] : jointRoles(rig))
        if (*joint < 0 && role != "head" && !role.ends_with("clavicle"))
            throw Error("{}: the joint map gives no joint for {}. Choose one.", source, role);
    const auto requireBelow = [&](int joint, int above) {
        if (joint >= 0 && (joint == above || !isWithin(skeleton, joint, above)))
            throw Error(
                "{}: in the joint map, \"{}\" does not lie below \"{}\". Choose joints that follow each other along "
                "the body.",
                source, skeleton[joint].name, skeleton[above].name);
    };
    if (commonAncestor(skeleton, rig.hips, rig.chest) < 0)
        throw Error("{}: in the joint map, the hips and the chest are not connected. Choose joints of one body.",
                    source);
    if (!rig.isOnAllFours) requireBelow(rig.chest, rig.hips);
    requireBelow(rig.head, rig.isOnAllFours ? commonAncestor(skeleton, rig.hips, rig.chest) : rig.chest);
    for (auto* limbs : {&rig.arms, &rig.legs}) {
        for (Limb& limb : *limbs) {
            if (limb.girdle >= 0) requireBelow(limb.upper, limb.girdle);
            requireBelow(limb.middle, limb.upper);
            requireBelow(limb.end, limb.middle);
            if (limb.digit >= 0 && (limb.digit == limb.end || !isWithin(skeleton, limb.digit, limb.end)))
                limb.digit = -1;
        }
    }
}

}  // namespace

std::vector<std::pair<std::string, int*>> jointRoles(Tetrapod& rig) {
    std::vector<std::pair<std::string, int*>> roles{{"hips", &rig.hips}, {"chest", &rig.chest}, {"head", &rig.head}};
    for (const Side side : kSides) {
        Limb& arm = rig.arms[side];
        Limb& leg = rig.legs[side];
        for (const auto& [name, joint] : {std::pair{"clavicle", &arm.girdle},
                                          {"shoulder", &arm.upper},
                                          {"elbow", &arm.middle},
                                          {"wrist", &arm.end},
                                          {"hip", &leg.upper},
                                          {"knee", &leg.middle},
                                          {"ankle", &leg.end}})
            roles.emplace_back(fmt::format("{}_{}", side == kLeft ? "left" : "right", name), joint);
    }
    return roles;
}

Tetrapod mappedTetrapod(const Skeleton& skeleton, Tetrapod found, const JointMap& map, const std::string& source) {
    Tetrapod rig = std::move(found);
    if (map.empty()) return rig;
    std::vector<std::string> roleNames;
    std::vector<std::string> jointNames;
    const auto roles = jointRoles(rig);
    roleNames.reserve(roles.size());
    for (const auto& role : roles) roleNames.push_back(role.first);
    for (const Joint& joint : skeleton) jointNames.push_back(joint.name);
    for (const auto& [role, name] : map) {
        const auto slot = std::ranges::find(roleNames, role) - roleNames.begin();
        const auto joint = std::ranges::find(jointNames, name) - jointNames.begin();
        if (slot == count(roles))
            throw Error("joint_map: there is no role \"{}\".{}", role, didYouMean(role, roleNames));
        if (joint == count(skeleton) && !name.empty())
            throw Error("{}: has no joint \"{}\" for the joint map's {}.{}", source, name, role,
                        didYouMean(name, jointNames));
        *roles[slot].second = name.empty() ? -1 : static_cast<int>(joint);
    }
    checkRoles(skeleton, rig, source);
    rig.connect(skeleton);
    return rig;
}

}  // namespace sinew
