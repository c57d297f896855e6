#include "engine/animation/motion_reader.hpp"

#include "engine/animation/cache_motion.hpp"
#include "engine/animation/joint_tracks.hpp"
#include "engine/formats/cache/alembic_scene.hpp"
#include "engine/formats/character_reader.hpp"

namespace sinew {
namespace {

using MotionPointer = std::shared_ptr<const Motion>;

struct MotionTarget {
    MotionTarget(const Body& body, const Scene& scene, Warn warnings)
        : figure(body.figure),
          bones(body.anatomy.bones),
          upAxis(scene.actor().settings().upAxis),
          fps(scene.fps),
          clipOptions{upAxis, scene.actor().settings().hands, scene.actor().jointMap},
          warn(std::move(warnings)) {}

    const Figure& figure;
    std::span<const Bone> bones;
    UpAxis upAxis;
    double fps;
    ClipOptions clipOptions;
    Warn warn;
};

MotionPointer playClip(BvhClip clip, const MotionTarget& target) {
    return motionFromClip(std::move(clip), target.figure, target.clipOptions, target.warn);
}

/// From the hips to the chest, on average; nothing unless the tracks are a humanoid's.
Vec3 standingDirection(const JointTracks& tracks, const MotionTarget& target) {
    const Humanoid& humanoid = target.figure.humanoid;
    if (!humanoid.isComplete()) return Vec3::Zero();
    const auto trackOf = [&](int joint) {
        const std::string name = plainJointName(target.figure.character.skeleton[joint].name);
        return std::ranges::find_if(tracks.rest, [&](const Joint& own) { return plainJointName(own.name) == name; }) -
               tracks.rest.begin();
    };
    const auto hips = trackOf(humanoid.hips);
    const auto chest = trackOf(humanoid.chest);
    Vec3 mean = Vec3::Zero();
    if (std::max(hips, chest) == count(tracks.rest)) return mean;
    for (const std::vector<Rigid>& key : tracks.keys)
        mean += (key[chest].translation - key[hips].translation).normalized() / count(tracks.keys);
    return mean;
}

std::optional<BvhClip> ownClip(const JointTracks& tracks, const MotionTarget& target) {
    const Character& character = target.figure.character;
    if (!tracks.space || target.upAxis != UpAxis::Automatic)
        return tracks.asClipOf(character, cacheAxes(character, target.upAxis, standingDirection(tracks, target)));
    // A humanoid that lies down in its declared axes was stood upright, and so is its animation.
    Skeleton declared = tracks.rest;
    for (Joint& joint : declared) joint.bind.translation = tracks.space->toYUp * joint.position();
    return tracks.asClipOf(character,
                           (tracks.restIsBind ? uprightRotation(declared) : Mat3::Identity()) * tracks.space->toYUp);
}

MotionPointer playTracks(const JointTracks& tracks, const MotionTarget& target) {
    std::optional<BvhClip> own = ownClip(tracks, target);
    return playClip(own ? *std::move(own) : tracks.asClip(), target);
}

/// The skin says the most, so it is tried first, then the bones, then named transforms.
MotionPointer playCache(const Path& path, const std::shared_ptr<const CacheReader>& cache, const MotionTarget& target) {
    const Figure& figure = target.figure;
    if (auto skin = cache ? matchSkin(*cache, figure.character) : std::nullopt)
        return motionFromCache(cache, *std::move(skin), figure, target.upAxis, target.fps);
    if (auto bones = cache ? matchBones(*cache, figure, target.bones) : std::nullopt)
        return motionFromCache(cache, *std::move(bones), figure, target.upAxis, target.fps);
    if (extensionOf(path) == ".abc") {
        const JointTracks tracks = readTransforms(AlembicScene(path), path.string());
        if (ownClip(tracks, target) || identifyHumanoid(tracks.rest).isComplete()) return playTracks(tracks, target);
    }
    int points = 0;
    for (const Mesh& mesh : figure.character.meshes) points += count(mesh.surfacePoints);
    throw Error(
        "{}: its {} points are not the {} of {}, and it has neither its joints nor its bones by name. Export the cache "
        "from this character. `sinew info` lists the meshes of each.",
        path.string(), cache ? cache->pointCount() : 0, points, figure.character.source);
}

UnboundMotion readCacheMotion(const Path& path, const Warn& warn) {
    std::shared_ptr<const CacheReader> cache;
    if (extensionOf(path) != ".abc" || !AlembicScene(path).meshes.empty()) cache = readCache(path);
    return [=](const Body& body, const Scene& scene) {
        MotionPointer motion = playCache(path, cache, {body, scene, warn});
        if (const double first = cache ? EvenFrames(cache->frames).first : 1; first > 1 && scene.startFrame == 1)
            warn(fmt::format("{0}: its frame {1} is frame 1 here. Give --start-frame {1} to keep its numbers.",
                             path.string(), first));
        return motion;
    };
}

}  // namespace

UnboundMotion readMotion(const Path& path, const Warn& warn) {
    if (path.empty()) return [](const Body& body, const Scene&) { return bindPoseMotion(body.character().skeleton); };
    if (isCacheFile(path) || extensionOf(path) == ".obj") return readCacheMotion(path, warn);
    if (!isCharacterFile(path))
        return [clip = readBvh(path, warn), warn](const Body& body, const Scene& scene) mutable {
            return playClip(std::move(clip), {body, scene, warn});
        };
    std::optional<JointTracks> tracks = readAnimation(path, warn);
    if (!tracks) throw Error("{}: has no animation of joints. Export it with its animation baked.", path.string());
    return [tracks = *std::move(tracks), warn](const Body& body, const Scene& scene) {
        return playTracks(tracks, {body, scene, warn});
    };
}

}  // namespace sinew
