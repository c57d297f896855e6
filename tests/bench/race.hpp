/// Sinew's side of scripts/bench. Each prints one line of JSON; see peers/figures.py.
#pragma once

#include <ctime>
#include <nlohmann/json.hpp>

#include "engine/runtime/model.hpp"

namespace sinew {

inline constexpr int kRaceFps = 24;
inline constexpr int kRaceFrames = 48;

/// The least processor time of a run [ms]. Runs go on for some seconds, to outlast a shared machine's busy spells.
template <class Work>
[[nodiscard]] double bestMilliseconds(const Work& work) {
    double best = std::numeric_limits<double>::max();
    for (const std::clock_t end = std::clock() + 8 * CLOCKS_PER_SEC; std::clock() < end;) {
        const std::clock_t start = std::clock();
        work();
        best = std::min(best, 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
    }
    return best;
}

/// As peers/mujoco_beams.py.
[[nodiscard]] nlohmann::json raceBeams();
/// As peers/slab.py.
[[nodiscard]] nlohmann::json raceSlab();
/// For peers/garment.py, which makes the scene and judges the points.
[[nodiscard]] nlohmann::json raceGarment(const Path& sceneFile, const Path& pointsFile);
[[nodiscard]] nlohmann::json raceMicro();
/// The whole clip, with tension, on two threads and on one; and then with relief and wrinkles too.
[[nodiscard]] nlohmann::json raceHuman(const Path& character, const Path& clip);

}  // namespace sinew
