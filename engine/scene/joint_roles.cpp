#include "engine/scene/joint_roles.hpp"

#include "engine/core/error.hpp"

namespace sinew {

namespace {

void checkRoles(const Skeleton& skeleton, Humanoid& humanoid, const std::string& source) {
    for (const auto& [role, joint] : jointRoles(humanoid))
        if (*joint < 0 && role != "head" && !role.ends_with("clavicle"))
            throw Error("{}: the joint map gives no joint for {}. Choose one.", source, role);
    const auto requireBelow = [&](int joint, int above) {
        if (joint >= 0 && (joint == above || !isWithin(skeleton, joint, above)))
            throw Error(
                "{}: in the joint map, \"{}\" does not lie below \"{}\". Choose joints that follow each other along "
                "the body.",
                source, skeleton[joint].name, skeleton[above].name);
    };
    requireBelow(humanoid.chest, humanoid.hips);
    requireBelow(humanoid.head, humanoid.chest);
    for (auto* limbs : {&humanoid.arms, &humanoid.legs}) {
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

std::vector<std::pair<std::string, int*>> jointRoles(Humanoid& humanoid) {
    std::vector<std::pair<std::string, int*>> roles{
        {"hips", &humanoid.hips}, {"chest", &humanoid.chest}, {"head", &humanoid.head}};
    for (const Side side : kSides) {
        Limb& arm = humanoid.arms[side];
        Limb& leg = humanoid.legs[side];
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

Humanoid mappedHumanoid(const Skeleton& skeleton, const JointMap& map, const std::string& source) {
    Humanoid humanoid = identifyHumanoid(skeleton);
    if (map.empty()) return humanoid;
    std::vector<std::string> roleNames;
    std::vector<std::string> jointNames;
    const auto roles = jointRoles(humanoid);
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
    checkRoles(skeleton, humanoid, source);
    humanoid.spine = chainBelow(skeleton, humanoid.hips, humanoid.chest);
    humanoid.neck =
        humanoid.head < 0 ? std::vector<int>() : chainBelow(skeleton, humanoid.chest, skeleton[humanoid.head].parent);
    return humanoid;
}

}  // namespace sinew
