#include <numeric>

#include <utility>

#include "engine/formats/cache/cache_reader.hpp"
#include "engine/formats/character_reader.hpp"
#include "engine/output/maps/cache_scale.hpp"
#include "engine/output/maps/map_jobs.hpp"
#include "engine/output/maps/map_sets.hpp"
#include "engine/output/maps/tension_image.hpp"

namespace sinew {
namespace {

/// The rest meshes that a cache moves, and where each one's points start in it.
struct CachedMeshes {
    Character character;
    std::vector<int> firstPoints;
};

int pointCountOf(const Mesh& mesh) { return count(mesh.surfacePoints); }

/// By name if the cache has names that fit; else all the meshes in turn, or the only one that has its points.
std::optional<CachedMeshes> matchMeshes(Character character, const CacheReader& cache) {
    std::vector<Mesh> meshes;
    std::vector<int> firstPoints;
    const auto take = [&](const Mesh& mesh, int firstPoint) {
        meshes.push_back(mesh);
        firstPoints.push_back(firstPoint);
    };
    for (const CachePart& part : cache.parts) {
        const auto fits = [&](const Mesh& mesh) {
            return mesh.name == part.name && pointCountOf(mesh) == part.pointCount;
        };
        if (std::ranges::count_if(character.meshes, fits) == 1)
            take(*std::ranges::find_if(character.meshes, fits), part.firstPoint);
    }
    if (meshes.size() < std::min(cache.parts.size(), character.meshes.size())) {
        meshes.clear();
        firstPoints.clear();
        int total = 0;
        for (const Mesh& mesh : character.meshes) take(mesh, std::exchange(total, total + pointCountOf(mesh)));
        if (total != cache.pointCount()) {
            if (std::ranges::count(character.meshes, cache.pointCount(), pointCountOf) != 1) return std::nullopt;
            meshes = {*std::ranges::find(character.meshes, cache.pointCount(), pointCountOf)};
            firstPoints = {0};
        }
    }
    character.meshes = std::move(meshes);
    return CachedMeshes{std::move(character), firstPoints};
}

CachedMeshes readRest(const Path& path, const CacheReader& cache, const Warn& warn) {
    const Character character = readCharacter(path, warn);
    std::optional<CachedMeshes> matched = matchMeshes(character, cache);
    if (!matched) {  // a glTF has a point for each side of a seam, which some programs merge
        Character welded = character;
        for (Mesh& mesh : welded.meshes) mesh = mesh.welded();
        matched = matchMeshes(std::move(welded), cache);
    }
    if (matched) return std::move(*matched);
    int points = 0;
    for (const Mesh& mesh : character.meshes) points += pointCountOf(mesh);
    throw Error("{}: has {} points, and {} has {}. Export both from the same mesh.", cache.source, cache.pointCount(),
                path.string(), points);
}

/// For each point, the first that is in the same place both at rest and now. So tension crosses a seam where a file
/// has doubled the points, and lips that touch at rest may part.
std::vector<int> firstTwins(std::span<const Vec3f> rest, std::span<const Vec3f> posed) {
    const auto placeOf = [&](int p) {
        return std::array{rest[p][0], rest[p][1], rest[p][2], posed[p][0], posed[p][1], posed[p][2]};
    };
    std::vector<int> order(rest.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, placeOf);
    std::vector<int> twins(rest.size());
    for (int i = 0; i < count(order); ++i)
        twins[order[i]] = i > 0 && placeOf(order[i]) == placeOf(order[i - 1]) ? twins[order[i - 1]] : order[i];
    return twins;
}

Character weldedAs(Character character, std::vector<Vec3f> rest, std::span<const int> twins) {
    character.surface = {std::move(rest), {}};
    character.triangleOrigins.clear();
    for (int p = 0; Mesh & mesh : character.meshes)
        for (int& point : mesh.surfacePoints) point = twins[p++];
    character.triangulate();
    return character;
}

/// How many times the rest mesh's size the cache is, by its units alone.
double unitRatio(const TensionMesh& tension, std::span<const Vec3f> posed, const TensionJob& job, const Warn& warn) {
    const double scale = scaleAgainstRest(tension, posed);
    if (scale == 1) return 1;
    const double ratio = nearestUnitRatio(scale);
    std::vector<Vec3f> converted(posed.begin(), posed.end());
    for (Vec3f& point : converted) point /= static_cast<float>(ratio > 0 ? ratio : 1);
    if (ratio == 0 || scaleAgainstRest(tension, converted) != 1)
        throw Error(
            "{}: its faces are about {:.3g} times the size of those of {}. Export both with the same units and point "
            "order.",
            job.animation.string(), scale, job.rest.string());
    warn(fmt::format("{}: is {:.4g} times the size of {}, and is taken to be in other units.", job.animation.string(),
                     ratio, job.rest.string()));
    return ratio;
}

/// The sample of each whole frame that has one.
std::map<int, int> samplesByFrame(const CacheReader& cache, const std::optional<FrameRange>& wanted) {
    std::map<int, int> samples;
    for (const double time : cache.frames) {
        const auto frame = static_cast<int>(std::lround(std::clamp<double>(time, -kFarthestFrame, kFarthestFrame)));
        samples.try_emplace(frame, cache.sampleNearest(frame));
    }
    const FrameRange held{samples.begin()->first, samples.rbegin()->first};
    if (!wanted) return samples;
    std::erase_if(samples,
                  [&](const auto& sample) { return sample.first < wanted->first || sample.first > wanted->last; });
    if (wanted->first < held.first || wanted->last > held.last || samples.empty())
        throw Error("{}: holds frames {} to {}, and not all of {} to {}. Change --frames.", cache.source, held.first,
                    held.last, wanted->first, wanted->last);
    return samples;
}

}  // namespace

MapTally bakeTension(const TensionJob& job, OutputSet& outputs, const ShareDone& progress, const Warn& warn) {
    const std::unique_ptr<CacheReader> cache = readCache(job.animation);
    cache->warnOfGuess(warn);
    const std::map<int, int> samples = samplesByFrame(*cache, job.frames);
    const CachedMeshes cached = readRest(job.rest, *cache, warn);
    const Character& character = cached.character;
    std::vector<Vec3f> rest;
    for (const Mesh& mesh : character.meshes)
        for (const int p : mesh.surfacePoints) rest.push_back(character.surface.points[p]);

    MapFiles files(job.maps, outputs);
    std::vector<int> twins;
    std::optional<TensionMesh> tension;
    std::vector<MapSet> sets;
    double ratio = 1;
    int done = 0;
    for (const auto& [frame, sample] : samples) {
        const auto report = [&](double share) { progress((done + share) / count(samples)); };
        report(0);
        const std::vector<Vec3f> points = cache->points(sample);
        std::vector<Vec3f> posed;
        for (int m = 0; m < count(character.meshes); ++m)
            for (const Vec3f& point :
                 std::span(points).subspan(cached.firstPoints[m], pointCountOf(character.meshes[m])))
                posed.emplace_back(character.space.fromFile(point.cast<double>()).cast<float>());
        if (std::vector<int> now = firstTwins(rest, posed); now != twins) {
            twins = std::move(now);
            const Character welded = weldedAs(character, rest, twins);
            tension.emplace(welded.surface);
            sets = mapSets(
                welded, *tension, job.maps, done == 0 ? warn : [](const std::string&) {});
        }
        if (done == 0) {
            ratio = unitRatio(*tension, posed, job, warn);
            for (const MapSet& set : sets) files.check(set.request.tension, frame, count(samples), set.layout.tiles);
        }
        for (Vec3f& point : posed) point /= static_cast<float>(ratio);
        for (int s = 0; s < count(sets); ++s) {
            const UvLayout& layout = sets[s].layout;
            const std::vector<CornerStrains> strains = cornerStrains(*tension, layout.charts, posed);
            writeTensionImages(files, sets[s].request, frame, layout, strains,
                               Fingerprint().add(bytesOf(layout.shapeNumbers())).add(bytesOf(strains)),
                               [&](double share) { report((s + share) / count(sets)); });
        }
        ++done;
    }
    return {{samples.begin()->first, samples.rbegin()->first}, files.written, files.kept};
}

}  // namespace sinew
