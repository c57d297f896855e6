/// Turns steps into frames, with their pre-roll. The window, the bake and the render all call it.
#pragma once

#include <any>

#include "engine/runtime/frame.hpp"
#include "engine/runtime/muscle_system.hpp"

namespace sinew {

struct State;

class Simulator {
public:
    /// Asked before each step of a frame, but not of a pre-roll. Its model must have the same points and steps.
    using Latest = std::function<std::shared_ptr<const Model>()>;

    /// Frames that keep their muscles' steps can be given to replay().
    explicit Simulator(std::shared_ptr<const Model> model, bool keepsMuscleSteps = false);

    /// Steps on to the frame after the last one. Any other frame, and one after a cut, starts from a pre-roll.
    /// `between`, if given, receives the steps since the frame before; none after a pre-roll.
    [[nodiscard]] Frame simulate(int number, std::vector<Frame>* between = nullptr, const Latest& latest = {}) {
        return advance(number, nullptr, between, latest);
    }

    /// Steps the skin alone, over the muscles of `kept`, which is the next frame or starts a segment.
    [[nodiscard]] Frame replay(const Frame& kept, const Latest& latest = {}) {
        return advance(kept.number, &kept, nullptr, latest);
    }
    /// Steps cloth and hair alone, over the body of `kept`. Unless that is the next frame, they lead in to it.
    [[nodiscard]] Frame redress(const Frame& kept);
    /// After redress() it has none, and only that can go on without a pre-roll.
    [[nodiscard]] bool hasFlesh() const { return hasFlesh_; }
    /// From a simulator at the same frame.
    void takeGarments(const Simulator& other);
    /// After replay() it has none, and simulate() would start from a pre-roll.
    [[nodiscard]] bool hasMuscles() const { return hasMuscles_; }
    /// From a simulator at the same frame.
    void takeMuscles(Simulator&& other);

    /// Keeps the state where the new model differs only in its settings or its muscles' layout, so that an edit
    /// shows at once and without a jump.
    void setModel(std::shared_ptr<const Model> model);

    /// The frame that needs no pre-roll, if any.
    [[nodiscard]] std::optional<int> nextFrame() const {
        return lastNumber_ ? std::optional(*lastNumber_ + 1) : std::nullopt;
    }
    [[nodiscard]] const SolverTally& tally() const;

private:
    [[nodiscard]] State& state();
    [[nodiscard]] const State& state() const;
    [[nodiscard]] Frame advance(int number, const Frame* kept, std::vector<Frame>* between, const Latest& latest);
    /// Lays out the muscles of a new anatomy, under the flesh as it stands at `time` [s].
    void relayMuscles(double time, int frame);
    void dress(Frame& frame, bool leadsIn);
    /// Fills in what the step to `pose` has left.
    void capture(StepPose& pose, const MuscleShapes& muscles, Frame& frame) const;

    std::shared_ptr<const Model> model_;
    std::shared_ptr<const Model> keyed_;  ///< that model on the frame in hand
    bool keepsMuscleSteps_;
    bool hasFlesh_ = true;
    bool hasMuscles_ = true;
    bool hasOldAnatomy_ = false;
    std::optional<int> lastNumber_;
    ShotSegment segment_;
    std::any state_;  ///< a State, whose headers are heavy
};

}  // namespace sinew
