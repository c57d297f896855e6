#include "app/cli/info/descriptions.hpp"

#include <set>

namespace sinew {

void requireSample(const std::string& file, int sample, int samples) {
    if (sample < 0 || sample >= samples)
        throw Error("{}: has no sample {}. Give --sample 0 to {}.", file, sample, samples - 1);
}

Json numbersOf(const Vec3& vector) { return {vector.x(), vector.y(), vector.z()}; }

Json numbersOf(const Box3& bounds) {
    if (bounds.isEmpty()) return nullptr;
    return {bounds.min().x(), bounds.min().y(), bounds.min().z(), bounds.max().x(), bounds.max().y(), bounds.max().z()};
}

Json uvTilesOf(const Polygons& polygons) {
    std::set<int> tiles;
    for (int corner = 0, face = 0; corner < count(polygons.cornerUvs); ++face) {
        const int size = polygons.faceSizes[face];
        Vec2f centre = Vec2f::Zero();
        for (const int end = corner + size; corner < end; ++corner)
            centre += polygons.uvs[polygons.cornerUvs[corner]] / size;
        const bool isOnGrid = centre.minCoeff() >= 0 && centre.x() < 10 && centre.y() < 900;
        tiles.insert(isOnGrid ? 1001 + static_cast<int>(centre.x()) + 10 * static_cast<int>(centre.y()) : 0);
    }
    return tiles;
}

Json rolesOf(const Skeleton& skeleton, const Humanoid& humanoid) {
    Json roles = Json::array();
    const auto add = [&](const std::string& role, int joint) {
        if (joint >= 0) roles.push_back({{"name", skeleton[joint].name}, {"as", role}});
    };
    add("hips", humanoid.hips);
    for (const int joint : humanoid.spine) add(joint == humanoid.chest ? "chest" : "spine", joint);
    for (const int joint : humanoid.neck) add("neck", joint);
    add("head", humanoid.head);
    for (const Side side : kSides) {
        const std::string own = side == kLeft ? "left " : "right ";
        const Limb& arm = humanoid.arms[side];
        const Limb& leg = humanoid.legs[side];
        for (const auto& [role, joint] : {std::pair{"clavicle", arm.girdle},
                                          {"shoulder", arm.upper},
                                          {"elbow", arm.middle},
                                          {"wrist", arm.end},
                                          {"knuckle", arm.digit},
                                          {"hip", leg.upper},
                                          {"knee", leg.middle},
                                          {"ankle", leg.end},
                                          {"ball", leg.digit}})
            add(own + role, joint);
    }
    return roles;
}

}  // namespace sinew
