/// Simulates a shot for export. It always starts from the pre-roll, so every way of asking gives the same frames.
#pragma once

#include "engine/runtime/measures.hpp"
#include "engine/runtime/simulator.hpp"

namespace sinew {

/// Told the frames done and the frames in all; returns false to cancel.
using Progress = std::function<bool(int done, int total)>;

class Cancelled : public Error {
public:
    Cancelled() : Error("cancelled; nothing was written.") {}
};

/// What a .glb's morph targets leave of the simulation [m].
struct MorphFit {
    Path file;
    int targets = 0;
    double rms = 0;
    double worst = 0;
};

struct ShotStatistics {
    std::vector<MorphFit> morphs;
    int simulatedFrames = 0;   ///< not counting those that follow a pre-roll
    double muscleSeconds = 0;  ///< on those frames
    double fleshSeconds = 0;
    double skinSeconds = 0;
    double garmentSeconds = 0;
    std::map<int, std::vector<int>> tangles;  ///< by joint, the frames in which the flesh around it tangled
    std::vector<int> cuts;                    ///< the frames before which the pre-roll ran again
    SolverTally solver;
    FrameRange frames;       ///< those that were visited
    DepthTally penetration;  ///< on the frames that were visited, if it was asked for
};

/// Keeps `outputs` from writing over the scene's files and the character's textures, read by this job or not.
void protectInputs(const Model& model, OutputSet& outputs, const Path& replacedRig = {});

/// The motion's own frames, or `wanted` once it is checked against them, with `handles` more at each end.
/// Frames outside the motion hold its first or last pose.
[[nodiscard]] FrameRange resolveFrames(const Model& model, const std::optional<FrameRange>& wanted, const Warn& warn,
                                       int handles = 0);

/// Gets each frame with its neighbours. At a cut or an end of the motion, the neighbour is the frame itself.
using FrameVisitor = std::function<void(const Frame& before, const Frame& frame, const Frame& after)>;

/// During a visit, `steps` holds the solver's steps up to and including the next frame, unless a cut comes first.
ShotStatistics simulateShot(const std::shared_ptr<const Model>& model, FrameRange frames, bool measuresPenetration,
                            const Progress& progress, const FrameVisitor& visit, std::vector<Frame>* steps = nullptr);

}  // namespace sinew
