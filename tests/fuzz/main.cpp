/// libFuzzer's targets for Sinew's own parsers; SINEW_FUZZ names one. An Error is the right answer to bad input.
#include <unistd.h>

#include <map>

#include "engine/formats/alembic_character.hpp"
#include "engine/formats/asset_character.hpp"
#include "engine/formats/bvh.hpp"
#include "engine/formats/cache/alembic_scene.hpp"
#include "engine/formats/cache/cache_reader.hpp"
#include "engine/formats/face_tracks/face_track.hpp"
#include "engine/formats/fbx/fbx_reader.hpp"
#include "engine/formats/gltf/gltf_reader.hpp"
#include "engine/scene/scene_file.hpp"

namespace sinew {
namespace {

void ignore(const std::string& /*warning*/) {}

template <class Action>
void allowingErrors(const Action& action) {
    try {
        action();
    } catch (const Error&) {
    }
}

Path asFile(std::string_view bytes, const char* extension) {
    Path path = std::filesystem::temp_directory_path() / fmt::format("{}{}", getpid(), extension);
    std::ofstream(path, std::ios::binary) << bytes;
    return path;
}

void readEnds(const Path& path) {
    const std::unique_ptr<CacheReader> cache = readCache(path);
    for (const int sample : {0, cache->sampleNearest(2.5), cache->sampleCount() - 1}) (void)cache->points(sample);
}

void fuzzBvh(std::string_view text) {
    const BvhClip clip = parseBvh(text, "clip.bvh", ignore);
    (void)clip.zeroPose();
    for (const Rigid& joint : clip.pose(clip.frameCount - 1))
        if (!joint.translation.allFinite()) std::abort();
}

void fuzzAlembic(std::string_view bytes) {
    const Path path = asFile(bytes, ".abc");
    allowingErrors([&] { readEnds(path); });
    readAlembicCharacter(path, ignore).triangulate();
}

void useAsset(const Asset& asset) {
    for (const AssetTake& take : asset.takes)
        for (const double share : {0.0, 0.3, 1.0})
            allowingErrors(
                [&] { (void)asset.worldTransforms(asset.poseAt(take, mix(take.start, take.end, share)).nodes); });
    Character character = characterOf(asset, ignore);
    character.triangulate();
    std::vector<Vec3f> moves(character.surface.points.size(), Vec3f::Zero());
    for (const Shape& shape : character.shapes) shape.set(0.7F, moves);
}

/// An empty folder, so that the files which a glTF names are missing.
Path emptyFolder() { return std::filesystem::temp_directory_path() / "none"; }

void fuzzFbx(std::string_view bytes) { useAsset(readFbx(bytes, "a.fbx")); }
void fuzzGltf(std::string_view bytes) { useAsset(readGltf(bytes, emptyFolder() / "a.glb")); }

void fuzzPointCaches(std::string_view bytes) {
    for (const char* extension : {".pc2", ".mdd", ".obj"}) allowingErrors([&] { readEnds(asFile(bytes, extension)); });
}

void fuzzFaceTrack(std::string_view text) {
    const FaceTrack track = parseFaceTrack(text, "track", std::nullopt);
    if (!std::isfinite(track.duration)) std::abort();
    if (!track.times.empty()) (void)track.weightsAt(track.duration / 3);
}

void fuzzScene(std::string_view text) {
    const Scene scene = parseScene(text, "scene.json");
    (void)scene.actor().settings();
    (void)sceneText(scene, "scene.json");
    (void)scene.actor().muscleSettings(std::vector<std::string>{"biceps_l", "biceps_r"});
}

}  // namespace
}  // namespace sinew

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace sinew;
    static const auto kTarget = std::map<std::string, void (*)(std::string_view)>{
        {"bvh", fuzzBvh},       {"alembic", fuzzAlembic},    {"fbx", fuzzFbx},
        {"gltf", fuzzGltf},     {"points", fuzzPointCaches}, {"scene", fuzzScene},
        {"face", fuzzFaceTrack}}.at(std::getenv("SINEW_FUZZ"));
    allowingErrors([&] { kTarget({reinterpret_cast<const char*>(data), size}); });
    return 0;
}
