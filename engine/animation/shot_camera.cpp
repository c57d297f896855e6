#include "engine/animation/shot_camera.hpp"

#include <set>
#include "engine/core/text.hpp"
#include "engine/formats/cache/alembic_scene.hpp"
#include "engine/formats/character_reader.hpp"

namespace sinew {
namespace {

void requireCamera(const Path& path, int cameras) {
    if (cameras == 0)
        throw Error("{}: has no perspective camera. Export the shot's camera as FBX, glTF or Alembic.", path.string());
}

void warnOfOtherCameras(const Path& path, int cameras, const std::string& used, const Warn& warn) {
    if (cameras > 1)
        warn(fmt::format("{}: has {} cameras, and \"{}\" is used. For another, export that one alone.", path.string(),
                         cameras, excerpt(used)));
}

}  // namespace

void ShotCamera::readAlembic(const Path& path, const Warn& warn) {
    const auto scene = std::make_shared<const AlembicScene>(path);
    requireCamera(path, count(scene->cameras));
    warnOfOtherCameras(path, count(scene->cameras), scene->nodes[scene->cameras[0].node].name, warn);
    if (scene->isFromBlender()) space_ = {};
    start_ = scene->times().front();
    end_ = scene->times().back();
    sampleAt_ = [scene](double time) { return scene->sampleOf(scene->cameras[0], time); };
}

void ShotCamera::readScene(const Path& path, const Warn& warn) {
    const auto asset = std::make_shared<const Asset>(readAsset(path));
    requireCamera(path, count(asset->cameras));
    space_ = asset->space;
    const auto movesIn = [&](const AssetCamera& camera, const AssetTake& take) {
        const auto moves = [&](int node) {
            while (node >= 0 && std::ranges::count(take.keyedNodes, node) == 0) node = asset->nodes[node].parent;
            return node >= 0;
        };
        return std::ranges::any_of(camera.nodes, moves) ||
               std::ranges::find_first_of(camera.channels, take.keyedChannels) != camera.channels.end();
    };
    const auto keyed = std::ranges::find_if(asset->cameras, [&](const AssetCamera& own) {
        return std::ranges::any_of(asset->takes, [&](const AssetTake& take) { return movesIn(own, take); });
    });
    const AssetCamera camera = keyed == asset->cameras.end() ? asset->cameras[0] : *keyed;
    warnOfOtherCameras(path, count(asset->cameras), asset->nodes[camera.nodes[0]].name, warn);
    // A file may key the camera, its parent and its lens in takes of their own. The longest has the last word.
    std::vector<const AssetTake*> takes;
    for (const AssetTake& take : asset->takes)
        if (movesIn(camera, take)) takes.push_back(&take);
    std::ranges::stable_sort(takes, {}, [](const AssetTake* take) { return take->end - take->start; });
    if (!takes.empty()) std::tie(start_, end_) = std::pair(takes.back()->start, takes.back()->end);
    std::set notes(camera.unused.begin(), camera.unused.end());
    for (const AssetTake* take : takes) notes.insert(take->unused.begin(), take->unused.end());
    for (const std::string& note : notes) warn(fmt::format("{}: {}", path.string(), note));
    sampleAt_ = [asset, camera, takes](double time) {
        AssetPose pose = asset->savedPose();
        for (const AssetTake* take : takes) take->evaluate(time, pose);
        return camera.sample(asset->worldTransforms(pose.nodes), pose.weights);
    };
}

ShotCamera::ShotCamera(const Path& path, const FileSpace& usual, const Warn& warn) : space_(usual) {
    if (extensionOf(path) == ".abc")
        readAlembic(path, warn);
    else
        readScene(path, warn);
    const CameraSample first = sampleAt_(start_);
    if (!(first.halfWidth > 1e-4 && first.halfWidth < 100 && first.aspect > 0.05 && first.aspect < 20 &&
          first.shift.norm() < 100))
        throw Error("{}: its camera has no usable lens. Check its focal length, and its film's size and offset.",
                    path.string());
}

CameraSample ShotCamera::at(double frame, int startFrame, double fps) const {
    const bool isOnShotFrames = startFrame > 1 && startFrame + 0.5 > start_ * fps && startFrame < end_ * fps &&
                                (start_ * fps > 1.5 || startFrame > end_ * fps / 2);
    CameraSample sample =
        sampleAt_(std::clamp(isOnShotFrames ? frame / fps : start_ + (frame - startFrame) / fps, start_, end_));
    sample.halfWidth = sample.halfWidth > 1e-4 ? std::min(sample.halfWidth, 100.0) : 1e-4;
    if (!(sample.shift.norm() < 100)) sample.shift.setZero();
    sample.placement = {Quat(space_.toYUp) * sample.placement.rotation, space_.fromFile(sample.placement.translation)};
    return sample;
}

}  // namespace sinew
