#include "solvers/garment/draper.hpp"

#include <utility>

namespace sinew {
void Draper::step(const DrapeSystem& system, const ContactBody* body, const DrapeWearer& from, const DrapeWearer& to,
                  const DrapeFrame& frame, const Surroundings& surround) {
    constexpr float kStageRate = 96;  // [Hz]
    constexpr int kStageSteps = 6;
    const DrapeModel& model = modelOf(system);
    const auto between = [&](std::vector<Vec3f> DrapeWearer::*points, float share) {
        std::vector<Vec3f> mixed = to.*points;
        for (int p = 0; p < count(mixed); ++p) mixed[p] = mix((from.*points)[p], mixed[p], share);
        return mixed;
    };
    const int stages = static_cast<int>(std::ceil(kStageRate * frame.duration - 0.01F));
    DrapeStage stage;
    stage.duration = frame.duration / static_cast<float>(stages);
    stage.walls.resize(model.particles.size());
    stage.turns.resize(model.particles.size());
    stage.to = from.goals;
    std::vector<Vec3f> points = from.body;
    for (int s = 1; s <= stages && !model.particles.empty(); ++s) {
        const float share = static_cast<float>(s) / static_cast<float>(stages);
        stage.from = std::exchange(stage.to, between(&DrapeWearer::goals, share));
        for (int p = 0; p < count(stage.turns); ++p) {
            const Vec4f first = from.turns[p].coeffs() * std::copysign(1.0F, from.turns[p].dot(to.turns[p]));
            stage.turns[p] = Quatf(mix(first, to.turns[p].coeffs(), share).normalized());
        }
        const std::vector<Vec3f> before = std::exchange(points, between(&DrapeWearer::body, share));
        surround(share, stage);
#pragma omp parallel sections
        {
#pragma omp section
            if (body != nullptr) bodyTracker_.findWalls(*body, before, points, model, solver, stage);
#pragma omp section
            layerTracker_.findPairs(model, solver, frame.reach, frame.gap, stage.pairs);
        }
        solver.step(system, stage, kStageSteps);
    }
}

}  // namespace sinew
