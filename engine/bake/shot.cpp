#include "engine/bake/shot.hpp"

#include <utility>

namespace sinew {

FrameRange resolveFrames(const Model& model, const std::optional<FrameRange>& wanted, const Warn& warn) {
    const FrameRange shot = model.shot();
    if (!wanted) return shot;
    if (wanted->first < shot.first)
        throw Error("frame {} is before the shot, which starts at frame {}. Change --frames or --start-frame.",
                    wanted->first, shot.first);
    if (wanted->last > shot.last && !model.scene.motion.empty())
        warn(fmt::format("{}: ends at frame {}; later frames hold its last pose.", model.scene.motion.string(),
                         shot.last));
    return *wanted;
}

ShotStatistics simulateShot(const std::shared_ptr<const Model>& model, FrameRange frames, bool measuresPenetration,
                            const Progress& progress, const FrameVisitor& visit) {
    const FrameRange shot = model->shot();
    Simulator simulator(model);
    ShotStatistics statistics;
    std::optional<PenetrationGauge> gauge;
    if (measuresPenetration) gauge.emplace(*model->body);
    Frame before;
    Frame frame = simulator.simulate(shot.first);
    for (int number = shot.first; number <= frames.last; ++number) {
        if (!progress(number - shot.first, frames.last - shot.first + 1)) throw Cancelled();
        Frame after = number < frames.last || number != shot.last ? simulator.simulate(number + 1) : frame;
        if (number >= frames.first)
            visit(frame.startsRun ? frame : before, frame, after.startsRun || number == shot.last ? frame : after);
        if (number >= frames.first && gauge) gauge->measure(frame, statistics.penetration);
        if (!frame.startsRun) {
            ++statistics.simulatedFrames;
            statistics.muscleSeconds += frame.muscleSeconds;
            statistics.skinSeconds += frame.skinSeconds;
        } else if (number > shot.first) {
            statistics.cuts.push_back(number);
        }
        before = std::exchange(frame, std::move(after));
    }
    statistics.solver = simulator.tally();
    return statistics;
}

}  // namespace sinew
