#include "engine/output/bake/shot.hpp"

#include <utility>

#include "engine/output/bake/shot_runner.hpp"
#include "engine/scene/scene_file.hpp"

namespace sinew {

void protectInputs(const Model& model, OutputSet& outputs, const Path& replacedRig) {
    protectInputs(model.scene, outputs, replacedRig);
    for (const std::shared_ptr<const Model>& other : model.others) protectInputs(*other, outputs, replacedRig);
    for (const Character* character : {&model.body->character(), &model.surface->character})
        for (const Material& material : character->materials)
            for (const Texture& texture : material.textures) outputs.protect(texture.file);
}

FrameRange resolveFrames(const Model& model, const std::optional<FrameRange>& wanted, const Warn& warn, int handles) {
    const FrameRange shot = model.shot();
    const FrameRange cut = wanted.value_or(shot);
    if (cut.first < shot.first)
        throw Error("frame {} is before the shot, which starts at frame {}. Change --frames or --start-frame.",
                    cut.first, shot.first);
    const FrameRange frames{cut.first - handles, cut.last + handles};
    if (frames.first < shot.first && !model.scene.actor().motion.empty())
        warn(fmt::format("{}: starts at frame {}; the handle before it holds that frame.",
                         model.scene.actor().motion.string(), shot.first));
    if (frames.last > shot.last && !model.scene.actor().motion.empty())
        warn(fmt::format("{}: ends at frame {}; later frames hold its last pose.", model.scene.actor().motion.string(),
                         shot.last));
    return frames;
}

ShotStatistics simulateShot(const std::shared_ptr<const Model>& model, FrameRange frames, bool measuresPenetration,
                            const Progress& progress, const FrameVisitor& visit, std::vector<Frame>* steps) {
    const FrameRange shot = model->shot();
    ShotRunner runner(model);
    ShotStatistics statistics;
    statistics.frames = frames;
    std::optional<PenetrationGauge> gauge;
    if (measuresPenetration) gauge.emplace(*model->body);
    Frame before = runner.isCycle() ? runner.beforeFirst() : Frame();
    Frame frame = runner.next();
    const int first = std::min(frames.first, shot.first);
    for (int number = first; number <= frames.last; ++number) {
        if (!progress(number - first, frames.last - first + 1)) throw Cancelled();
        frame.number = number;
        if (number < shot.first) {
            visit(frame, frame, frame);
            continue;
        }
        if (steps != nullptr) steps->clear();
        const bool isEnd = number == shot.last && !runner.isCycle();
        Frame after = number < frames.last || !isEnd ? runner.next(steps) : frame;
        if (steps != nullptr && !after.startsSegment) steps->push_back(after);
        if (number >= frames.first)
            visit(frame.startsSegment ? frame : before, frame, after.startsSegment || isEnd ? frame : after);
        if (number >= frames.first && gauge) gauge->measure(*model, frame, statistics.penetration);
        for (const int joint : frame.tangledJoints) statistics.tangles[joint].push_back(number);
        if (!frame.startsSegment) {
            ++statistics.simulatedFrames;
            statistics.muscleSeconds += frame.muscleSeconds;
            statistics.fleshSeconds += frame.fleshSeconds;
            statistics.skinSeconds += frame.skinSeconds;
            statistics.garmentSeconds += frame.garmentSeconds;
        } else if (number > shot.first) {
            statistics.cuts.push_back(number);
        }
        before = std::exchange(frame, std::move(after));
    }
    statistics.solver = runner.tally();
    return statistics;
}

}  // namespace sinew
