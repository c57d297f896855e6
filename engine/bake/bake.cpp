#include "engine/bake/bake.hpp"

namespace sinew {

ShotStatistics bake(const std::shared_ptr<const Model>& model, const BakeRequest& request, OutputSet& outputs,
                    const Progress& progress, const Warn& warn) {
    const FrameRange frames = resolveFrames(*model, request.frames, warn);
    const CacheSampler sampler(*model, request.layers, frames);
    if (!request.caches.empty() && sampler.layout().meshes.empty())
        throw Error(
            "{}: has nothing in the chosen layers; only a humanoid gets muscles and bones by itself. Bake its skin.",
            model->body->character().source);
    std::vector<std::unique_ptr<CacheWriter>> caches;
    caches.reserve(request.caches.size());
    for (const Path& path : request.caches) caches.push_back(openCache(path, sampler.layout(), outputs));
    const MapBaker maps(*model, request.maps, frames, outputs, warn);

    ShotStatistics statistics =
        simulateShot(model, frames, request.measuresPenetration, progress,
                     [&](const Frame& before, const Frame& frame, const Frame& after) {
                         const std::vector<Strain> strains = model->body->shown.tension.pointStrains(frame.shown());
                         maps.write(frame.number, strains);
                         if (caches.empty()) return;
                         const std::vector<MeshSample> samples = sampler.sample(before, frame, after, strains);
                         for (const auto& cache : caches) cache->write(samples);
                     });
    for (const auto& cache : caches) cache->finish();
    return statistics;
}

}  // namespace sinew
