#include <map>

#include "app/cli/console.hpp"
#include "app/cli/info/descriptions.hpp"
#include "engine/animation/clip_motion.hpp"
#include "engine/animation/face/lip_sync.hpp"
#include "engine/animation/retarget/animal_performer.hpp"
#include "engine/animation/retarget/capture_repair.hpp"
#include "engine/formats/cache/alembic_scene.hpp"
#include "engine/formats/cache/cache_reader.hpp"
#include "engine/formats/face_tracks/face_track.hpp"

namespace sinew {
namespace {

Box3 placedBounds(std::span<const Vec3f> points, const Eigen::Affine3d& placement = Eigen::Affine3d::Identity()) {
    Box3 bounds;
    for (const Vec3f& point : points) bounds.extend(placement * point.cast<double>());
    return bounds;
}

Json timingOf(std::span<const double> frames, std::optional<double> fps) {
    Json info{{"samples", frames.size()}, {"frames", {frames.front(), frames.back()}}};
    if (fps) info["fps"] = *fps;
    if (fps && frames.size() > 1) info["sample_time"] = (frames.back() - frames.front()) / (count(frames) - 1) / *fps;
    return info;
}

Json describeAlembic(const Path& path, int sample) {
    const AlembicScene scene(path);
    const std::vector<double> times = scene.times();
    requireSample(path, sample, count(times));
    std::vector<double> frames = scene.frames();
    for (double& frame : frames) frame = std::round(frame * 1e4) / 1e4;
    Json info = timingOf(frames, scene.fps());
    info["meshes"] = Json::array();
    std::map<double, std::vector<Eigen::Affine3d>> worlds;
    std::vector<bool> holdsMesh(scene.nodes.size(), false);
    for (const AlembicScene::Mesh& mesh : scene.meshes) {
        // Each mesh counts its own samples. A rigid one may still be carried by its transforms.
        const StoredProperty& stored = mesh.points;
        const double time =
            stored.samples > 1 ? stored.sampling->at(std::min(sample, stored.samples - 1)) : times[sample];
        if (!worlds.contains(time)) worlds = {{time, scene.worldTransforms(time)}};
        const std::vector<Vec3f> points = scene.points(mesh, time);
        const Polygons polygons = scene.polygons(mesh, time, false, printWarning);
        const bool changes = mesh.faceSizes.lastChange > 0 || mesh.corners.lastChange > 0;
        Json own{{"name", scene.pathOf(mesh.node)},
                 {"points", points.size()},
                 {"faces", polygons.faceSizes.size()},
                 {"samples", stored.samples},
                 {"bounds", numbersOf(placedBounds(points, worlds[time][mesh.node]))},
                 {"time", time},
                 {"topology", changes                 ? "changing"
                              : stored.lastChange > 0 ? "deforming"
                                                      : "constant"},
                 {"subdivision", mesh.isSubdivision},
                 {"uvs", polygons.uvs.size()},
                 {"uv_tiles", uvTilesOf(polygons)},
                 {"face_sets", Json::array()}};
        for (const auto& set : mesh.faceSets) own["face_sets"].push_back(set.first);
        info["meshes"].push_back(own);
        if (const int parent = scene.nodes[mesh.node].parent; parent >= 0) holdsMesh[parent] = true;
    }
    info["joints"] = Json::array();
    const std::vector<Eigen::Affine3d> world = scene.worldTransforms(times[sample]);
    for (int n = 0; n < count(world); ++n)
        if (scene.nodes[n].isTransform && !holdsMesh[n])
            info["joints"].push_back(
                {{"name", scene.nodes[n].name}, {"position", numbersOf(Vec3(world[n].translation()))}});
    if (scene.meshes.empty() && times.size() == 1)
        printWarning(path.string() + ": holds no mesh and no animation; it may be a layer over another archive.");
    return info;
}

}  // namespace

Json describeClip(const BvhClip& clip, int sample) {
    requireSample(clip.source, sample, clip.frameCount);
    std::vector<int> cuts = findTakeStarts(clip);
    std::erase(cuts, 0);
    Json info{{"samples", clip.frameCount}, {"sample_time", clip.frameTime}, {"cuts", cuts}};
    if (clip.poses.empty()) {
        info["channels"] = clip.columnCount;
        info["end_sites"] =
            std::ranges::count_if(clip.joints, [](const BvhJoint& joint) { return joint.endSite.has_value(); });
    }
    const std::vector<Rigid> pose = clip.pose(sample);
    Box3 bounds;
    for (const Rigid& joint : pose) bounds.extend(joint.translation);
    info["size"] = numbersOf(Vec3(bounds.sizes()));
    try {
        BvhClip mended = clip;
        connectLooseBones(mended);
        const std::vector<CaptureRepair> repairs = repairCapture(mended, findTakeStarts(clip));
        const Performer performer = analysePerformer(mended, UpAxis::Automatic);
        for (const CaptureRepair& repair : repairs)
            info["repairs"].push_back({{"name", mended.joints[repair.joint].name},
                                       {"fault", repair.isFlip ? "flip" : "spike"},
                                       {"sample", repair.sample}});
        cuts = findTakeStarts(mended);
        std::erase(cuts, 0);
        info["cuts"] = cuts;
        info["humanoid"] = true;
        info["up_axis"] = performer.toYUp.isIdentity() ? "Y" : "Z";
        info["recognised_joints"] = rolesOf(performer.skeleton, performer.humanoid);
    } catch (const Error&) {
        info["humanoid"] = false;
        const Tetrapod animal = identifyAnimal(clip, UpAxis::Automatic).first;
        info["quadruped"] = animal.isComplete();
        if (animal.isComplete())
            info["recognised_joints"] = rolesOf(openingSkeleton(clip), animal);
        else
            info["notes"] = {
                "It is neither a humanoid's clip nor a quadruped's, so it plays only on a character with the same "
                "joints."};
    }
    for (int j = 0; j < count(pose); ++j)
        info["joints"].push_back({{"name", clip.joints[j].name}, {"position", numbersOf(pose[j].translation)}});
    return info;
}

Json describeCache(const Path& path, int sample) {
    if (extensionOf(path) == ".abc") return describeAlembic(path, sample);
    const std::unique_ptr<CacheReader> cache = readCache(path);
    requireSample(path, sample, cache->sampleCount());
    const std::vector<Vec3f> points = cache->points(sample);
    Json info = timingOf(cache->frames, cache->fps);
    for (const CachePart& part : cache->parts)
        info["meshes"].push_back(
            {{"name", part.name.empty() ? path.stem().string() : part.name},
             {"points", part.pointCount},
             {"faces", part.faceCount},
             {"samples", cache->sampleCount()},
             {"bounds", numbersOf(placedBounds(std::span(points).subspan(part.firstPoint, part.pointCount)))}});
    return info;
}

Json describeFaceTrack(const Path& path) {
    const FaceTrack track = loadFaceTrack(path, {}, std::nullopt);
    for (const std::string& warning : track.warnings) printWarning(warning);
    Json info{{track.isCurves ? "last_frame" : "seconds", track.duration},
              {"cues", track.cues.size()},
              {"samples", track.times.size()},
              {"columns", Json::array()}};
    for (int c = 0; c < count(track.columns); ++c) {
        float peak = 0;
        for (std::size_t at = c; at < track.weights.size(); at += track.columns.size())
            peak = std::max(peak, track.weights[at]);
        info["columns"].push_back({{"name", track.columns[c]}, {"peak", peak}});
    }
    if (!track.sound) return info;
    info["sample_rate"] = track.sound->rate;
    info["words"] = Json::array();
    for (const SpokenWord& word : track.words)
        info["words"].push_back({{"name", word.text}, {"start", word.start}, {"end", word.end}});
    return info;
}

}  // namespace sinew
