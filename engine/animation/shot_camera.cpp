#include "engine/animation/shot_camera.hpp"

#include "engine/core/text.hpp"
#include "engine/formats/cache/alembic_scene.hpp"
#include "engine/formats/character_reader.hpp"

namespace sinew {
namespace {

Rigid cameraPlacement(const Affine& world, const Quat& axes, const FileSpace& space) {
    const Mat3 turned = space.toYUp * world.linear() * axes;
    return {frameFrom(turned.col(0), turned.col(1)), space.fromFile(world.translation())};
}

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

void ShotCamera::readAlembic(const Path& path, const FileSpace& space, const Warn& warn) {
    const auto scene = std::make_shared<const AlembicScene>(path);
    requireCamera(path, count(scene->cameras));
    warnOfOtherCameras(path, count(scene->cameras), scene->nodes[scene->cameras[0].first].name, warn);
    start_ = scene->times().front();
    end_ = scene->times().back();
    sampleAt_ = [scene, space](double time) -> CameraSample {
        const auto& [node, core] = scene->cameras[0];
        const Vec3 lens = scene->lensOf(core, time);
        return {cameraPlacement(scene->worldTransforms(time)[node], Quat::Identity(), space), lens[1] / 2 / lens[0],
                lens[1] / lens[2]};
    };
}

void ShotCamera::readScene(const Path& path, const Warn& warn) {
    const auto asset = std::make_shared<const Asset>(readAsset(path));
    requireCamera(path, count(asset->cameras));
    const auto movesIn = [&](const AssetCamera& camera, const AssetTake& take) {
        int node = camera.node;
        while (node >= 0 && std::ranges::count(take.keyedNodes, node) == 0) node = asset->nodes[node].parent;
        return node >= 0 || std::ranges::count(take.keyedChannels, camera.channel) > 0;
    };
    const auto keyed = std::ranges::find_if(asset->cameras, [&](const AssetCamera& own) {
        return std::ranges::any_of(asset->takes, [&](const AssetTake& take) { return movesIn(own, take); });
    });
    const AssetCamera camera = keyed == asset->cameras.end() ? asset->cameras[0] : *keyed;
    warnOfOtherCameras(path, count(asset->cameras), asset->nodes[camera.node].name, warn);
    // A file may key the camera, its parent and its lens in takes of their own. The longest has the last word.
    std::vector<const AssetTake*> takes;
    for (const AssetTake& take : asset->takes)
        if (movesIn(camera, take)) takes.push_back(&take);
    std::ranges::stable_sort(takes, {}, [](const AssetTake* take) { return take->end - take->start; });
    if (!takes.empty()) std::tie(start_, end_) = std::pair(takes.back()->start, takes.back()->end);
    sampleAt_ = [asset, camera, takes](double time) -> CameraSample {
        AssetPose pose = asset->savedPose();
        for (const AssetTake* take : takes) take->evaluate(time, pose);
        const double lens = pose.weights[camera.channel];
        return {cameraPlacement(asset->worldTransforms(pose.nodes)[camera.node], camera.axes, asset->space),
                camera.filmWidth > 0 ? camera.filmWidth / 200 / lens : camera.aspect * std::tan(lens / 2),
                camera.aspect};
    };
}

ShotCamera::ShotCamera(const Path& path, const FileSpace& usual, const Warn& warn) {
    if (extensionOf(path) == ".abc")
        readAlembic(path, usual, warn);
    else
        readScene(path, warn);
    const CameraSample first = sampleAt_(start_);
    if (!(first.halfWidth > 1e-4 && first.halfWidth < 100 && first.aspect > 0.05 && first.aspect < 20))
        throw Error("{}: its camera has no usable lens. Check its focal length and its film's size.", path.string());
}

CameraSample ShotCamera::at(double frame, int startFrame, double fps) const {
    const bool isOnShotFrames = startFrame > 1 && startFrame + 0.5 > start_ * fps && startFrame < end_ * fps &&
                                (start_ * fps > 1.5 || startFrame > end_ * fps / 2);
    CameraSample sample =
        sampleAt_(std::clamp(isOnShotFrames ? frame / fps : start_ + (frame - startFrame) / fps, start_, end_));
    sample.halfWidth = sample.halfWidth > 1e-4 ? std::min(sample.halfWidth, 100.0) : 1e-4;
    return sample;
}

}  // namespace sinew
