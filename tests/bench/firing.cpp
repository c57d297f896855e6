#include <fmt/ranges.h>

#include "engine/core/files.hpp"
#include "engine/core/text.hpp"
#include "tests/bench/benchmarks.hpp"
#include "tests/support/animal_measures.hpp"

namespace sinew {
namespace {

constexpr int kStrideSamples = 100;
using StrideCurves = std::map<std::string, Eigen::VectorXd>;

/// A row for each hundredth of the stride, and a column for each muscle.
StrideCurves readEmg(const Path& path) {
    const std::string text = readText(path, 1);
    const std::vector<std::string_view> lines = split(text, "\r\n");
    const std::vector<std::string_view> names = split(lines.at(0), ",");
    StrideCurves curves;
    for (int column = 1; column < count(names) && !names[column].ends_with("_sd"); ++column) {
        Eigen::VectorXd& curve = curves[std::string(names[column])] = Eigen::VectorXd(kStrideSamples);
        for (int row = 0; row < kStrideSamples; ++row)
            curve[row] = parseNumber(split(lines.at(row + 1), ",").at(column)).value_or(0);
    }
    return curves;
}

/// When the right foot comes down after a swing [s].
std::vector<double> touchdownsOf(const Model& model) {
    constexpr double kSwinging = 2;  // as in Footfall
    constexpr double kLanding = 1;
    std::vector<double> times;
    bool swings = false;
    for (int i = 5; 0.01 * (i + 3) < model.duration; ++i) {
        const double slip = test::footfalls(model, 0.01 * i)[kRight].slip;
        if (swings && slip < kLanding) times.push_back(0.01 * i);
        swings = slip > (swings ? kLanding : kSwinging);
    }
    return times;
}

/// By step, then by muscle.
std::vector<std::vector<float>> activationsOf(const Model& model) {
    std::vector<std::vector<float>> steps;
    test::stepMuscles(model, model.shot().size(),
                      [&](double /*time*/, const MuscleShapes& shapes) { steps.push_back(shapes.activations); });
    return steps;
}

}  // namespace

void measureFiring(Scene scene, std::span<const Path> files) {
    const Warn quietly = [](const std::string&) {};
    fmt::print("| Clip | Touchdowns, s | Delay, ms | Correlation: median | Least |\n|---|---|---|---|---|\n");
    std::shared_ptr<const Model> model;
    StrideCurves people;
    for (const Path& file : files) {
        if (file.extension() == ".csv") {
            people = readEmg(file);
            continue;
        }
        scene.actor().motion = file;
        model = compile(scene, quietly, model.get());
        const std::vector<double> touchdowns = touchdownsOf(*model);
        if (people.empty() || touchdowns.size() < 2)
            throw Error("{}: needs a whole stride, and a table before it.", file.string());
        const std::vector<std::vector<float>> steps = activationsOf(*model);
        const std::vector<std::string>& names = model->body->muscleNames;
        std::vector<std::pair<double, std::string>> best;
        int bestDelay = 0;
        for (int delay = -80; delay <= 80; delay += 10) {
            std::vector<std::pair<double, std::string>> correlations;
            for (const auto& [name, theirs] : people) {
                const auto muscle = std::ranges::find(names, name + "_r") - names.begin();
                Eigen::VectorXd ours = Eigen::VectorXd::Zero(kStrideSamples);
                for (int i = 0; i < kStrideSamples * (count(touchdowns) - 1); ++i) {
                    const int stride = i / kStrideSamples;
                    const double time = mix(touchdowns[stride], touchdowns[stride + 1],
                                            static_cast<double>(i % kStrideSamples) / kStrideSamples);
                    const auto step = static_cast<int>(std::lround((time + 1e-3 * delay) / model->stepTime()));
                    ours[i % kStrideSamples] += steps[std::clamp(step, 0, count(steps) - 1)].at(muscle);
                }
                const auto centred = [](const Eigen::VectorXd& curve) {
                    return Eigen::VectorXd(curve.array() - curve.mean()).normalized();
                };
                correlations.emplace_back(centred(ours).dot(centred(theirs)), name);
            }
            std::ranges::sort(correlations);
            if (!best.empty() && correlations[best.size() / 2] < best[best.size() / 2]) continue;
            best = correlations;
            bestDelay = delay;
        }
        fmt::print("| {} | {:.2f} | {} | {:.2f} | {:.2f}, {} |\n", file.stem().string(), fmt::join(touchdowns, " "),
                   bestDelay, best[best.size() / 2].first, best[0].first, best[0].second);
    }
}

}  // namespace sinew
