#include "engine/animation/collider_motion.hpp"

#include "engine/animation/asset_motion.hpp"
#include "engine/animation/retarget/floor_contact.hpp"
#include "engine/formats/cache/cache_reader.hpp"
#include "engine/formats/character_reader.hpp"
#include "engine/rigging/skinning/skinning.hpp"
#include "solvers/geometry/decimation.hpp"

namespace sinew {
namespace {

using PointsAt = std::function<std::vector<Vec3f>(double)>;

PointsAt cachedPoints(const std::shared_ptr<const CacheReader>& cache, const std::shared_ptr<const Character>& prop) {
    if (cache->sampleCount() < 2) return nullptr;
    return [cache, prop](double time) {
        const std::vector<double>& frames = cache->frames;
        const double frame = std::clamp(frames.front() + time * cache->fps.value_or(1), frames.front(), frames.back());
        const int next = std::clamp(static_cast<int>(std::ranges::upper_bound(frames, frame) - frames.begin()), 1,
                                    count(frames) - 1);
        const auto t = static_cast<float>((frame - frames[next - 1]) / (frames[next] - frames[next - 1]));
        const std::vector<Vec3f> before = cache->points(next - 1);
        const std::vector<Vec3f> after = cache->points(next);
        std::vector<Vec3f> points = prop->surface.points;
        for (int i = 0; const Mesh& mesh : prop->meshes)
            for (const int p : mesh.surfacePoints) {
                points[p] = prop->space.fromFile(mix(before.at(i), after.at(i), t).cast<double>()).cast<float>();
                ++i;
            }
        return points;
    };
}

PointsAt keyedPoints(const Path& path, const std::shared_ptr<const Character>& prop, const Warn& warn) {
    constexpr double kKeyRate = 120;  // [Hz]
    const auto asset = std::make_shared<const Asset>(readAsset(path));
    const AssetTake* take = asset->findTake({});
    if (take == nullptr) return nullptr;
    if (asset->takes.size() > 1)
        warn(fmt::format("{}: has {} animations; the longest, \"{}\", plays. Export only the one that you want.",
                         path.string(), asset->takes.size(), take->name));
    for (const std::string& note : take->unused)
        if (std::ranges::count(prop->unused, note) == 0) warn(fmt::format("{}: {}", path.string(), note));
    std::optional<ClipBinding> binding = bindClip(*asset, *take, *prop, {});
    if (!binding) return nullptr;
    const auto motion =
        std::make_shared<AssetMotion>(asset, *take, Figure(*prop), *std::move(binding), kKeyRate, HandPose{});
    motion->addShapes(*prop, {});
    return [prop, motion](double time) {
        const Take played = motion->takeAt(time);
        const Pose pose = toPose(prop->skeleton, motion->sample(played, time));
        std::vector<Vec3f> points(prop->surface.points.size(), Vec3f::Zero());
        motion->addSurfaceDeltas(played, time, points);
        for (int p = 0; p < count(points); ++p) {
            const Vec3 shaped = (prop->surface.points[p] + points[p]).cast<double>();
            points[p] =
                (motion->scale * (pose.empty() ? shaped : skinLinearly(pose, prop->weights[p], shaped))).cast<float>();
        }
        return points;
    };
}

}  // namespace

std::vector<ColliderTip> tipsOf(const TriangleMesh& mesh) {
    constexpr float kSpacing = 0.012F;  // [m]
    constexpr float kLeastAcross = 12;  // on a small prop
    const float spacing = std::min(kSpacing, boundsOf(mesh.points).diagonal().norm() / kLeastAcross);
    const Decimated even = decimate(mesh, std::vector(mesh.points.size(), spacing));
    const std::vector<float> areas = pointAreas(even.mesh.points, even.mesh.triangles);
    std::vector<ColliderTip> tips;
    tips.reserve(areas.size());
    for (int p = 0; p < count(areas); ++p) tips.push_back({even.sources[p], areas[p]});
    return tips;
}

ColliderMotion readCollider(const Path& path, const Character& character, const Warn& warn) {
    const auto prop = std::make_shared<const Character>(readProp(path, character, warn));
    return {TriangleTree(prop->surface),
            isCacheFile(path) ? cachedPoints(readCache(path), prop) : keyedPoints(path, prop, warn)};
}

std::optional<double> floorUnder(const Figure& figure, const Motion& motion) {
    constexpr int kPoses = 120;
    constexpr int kPoints = 2000;
    constexpr double kHighest = 0.03;  // [adult m], for the lowest point in the whole shot
    constexpr double kLowest = -0.12;
    const Character& character = figure.character;
    const std::vector<Vec3f>& points = character.surface.points;
    std::vector<int> probes;
    for (int p = 0; p < count(points); p += count(points) / kPoints + 1) probes.push_back(p);
    double lowest = std::numeric_limits<double>::max();
    for (int i = 0; i <= (motion.duration() > 0 ? kPoses : 0); ++i) {
        const double time = motion.duration() * i / kPoses;
        const Pose pose = toPose(character.skeleton, motion.sample(motion.takeAt(time), time));
        const int p = lowestSkinnedPoint(character, pose, probes);
        lowest = std::min(lowest, skinLinearly(pose, character.weights[p], points[p].cast<double>()).y());
    }
    if (lowest > kHighest * figure.size || lowest < kLowest * figure.size) return std::nullopt;
    // A model whose soles dip under y = 0 is not squashed by that.
    const double soles = boundsOf(points).min().y();
    return soles < 0 && soles > kLowest * figure.size ? soles : 0.0;
}

}  // namespace sinew
