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

Json rolesOf(const Skeleton& skeleton, const Tetrapod& rig) {
    Json roles = Json::array();
    const auto add = [&](const std::string& role, int joint) {
        if (joint >= 0) roles.push_back({{"name", skeleton[joint].name}, {"as", role}});
    };
    add("hips", rig.hips);
    for (const int joint : rig.spine) add(joint == rig.chest ? "chest" : "spine", joint);
    for (const int joint : rig.neck) add("neck", joint);
    add("head", rig.head);
    add("jaw", rig.jaw);
    for (const int joint : rig.tail) add("tail", joint);
    using Names = std::array<const char*, kStations>;
    const Names fore = rig.isOnAllFours ? Names{"scapula", "shoulder", "elbow", "carpus", "fore fetlock"}
                                        : Names{"clavicle", "shoulder", "elbow", "wrist", "knuckle"};
    const Names hind = rig.isOnAllFours ? Names{"", "hip", "stifle", "hock", "hind fetlock"}
                                        : Names{"", "hip", "knee", "ankle", "ball"};
    for (const Side side : kSides) {
        const std::string own = side == kLeft ? "left " : "right ";
        for (int s = kGirdle; s < kStations; ++s) add(own + fore[s], rig.arms[side].jointAt(static_cast<Station>(s)));
        for (int s = kUpper; s < kStations; ++s) add(own + hind[s], rig.legs[side].jointAt(static_cast<Station>(s)));
    }
    return roles;
}

}  // namespace sinew
