/// How well a quadruped plants its feet and fires its legs, by measures that neither retargeting nor firing uses.
#pragma once

#include "engine/rigging/skinning/body_landmarks.hpp"
#include "engine/rigging/skinning/skinning.hpp"
#include "engine/runtime/model.hpp"
#include "engine/runtime/muscle_system.hpp"

namespace sinew::test {

/// One foot in one frame, by its skin under linear skinning.
struct Footfall {
    double height;  ///< of its lowest point, over the animal's own
    double slip;    ///< of its stillest point over the ground, in those heights a second
};

/// By limb, as Tetrapod::limbs() lists them.
inline std::array<Footfall, 4> footfalls(const Model& model, double time) {
    constexpr double kInterval = 0.02;  // [s]
    const Character& character = model.body->character();
    const auto poseAt = [&](double at) {
        return toPose(character.skeleton, model.motion->sample(model.motion->takeAt(time), at));
    };
    const Pose now = poseAt(time);
    const Pose next = poseAt(time + kInterval);
    const double size = model.body->figure.deformJoints.limb(LimbType::Leg, kLeft).root.y();
    std::array<Footfall, 4> feet{};
    for (int l = 0; const Limb& limb : model.body->figure.tetrapod.limbs()) {
        Footfall& foot = feet[l++] = {INFINITY, INFINITY};
        for (int p = 0; p < character.weights.size(); ++p) {
            if (!isWithin(character.skeleton, heaviestJoint(character.weights[p]), limb.foot())) continue;
            const Vec3 rest = character.surface.points[p].cast<double>();
            const Vec3 point = skinLinearly(now, character.weights[p], rest);
            const Vec3 velocity = (skinLinearly(next, character.weights[p], rest) - point) / kInterval;
            foot = {std::min(foot.height, point.y() / size),
                    std::min(foot.slip, across(velocity - model.groundVelocity, Vec3::UnitY()).norm() / size)};
        }
    }
    return feet;
}

/// Steps the muscles alone over the shot's first `frames`, and gives `visit` each step's time and shapes.
template <class Visit>
void stepMuscles(const Model& model, int frames, const Visit& visit) {
    const ShotSegment segment(model, model.timeOf(model.scene.startFrame + 1));  // past an inserted T pose
    MuscleSystem muscles;
    StepPose pose;
    const int lead = static_cast<int>(model.preroll() / model.stepTime());
    pose.set(model, segment, -lead * model.stepTime());
    muscles.reset(model, pose, Vec3::Zero());
    for (int step = 1 - lead; step < (frames - 1) * model.substeps(); ++step) {
        pose.set(model, segment, step * model.stepTime());
        muscles.step(model, pose, 0, false);
        if (step >= 0) visit(pose.time, muscles.shapes());
    }
}

struct Gait {
    double lowest = 0;      ///< of any foot, as in Footfall
    double medianSlip = 0;  ///< of the feet that are down
    /// Of the hind legs' extensors, and of the fore: their mean activation with the foot down, and with it up.
    std::array<Vec2, 2> extensors{Vec2::Zero(), Vec2::Zero()};
};

/// Over at most `frames`.
inline Gait measureGait(const Model& model, int frames) {
    constexpr double kDown = 0.012;  // as in Footfall
    constexpr double kUp = 0.035;
    const std::array<std::vector<std::string>, 2> extensors{{{"gluteus_medius", "vastus_lateralis", "gastrocnemius"},
                                                             {"triceps_long", "triceps_lateral", "triceps_medial"}}};
    Gait gait;
    std::vector<double> slips;
    std::array<Vec2, 2> counts{Vec2::Constant(1e-9), Vec2::Constant(1e-9)};
    stepMuscles(model, std::min(frames, model.shot().size()) - 1, [&](double time, const MuscleShapes& shapes) {
        for (int l = 0; const Footfall& foot : footfalls(model, time)) {
            const Vec2 phase(foot.height < kDown ? 1 : 0, foot.height > kUp ? 1 : 0);
            gait.lowest = std::min(gait.lowest, foot.height);
            if (foot.height < kDown) slips.push_back(foot.slip);
            for (const std::string& name : extensors[l / 2]) {
                const std::vector<std::string>& names = model.body->muscleNames;
                const auto muscle = std::ranges::find(names, name + sideSuffix(kSides[l % 2])) - names.begin();
                gait.extensors[l / 2] += phase * shapes.activations.at(muscle);
                counts[l / 2] += phase;
            }
            ++l;
        }
    });
    std::ranges::sort(slips);
    gait.medianSlip = slips.empty() ? INFINITY : slips[slips.size() / 2];
    for (int pair = 0; pair < 2; ++pair) gait.extensors[pair] = gait.extensors[pair].cwiseQuotient(counts[pair]);
    return gait;
}

}  // namespace sinew::test
