#include "engine/output/bake/bake.hpp"

#include "engine/core/text.hpp"
#include "engine/formats/cache/cache_reader.hpp"
#include "engine/output/bake/activation_table.hpp"
#include "engine/output/bake/face_curve_table.hpp"
#include "engine/output/maps/cache_scale.hpp"
#include "engine/rigging/garments/wardrobe.hpp"

namespace sinew {
namespace {

/// With their lengths [m].
constexpr std::array<std::pair<std::string_view, double>, 6> kExportUnits{
    {{"m", 1}, {"dm", 0.1}, {"cm", 0.01}, {"mm", 0.001}, {"in", 0.0254}, {"ft", 0.3048}}};

FileSpace exportSpace(const Model& model, const BakeRequest& request) {
    FileSpace space = model.body->character().space;
    for (const auto& [name, metres] : kExportUnits)
        if (name == request.units) space.metresPerUnit = metres;
    space.metresPerUnit /= model.motion->scale;
    if (!request.upAxis.empty()) space.toYUp = rotationToYUp(request.upAxis == "z" ? Vec3::UnitZ() : Vec3::UnitY());
    return space;
}

/// The caches of one bake.
class CacheBaker {
public:
    CacheBaker(const Model& model, const BakeRequest& request, FrameRange frames, OutputSet& outputs)
        : model_(model),
          frames_(frames),
          sampler_(model, request.layers, frames, request.subframes, exportSpace(model, request)),
          skinLayout_{{{"", {}, model.surface->character.surface.points, {}}},
                      frames.first,
                      frames.size(),
                      model.scene.fps,
                      1,
                      {}} {
        if (!request.caches.empty() && sampler_.layout().meshes.empty())
            throw Error(
                "{}: has nothing in the chosen layers; only a humanoid or a quadruped gets muscles and bones by "
                "itself. Bake its "
                "skin.",
                model.body->character().source);
        for (const Path& path : request.caches) {
            if (extensionOf(path) == ".glb") {
                if (request.layers != Layers())
                    throw Error("{}: holds the skin alone. Bake muscles and bones to another cache.", path.string());
                glbs_.emplace_back(model, request.morphs, frames, path, outputs);
                continue;
            }
            const CacheLayout& layout = holdsCurves(path) ? sampler_.layout() : sampler_.meshLayout();
            caches_.emplace_back(openCache(path, layout, outputs), layout.meshes.size());
        }
        if (!request.activations.empty()) activations_.emplace(request.activations, model.body->muscleNames, outputs);
        if (!request.faceCurves.empty()) faceCurves_.emplace(request.faceCurves, model, outputs);
        if (request.savedSkin.empty()) return;
        if (extensionOf(request.savedSkin) != ".pc2")
            throw Error("{}: a saved skin's name ends in .pc2.", request.savedSkin.string());
        skin_ = openCache(request.savedSkin, skinLayout_, outputs);
    }

    /// `steps` lead from `frame` to the next frame, which is the last of them; there are none before a cut.
    void write(const Frame& before, const Frame& frame, const Frame& after, std::span<const Frame> steps) {
        if (skin_) skin_->write(std::vector<MeshSample>{{frame.shown(), {}, {}, {}}});
        if (activations_) activations_->write(frame);
        if (faceCurves_) faceCurves_->write(frame.number);
        for (MorphBaker& glb : glbs_) glb.add(frame);
        if (caches_.empty()) return;
        const std::vector<MeshSample> whole =
            sampler_.sample(before, frame, after, model_.timeOf(frame.number), 1 / model_.scene.fps);
        const int subframes = frame.number < frames_.last ? sampler_.layout().samplesPerFrame : 1;
        for (int k = 0; k < subframes; ++k) {
            const bool isWhole = k == 0 || steps.empty();
            const std::vector<MeshSample> part =
                isWhole ? std::vector<MeshSample>() : subframe(frame, steps, k, subframes);
            for (const auto& [cache, meshes] : caches_) cache->write(std::span(isWhole ? whole : part).first(meshes));
        }
    }

    void finish(ShotStatistics& statistics) {
        for (MorphBaker& glb : glbs_) statistics.morphs.push_back(glb.finish());
        for (const auto& [cache, meshes] : caches_) cache->finish();
        if (skin_) skin_->finish();
        if (activations_) activations_->finish();
        if (faceCurves_) faceCurves_->finish();
    }

private:
    /// A solver's step where one falls there, and else straight between two.
    [[nodiscard]] std::vector<MeshSample> subframe(const Frame& frame, std::span<const Frame> steps, int k,
                                                   int subframes) {
        const auto stepAt = [&](int i) -> const Frame& {
            return i <= 0 ? frame : steps[std::min(i, count(steps)) - 1];
        };
        const auto sampleAt = [&](int i) {
            return sampler_.sample(stepAt(i - 1), stepAt(i), stepAt(i + 1),
                                   model_.timeOf(frame.number) + i * model_.stepTime(), model_.stepTime());
        };
        const int step = k * count(steps) / subframes;
        const int beyond = k * count(steps) % subframes;
        return beyond == 0 ? sampleAt(step)
                           : mixSamples(sampleAt(step), sampleAt(step + 1),
                                        static_cast<float>(beyond) / static_cast<float>(subframes));
    }

    const Model& model_;
    FrameRange frames_;
    CacheSampler sampler_;
    CacheLayout skinLayout_;
    std::vector<std::pair<std::unique_ptr<CacheWriter>, std::size_t>> caches_;  ///< with how many meshes each takes
    std::vector<MorphBaker> glbs_;
    std::unique_ptr<CacheWriter> skin_;
    std::optional<ActivationTable> activations_;
    std::optional<FaceCurveTable> faceCurves_;
};

/// Reports the share of one frame's maps as a part of the frames from `range.first` on.
ShareDone mapProgress(const Progress& progress, FrameRange range, int frame) {
    return [=](double share) {
        constexpr int kSteps = 100;
        if (!progress(static_cast<int>(kSteps * (frame - range.first + share)), kSteps * range.size()))
            throw MapsStopped();
    };
}

FrameRange bakeSavedSkin(const Model& model, const BakeRequest& request, OutputSet& outputs, const Progress& progress,
                         const Warn& warn) {
    if (!request.caches.empty() || !request.savedSkin.empty() || !request.activations.empty() ||
        !request.faceCurves.empty() || request.maps.isEmpty())
        throw Error("{}: a saved skin gives maps and nothing else. Ask for maps, and for no cache.",
                    request.skinSource.string());
    if (!request.maps.detail.empty())
        throw Error("{}: a saved skin does not hold the relief. Give --detail-maps to the bake that simulates.",
                    request.skinSource.string());
    const std::unique_ptr<CacheReader> skin = readCache(request.skinSource);
    const FrameRange saved{static_cast<int>(skin->frames[0]), static_cast<int>(skin->frames.back())};
    const FrameRange frames = request.frames.value_or(saved);
    if (skin->pointCount() != count(model.surface->character.surface.points) ||
        scaleAgainstRest(model.surface->tension, skin->points(0)) != 1)
        throw Error(
            "{}: was not written by --save-skin from this character. Save it again from this scene, or give an "
            "ordinary cache to `sinew tension`.",
            skin->source);
    if (frames.first < saved.first || frames.last > saved.last)
        throw Error("{}: has only frames {}-{}. Change --frames.", skin->source, saved.first, saved.last);
    MapBaker maps(model, request.maps, frames, outputs, warn);
    Frame frame;
    for (frame.number = frames.first; frame.number <= frames.last; ++frame.number) {
        frame.refined = skin->points(skin->sampleNearest(frame.number));
        maps.write(frame, mapProgress(progress, frames, frame.number));
    }
    return frames;
}

/// What was simulated, and is not in the caches as it was asked for.
void warnOfLosses(const Model& model, const BakeRequest& request, const ShotStatistics& statistics, const Warn& warn) {
    constexpr double kRounding = 1.01;
    for (const MorphFit& fit : statistics.morphs)
        if (request.morphs.isWanted &&
            (fit.rms > kRounding * request.morphs.rms || fit.worst > kRounding * request.morphs.worst))
            warn(
                fmt::format("{}: {} morph targets do not reach {:.3g} mm RMS and {:.3g} mm at worst. Bake fewer "
                            "--frames to a file, "
                            "or give a larger --morph-error.",
                            fit.file.string(), fit.targets, 1e3 * request.morphs.rms, 1e3 * request.morphs.worst));
    if (!request.morphs.isWanted && !statistics.morphs.empty() &&
        !model.motion->stretches(model.motion->takeAt(0), 0).empty())
        warn(fmt::format(
            "{}: lacks the scale that {} gives its joints, which morph targets carry. Leave out --no-morphs.",
            statistics.morphs[0].file.string(), model.scene.actor().motion.string()));
    if (request.layers.skin && !model.body->wardrobe->groom.parts.empty() && !request.caches.empty() &&
        std::ranges::none_of(request.caches, holdsCurves))
        warn(fmt::format("{}: cannot hold the groom's curves. Bake an .abc or a .usda for them.",
                         request.caches[0].string()));
}

ShotStatistics bakeActor(const std::shared_ptr<const Model>& model, const BakeRequest& request, OutputSet& outputs,
                         const Progress& progress, const Warn& warn, const FrameObserver& observe) {
    if (!request.skinSource.empty()) {
        ShotStatistics statistics;
        statistics.frames = bakeSavedSkin(*model, request, outputs, progress, warn);
        return statistics;
    }
    const FrameRange frames = resolveFrames(*model, request.frames, warn, request.handles);
    CacheBaker caches(*model, request, frames, outputs);
    MapBaker maps(*model, request.maps, frames, outputs, warn);
    const Progress keepingMaps = [&](int done, int total) {
        return progress(done, total) ? true : throw MapsStopped();
    };
    const FrameRange simulated{std::min(frames.first, model->shot().first), frames.last};
    std::vector<Frame> steps;
    ShotStatistics statistics = simulateShot(
        model, frames, request.measuresPenetration, request.maps.isEmpty() ? progress : keepingMaps,
        [&](const Frame& before, const Frame& frame, const Frame& after) {
            maps.write(frame, mapProgress(progress, simulated, frame.number));
            caches.write(before, frame, after, steps);
            if (observe) observe(frame);
        },
        request.subframes > 1 ? &steps : nullptr);
    caches.finish(statistics);
    warnOfLosses(*model, request, statistics, warn);
    return statistics;
}

std::vector<std::shared_ptr<const Model>> bakedActors(const std::shared_ptr<const Model>& model,
                                                      const BakeRequest& request) {
    return request.isOfAllActors ? castOf(model) : std::vector{model};
}

/// With the actor's name in its files' names.
BakeRequest requestFor(const Model& actor, BakeRequest request) {
    MapRequest& maps = request.maps;
    std::vector paths{&request.savedSkin, &request.activations, &request.faceCurves, &request.skinSource, &maps.tension,
                      &maps.micro,        &maps.normal,         &maps.roughness,     &maps.detail};
    for (Path& cache : request.caches) paths.push_back(&cache);
    for (Path* path : paths) {
        std::string name = path->string();
        if (request.isOfAllActors && actor.scene.actors.size() > 1 && !name.empty() &&
            name.find(kActorMark) == std::string::npos)
            throw Error(
                "{}: the scene has {} actors: {}. Put {} in this name to write each, or choose one with --actor.", name,
                actor.scene.actors.size(), joined(actor.scene.actorLabels(), ", "), kActorMark);
        for (std::size_t at = 0; (at = name.find(kActorMark)) != std::string::npos;)
            name.replace(at, kActorMark.size(), safeName(actor.scene.actor().label()));
        *path = name;
    }
    return request;
}

}  // namespace

std::vector<std::string> exportUnitNames() {
    std::vector<std::string> names;
    names.reserve(kExportUnits.size());
    for (const auto& unit : kExportUnits) names.emplace_back(unit.first);
    return names;
}

ShotStatistics bake(const std::shared_ptr<const Model>& model, const BakeRequest& request, OutputSet& outputs,
                    const Progress& progress, const Warn& warn, const FrameObserver& observe) {
    const std::vector<std::shared_ptr<const Model>> actors = bakedActors(model, request);
    if (actors.size() > 1 && request.skinSource.empty()) checkBake(model, request, [](const std::string&) {});
    ShotStatistics statistics;
    std::vector<MorphFit> morphs;
    for (int a = 0; a < count(actors); ++a) {
        const Progress own = [&](int done, int total) { return progress(a * total + done, count(actors) * total); };
        const ShotStatistics made = bakeActor(actors[a], requestFor(*actors[a], request), outputs, own, warn,
                                              actors[a] == model ? observe : FrameObserver());
        std::ranges::copy(made.morphs, std::back_inserter(morphs));
        if (actors[a] == model) statistics = made;
    }
    statistics.morphs = morphs;
    return statistics;
}

void checkBake(const std::shared_ptr<const Model>& model, const BakeRequest& request, const Warn& warn) {
    OutputSet outputs;
    for (const std::shared_ptr<const Model>& actor : bakedActors(model, request)) {
        const BakeRequest own = requestFor(*actor, request);
        const FrameRange frames = resolveFrames(*actor, own.frames, warn, own.handles);
        const CacheBaker caches(*actor, own, frames, outputs);
        const MapBaker maps(*actor, own.maps, frames, outputs, warn);
    }
}

}  // namespace sinew
