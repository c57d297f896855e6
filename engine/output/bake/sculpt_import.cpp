#include "engine/output/bake/sculpt_import.hpp"

#include "engine/core/text.hpp"
#include "engine/formats/cache/cache_reader.hpp"
#include "engine/output/bake/shot_runner.hpp"
#include "engine/runtime/fixes.hpp"

namespace sinew {
namespace {

/// By mesh: where its points start in the sculpt, or -1. Parts go by their names, or else by their sizes.
std::vector<int> sculptStarts(const CacheReader& sculpt, std::span<const Mesh> meshes) {
    std::vector<int> starts;
    int total = 0;
    for (const Mesh& mesh : meshes) {
        int start = -1;
        for (const CachePart& part : sculpt.parts)
            if (part.pointCount == count(mesh.surfacePoints) && std::ranges::count(starts, part.firstPoint) == 0 &&
                (start < 0 || part.name == safeName(mesh.name)))
                start = part.firstPoint;
        starts.push_back(start);
        total += count(mesh.surfacePoints);
    }
    if (sculpt.parts.size() == 1 && sculpt.pointCount() == total)
        for (int m = 0, start = 0; m < count(meshes); start += count(meshes[m++].surfacePoints)) starts[m] = start;
    if (std::ranges::max(starts) < 0)
        throw Error(
            "{}: has {} points, and none of the character's meshes. Sculpt on an exported frame, and keep its points "
            "and their order.",
            sculpt.source, sculpt.pointCount());
    return starts;
}

}  // namespace

Curve keysAround(int frame, double fps) {
    const double ease = std::ceil(fps / 5);
    return Curve({{frame - ease, 0}, {frame, 1}, {frame + ease, 0}});
}

Fix fixFromSculpt(const std::shared_ptr<const Model>& model, const Path& path, int number) {
    constexpr double kFarthestMedian = 0.002;  // [adult m]; most of a body is not touched by a fix
    const FrameRange shot = model->shot();
    if (number < shot.first || number > shot.last)
        throw Error("{}: frame {} is not in the shot. Give {} to {}.", path.string(), number, shot.first, shot.last);
    const std::unique_ptr<CacheReader> sculpt = readCache(path);
    const std::vector<Mesh>& meshes = model->surface->character.meshes;
    const std::vector<int> starts = sculptStarts(*sculpt, meshes);
    const std::vector<Vec3f> points = sculpt->points(sculpt->sampleNearest(number));

    ShotRunner runner(model);
    const Frame frame = runner.at(number);
    // The turns are those of the frame without its other fixes, as they will be when it is applied.
    Model bare = *model;
    bare.fixes.clear();
    const std::vector<Quatf> turns = surfaceTurns(
        *model->surface,
        model->fixes.empty() ? frame.shown() : ShotRunner(std::make_shared<const Model>(bare)).at(number).shown());
    std::vector<Vec3f> moves(turns.size(), Vec3f::Zero());
    std::vector<float> lengths;
    for (int m = 0; m < count(meshes); ++m) {
        for (int i = 0; starts[m] >= 0 && i < count(meshes[m].surfacePoints); ++i) {
            const int p = meshes[m].surfacePoints[i];
            const Vec3 wanted =
                model->body->character().space.fromFile(points[starts[m] + i].cast<double>()) / model->motion->scale;
            moves[p] = turns[p].conjugate() * ((wanted - frame.origin).cast<float>() - frame.shown()[p]);
            lengths.push_back(moves[p].norm());
        }
    }
    std::ranges::sort(lengths);
    if (const double median = lengths[lengths.size() / 2]; median > kFarthestMedian * model->body->figure.size)
        throw Error(
            "{}: lies about {:.0f} mm from frame {} all over. Give the frame that it was sculpted on, in the "
            "character's units and axes.",
            path.string(), 1e3 * median, number);
    Fix fix{path.stem().string(), keysAround(number, model->scene.fps)};
    fix.moves = storedMoves(*model, moves);
    return fix;
}

}  // namespace sinew
