#include "engine/formats/character_reader.hpp"
#include "engine/output/maps/map_jobs.hpp"
#include "engine/output/maps/map_sets.hpp"
#include "engine/output/maps/micro_baker.hpp"

namespace sinew {
namespace {

std::vector<int> framesToBake(const MicroJob& job, const std::map<int, std::vector<int>>& onDisk) {
    std::vector<int> frames;
    if (!job.frames)
        for (const auto& [frame, tiles] : onDisk) frames.push_back(frame);
    else
        for (int frame = job.frames->first; frame <= job.frames->last; ++frame) frames.push_back(frame);
    return frames;
}

}  // namespace

MapTally bakeMicro(const MicroJob& job, OutputSet& outputs, const ShareDone& progress, const Warn& warn) {
    const PathPattern pattern(job.tension);
    if (!pattern.hasFrame() && !pattern.hasTile()) requireFile(job.tension, std::numeric_limits<int>::max());
    const std::map<int, std::vector<int>> onDisk = pattern.tilesOnDisk();
    if (onDisk.empty())
        throw Error("{}: no file fits this pattern. Check the path, and the number of # marks.", job.tension.string());
    const std::vector<int> frames = framesToBake(job, onDisk);
    std::vector<int> tiles = onDisk.begin()->second;

    std::optional<UvLayout> layout;
    Fingerprint mesh;
    if (!job.rest.empty()) {
        const Character character = readCharacter(job.rest, warn);
        std::vector<MapSet> sets =
            mapSets(character, TensionMesh(character.surface), job.maps, [](const std::string&) {});
        if (sets.size() > 1)
            warn(job.rest.string() +
                 ": several materials share a UV tile, and the tension is taken as the largest one's. --map-mesh "
                 "chooses another.");
        layout = std::move(sets[0].layout);
        mesh.add(bytesOf(layout->shapeNumbers()));
        if (!pattern.hasTile()) tiles = {layout->tiles[0]};
    }
    const Strain none = Strain::Zero();
    const std::vector noStrains(layout ? layout->charts.size() : 0, CornerStrains{none, none, none});
    const SkinSource skin{layout ? layout->charts : std::span<const ChartedTriangle>(), noStrains, {}, job.texel};
    for (const int frame : frames)
        for (const int tile : tiles) requireFile(pattern.at(frame, tile), std::numeric_limits<int>::max());
    const Path first = pattern.at(frames[0], tiles[0]);

    MapFiles files(job.maps, outputs);
    MicroBaker baker(job.maps, MicroLook(job.settings, job.look), skin, tiles,
                     Eigen::Vector2i::Constant(std::min(openImageReader(first)->width, kLargestMap)), frames[0],
                     count(frames), files, warn);
    for (int done = 0; done < count(frames); ++done) {
        const auto skinOf = [&](int tile, Fingerprint& inputs) {
            SkinSource source = skin;
            source.tensionImage = pattern.at(frames[done], tile);
            inputs.add(mesh).addFile(source.tensionImage);
            return source;
        };
        const auto report = [&](double share) { progress((done + share) / count(frames)); };
        report(0);
        baker.write(frames[done], skinOf, report);
    }
    return {{frames.front(), frames.back()}, files.written, files.kept};
}

}  // namespace sinew
