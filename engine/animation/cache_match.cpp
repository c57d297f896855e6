#include "engine/animation/cache_match.hpp"

#include <utility>

#include "engine/content/species.hpp"
#include "engine/core/text.hpp"

namespace sinew {
namespace {

struct NamedCount {
    std::string name;
    int points;
};

/// For each mesh, its first point in the cache, or -1.
std::vector<int> pairParts(const CacheReader& cache, std::span<const NamedCount> meshes, bool trustsCounts) {
    std::vector<int> firsts(meshes.size(), -1);
    std::vector<CachePart> left = cache.parts;
    for (const bool byName : {true, false}) {
        for (int m = 0; m < count(meshes) && (byName || trustsCounts); ++m) {
            const auto part = std::ranges::find_if(left, [&](const CachePart& own) {
                return own.pointCount == meshes[m].points &&
                       (!byName || plainJointName(own.name) == plainJointName(meshes[m].name));
            });
            if (firsts[m] >= 0 || part == left.end()) continue;
            firsts[m] = part->firstPoint;
            left.erase(part);
        }
    }
    std::vector<int> inTurn;
    int total = 0;
    for (const NamedCount& mesh : meshes) inTurn.push_back(std::exchange(total, total + mesh.points));
    return total == cache.pointCount() && std::ranges::count(firsts, -1) > 0 ? inTurn : firsts;
}

/// Most edges keep their length in any pose.
class UnitGauge {
public:
    explicit UnitGauge(const CacheReader& cache) : cache_(cache), posed_(cache.points(0)) {}

    void addEdge(int from, int to, float restLength) {
        if (const float length = (posed_[from] - posed_[to]).norm(); length > 0 && restLength > 0)
            ratios_.push_back(restLength / length);
    }

    void measure(const Character& character, CacheMatch& match) {
        constexpr double kMostPoseStretch = 0.05;  // of the median edge
        std::ranges::sort(ratios_);
        if (ratios_.empty() || ratios_[ratios_.size() * 3 / 4] > 1.5 * ratios_[ratios_.size() / 4])
            throw Error("{}: has as many points as {}, but in another order or shape. Export both from the same mesh.",
                        cache_.source, character.source);
        const double median = ratios_[ratios_.size() / 2];
        const double own = character.space.metresPerUnit;
        for (const double unit : {own, 1.0, 0.1, 0.01, 0.001, 0.0254, 0.3048})
            if (std::abs(std::log(median / unit)) < kMostPoseStretch) return void(match.metresPerUnit = unit);
        match.metresPerUnit = median;
        match.scale = own * std::pow(10, std::round(std::log10(median / own))) / median;
    }

private:
    const CacheReader& cache_;
    std::vector<Vec3f> posed_;
    std::vector<float> ratios_;
};

std::optional<CacheMatch> matchMeshes(const CacheReader& cache, const Character& character,
                                      std::span<const Mesh> meshes) {
    std::vector<NamedCount> counts;
    for (const Mesh& mesh : meshes) counts.push_back({mesh.name, count(mesh.surfacePoints)});
    const std::vector<int> firsts = pairParts(cache, counts, true);
    if (firsts[std::ranges::max_element(counts, {}, &NamedCount::points) - counts.begin()] < 0) return std::nullopt;
    const std::vector<Vec3f>& rest = character.surface.points;
    CacheMatch match;
    UnitGauge gauge(cache);
    std::vector<bool> isTaken(rest.size(), false);
    for (int m = 0; m < count(meshes); ++m) {
        if (firsts[m] < 0) continue;
        const std::vector<int>& points = meshes[m].surfacePoints;
        const Polygons& polygons = meshes[m].polygons;
        for (int corner = 0; const int size : polygons.faceSizes) {
            for (int c = 0; c < size; ++c) {
                const int own = polygons.cornerPoints[corner + c];
                const int next = polygons.cornerPoints[corner + (c + 1) % size];
                gauge.addEdge(firsts[m] + own, firsts[m] + next, (rest[points[own]] - rest[points[next]]).norm());
                if (isTaken[points[own]]) continue;
                isTaken[points[own]] = true;
                match.cachePoints.push_back(firsts[m] + own);
                match.surfacePoints.push_back(points[own]);
                match.rest.push_back(rest[points[own]]);
                match.weights.push(character.weights[points[own]]);
            }
            corner += size;
        }
    }
    gauge.measure(character, match);
    return match;
}

}  // namespace

std::optional<CacheMatch> matchSkin(const CacheReader& cache, const Character& character) {
    std::optional<CacheMatch> match = matchMeshes(cache, character, character.meshes);
    if (match) return match;
    // A glTF has a point for each side of a seam, which some programs merge.
    std::vector<Mesh> welded;
    for (const Mesh& mesh : character.meshes) welded.push_back(mesh.welded());
    return matchMeshes(cache, character, welded);
}

std::optional<CacheMatch> matchBones(const CacheReader& cache, const Figure& figure, std::span<const Bone> bones) {
    std::vector<NamedCount> counts;
    for (const Bone& bone : bones) counts.push_back({bone.name, count(bone.mesh.points)});
    const std::vector<int> firsts = pairParts(cache, counts, false);
    if (2 * std::ranges::count(firsts, -1) >= count(firsts)) return std::nullopt;
    CacheMatch match;
    UnitGauge gauge(cache);
    for (int b = 0; b < count(bones); ++b) {
        const Bone& bone = bones[b];
        if (firsts[b] < 0) continue;
        for (const Triangle& t : bone.mesh.triangles)
            gauge.addEdge(firsts[b] + t[0], firsts[b] + t[1], (bone.mesh.points[t[0]] - bone.mesh.points[t[1]]).norm());
        // Shoulder blades, kneecaps, and the bones of a forearm or a person's shin move in ways of their own.
        std::vector<Influence> influences =
            bone.aim ? std::vector{Influence{bone.aim->deformJoint, 1}} : bone.influences;
        bool followsJoints = true;
        for (Influence& influence : influences) {
            for (const LimbType type : {LimbType::Arm, LimbType::Leg}) {
                for (const Side side : kSides) {
                    const DeformJoints::LimbJoints& limb = figure.deformJoints.limb(type, side);
                    const bool isLower = influence.joint == limb.lowerStart || influence.joint == limb.lowerEnd;
                    if (influence.joint == limb.sesamoid || (isLower && !limb.chain->buried)) followsJoints = false;
                }
            }
            influence.joint = figure.deformJoints.jointOf(influence.joint);
        }
        for (int p = 0; p < count(bone.mesh.points) && followsJoints; ++p) {
            match.cachePoints.push_back(firsts[b] + p);
            match.rest.push_back(bone.mesh.points[p]);
            match.weights.push(influences);
        }
    }
    if (match.rest.empty()) return std::nullopt;
    gauge.measure(figure.character, match);
    return match;
}

}  // namespace sinew
