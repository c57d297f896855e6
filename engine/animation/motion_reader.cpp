#include "engine/animation/motion_reader.hpp"

#include <set>
#include "engine/animation/asset_motion.hpp"
#include "engine/animation/cache_motion.hpp"
#include "engine/animation/joint_tracks.hpp"
#include "engine/core/text.hpp"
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
    const Tetrapod& humanoid = target.figure.tetrapod;
    if (!humanoid.isBiped()) return Vec3::Zero();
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

std::optional<OwnClip> ownClip(const JointTracks& tracks, const MotionTarget& target) {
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
    std::optional<OwnClip> own = ownClip(tracks, target);
    MotionPointer motion = playClip(own ? std::move(own->clip) : tracks.asClip(), target);
    if (own && motion->manner != kRetargeted)
        return stretchedMotion(std::move(motion), target.figure.character, std::move(own->stretch));
    if (const int joint = tracks.mostScaledJoint(); joint >= 0)
        target.warn(fmt::format(
            "{}: scales joints, \"{}\" the most, and retargeting leaves scale out. To keep it, export the clip from "
            "the rig of {}, and give no joint map.",
            tracks.source, excerpt(tracks.rest[joint].name), target.figure.character.source));
    return motion;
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
        if (ownClip(tracks, target) || identifyHumanoid(tracks.rest).isComplete() ||
            target.figure.tetrapod.isOnAllFours)
            return playTracks(tracks, target);
    }
    int points = 0;
    for (const Mesh& mesh : figure.character.meshes) points += count(mesh.surfacePoints);
    throw Error(
        "{}: its {} points are not the {} of {}, and it has neither its joints nor its bones by name. Export the cache "
        "from this character. `sinew info` lists the meshes of each.",
        path.string(), cache ? cache->pointCount() : 0, points, figure.character.source);
}

/// A motion that starts at frame 0 or 1 has no numbers of its own to keep. `rate` is 0 if it is not known.
void warnOfTiming(const Path& path, double firstFrame, double rate, const Scene& scene, const Warn& warn) {
    const bool isFineCapture = extensionOf(path) == ".bvh" && rate > 2 * scene.fps;  // whose frames are no shot's
    if (rate > 0 && !isFineCapture && std::abs(rate / scene.fps - 1) > 1e-5)
        warn(
            fmt::format("{0}: has {1:.5g} frames a second, and plays at its own speed in a shot of {2:.5g}. Give --fps "
                        "{1:.5g} to keep its frames.",
                        path.string(), rate, scene.fps));
    if (const double first = std::round(firstFrame); first != 0 && first != 1 && first != scene.startFrame)
        warn(fmt::format("{0}: its frame {1:.0f} is frame {2} here. Give --start-frame {1:.0f} to keep its numbers.",
                         path.string(), first, scene.startFrame));
}

MotionPointer playTake(const std::shared_ptr<const Asset>& asset, const AssetTake& take, const MotionTarget& target,
                       const Actor& actor) {
    const Character& character = target.figure.character;
    const std::optional<Mat3> toYUp = target.upAxis == UpAxis::Automatic
                                          ? std::nullopt
                                          : std::optional(cacheAxes(character, target.upAxis, Vec3::Zero()));
    std::optional<ClipBinding> binding =
        actor.jointMap.empty() ? bindClip(*asset, take, character, toYUp) : std::nullopt;
    const std::optional<JointTracks> tracks = binding ? std::nullopt : tracksOf(*asset, take);
    if (!binding)
        binding = {
            {}, std::vector<NodeBinding>(character.skeleton.size()), std::vector<NodeBinding>(character.meshes.size())};
    const auto motion = tracks ? std::make_shared<AssetMotion>(asset, take, playTracks(*tracks, target))
                               : std::make_shared<AssetMotion>(asset, take, target.figure, *std::move(binding),
                                                               target.fps, target.clipOptions.hands);
    motion->addShapes(character, actor.shapes);
    if (!tracks && !motion->movesAnything())
        throw Error(
            "{}: \"{}\" keys none of the joints, meshes or shapes of {}. Export both from one rig. `sinew info` lists "
            "the names in each.",
            asset->source, take.name, character.source);
    return motion;
}

UnboundMotion readAssetMotion(const Path& path, const std::string& name, const Warn& warn) {
    const auto asset = std::make_shared<const Asset>(readAsset(path));
    const AssetTake* take = asset->findTake(name);
    if (take == nullptr) throw Error("{}: has no animation. Export it with its animation baked.", path.string());
    if (name.empty() && asset->takes.size() > 1)
        warn(fmt::format("{}: has {} animations; the longest, \"{}\", plays. --take chooses another.", path.string(),
                         asset->takes.size(), take->name));
    return [=](const Body& body, const Scene& scene) {
        MotionPointer motion = playTake(asset, *take, {body, scene, warn}, scene.actor());
        std::set notes(take->unused.begin(), take->unused.end());
        if (asset->meshes.empty()) notes.insert(asset->unused.begin(), asset->unused.end());
        if (asset->source == body.character().source)  // which has named its own
            for (const std::string& note : asset->unused) notes.erase(note);
        for (const std::string& note : notes) warn(fmt::format("{}: {}", path.string(), note));
        const double rate = asset->frameRate > 0 ? asset->frameRate : take->keyRate;
        warnOfTiming(path, take->start * (rate > 0 ? rate : scene.fps), take->end > take->start ? rate : 0, scene,
                     warn);
        return motion;
    };
}

UnboundMotion readBvhMotion(const Path& path, const Warn& warn) {
    return [clip = readBvh(path, warn), path, warn](const Body& body, const Scene& scene) mutable {
        // A capture is often made at a multiple of the shot's rate, and then has a sample on every frame.
        const double rate = usualFrameRate(1 / clip.frameTime);
        if (clip.frameCount > 1 && std::abs(std::remainder(rate, scene.fps)) > 1e-3)
            warnOfTiming(path, 1, rate, scene, warn);
        return playClip(std::move(clip), {body, scene, warn});
    };
}

UnboundMotion readCacheMotion(const Path& path, const Warn& warn) {
    std::shared_ptr<const CacheReader> cache;
    if (extensionOf(path) != ".abc" || !AlembicScene(path).meshes.empty()) cache = readCache(path);
    return [=](const Body& body, const Scene& scene) {
        MotionPointer motion = playCache(path, cache, {body, scene, warn});
        if (cache) {
            const EvenFrames frames(cache->frames);
            const double rate = cache->sampleCount() > 1 ? cache->fps.value_or(0) : 0;
            // Samples that were taken for sub-frames are whole frames if the shot says so.
            const double perFrame =
                cache->isRateGuessed && std::abs(rate / frames.step - scene.fps) < 1e-3 ? 1 / frames.step : 1;
            warnOfTiming(path, cache->frames[0] <= 1 ? frames.first : frames.first * perFrame, rate * perFrame, scene,
                         warn);
        } else if (const AlembicScene archive(path); archive.times().size() > 1) {
            warnOfTiming(path, EvenFrames(archive.frames()).first, archive.fps(), scene, warn);
        }
        return motion;
    };
}

}  // namespace

UnboundMotion readMotion(const Path& path, const Warn& warn, const std::string& take) {
    if (path.empty()) return [](const Body& body, const Scene&) { return bindPoseMotion(body.character().skeleton); };
    const bool isCache = isCacheFile(path) || extensionOf(path) == ".obj";
    if (!isCache && isCharacterFile(path)) return readAssetMotion(path, take, warn);
    if (!take.empty())
        throw Error("{}: is one animation, with no take named \"{}\". Leave out --take.", path.string(), excerpt(take));
    return isCache ? readCacheMotion(path, warn) : readBvhMotion(path, warn);
}

BvhClip readJointClip(const Path& path, const std::string& take) {
    if (extensionOf(path) == ".abc") {
        if (const JointTracks tracks = readTransforms(AlembicScene(path), path.string()); !tracks.rest.empty())
            return tracks.asClip();
    } else if (!isCacheFile(path) && !isCharacterFile(path)) {
        return readBvh(path, [](const std::string&) {});
    } else if (!isCacheFile(path)) {
        const Asset asset = readAsset(path);
        const AssetTake* played = asset.findTake(take);
        if (const auto tracks = played != nullptr ? tracksOf(asset, *played) : std::nullopt) return tracks->asClip();
    }
    throw Error("{}: has no animated joints to map. Open a BVH, or an FBX, glTF or Alembic file with a skeleton.",
                path.string());
}

}  // namespace sinew
