#pragma once

#include "engine/runtime/simulator.hpp"

namespace sinew {

/// One actor's finished frames, in order from the shot's first: with its fixes, and with a cycle closed.
class ShotRunner {
public:
    explicit ShotRunner(std::shared_ptr<const Model> model);

    /// `steps`, if given, receives the solver's steps since the frame before.
    [[nodiscard]] Frame next(std::vector<Frame>* steps = nullptr);
    /// Runs on to that frame, which is not before the last one.
    [[nodiscard]] Frame at(int number);
    /// Whether the shot's last frame repeats its first.
    [[nodiscard]] bool isCycle() const { return !leadIn_.empty(); }
    /// Of a cycle, the frame before its first.
    [[nodiscard]] const Frame& beforeFirst() const { return leadIn_.end()[-2]; }
    [[nodiscard]] const SolverTally& tally() const { return simulator_.tally(); }

private:
    std::shared_ptr<const Model> model_;
    Simulator simulator_;
    int number_;                 ///< of the next frame
    std::vector<Frame> leadIn_;  ///< of a cycle: up to and including its first frame
    std::optional<Frame> last_;
};

}  // namespace sinew
