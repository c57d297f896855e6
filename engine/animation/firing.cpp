#include "engine/animation/firing.hpp"

namespace sinew {
namespace {

/// Reciprocal inhibition (Sherrington 1906): a joint is braced more by the muscles that give its moment, and less by
/// their antagonists. `need` is that moment along the muscle's own, in the joint's reserves.
double reciprocalGain(double need) {
    constexpr double kMost = 0.7;
    constexpr double kSaturating = 0.2;
    return 1 + kMost * need / std::hypot(need, kSaturating);
}

}  // namespace

void Firing::addPull(const Figure& figure, const Muscle& muscle) {
    constexpr double kPeakStress = 0.6e6;  // [Pa]
    constexpr double kFibreShare = 0.5;    // of a belly's length; fibres run aslant in most
    const Skeleton& skeleton = figure.character.skeleton;
    const std::vector<BeamNode> paths = muscle.restPaths();
    double belly = 0;  // its length, in the mean strand [m]
    for (int s = 1; s < count(paths); ++s)
        if (s % muscle.rows() > 0)
            belly += (paths[s].position - paths[s - 1].position).norm() * (muscle.belly[s - 1] + muscle.belly[s]) /
                     (2 * count(muscle.strands));
    Pull& pull = pulls_.emplace_back();
    pull.firstLever = count(leverJoints_);
    pull.restLength = muscle.length(paths);
    pull.fibreLength = kFibreShare * belly + 1e-9;
    pull.strength = belly > 0 ? kPeakStress * muscle.restVolume() / pull.fibreLength : 0;
    pull.cost = muscle.restVolume();
    for (int strand = 0; strand < count(muscle.strands); ++strand) {
        const Weights& weights = muscle.strands[strand].weights;
        const int origin = figure.deformJoints.jointOf(weights[0][0].joint);
        const int insertion = figure.deformJoints.jointOf(weights[muscle.rows() - 1][0].joint);
        const std::span inner = std::span(paths).subspan(strand * std::size_t(muscle.rows()) + 1, muscle.rows() - 2);
        for (const int end : {origin, insertion}) {
            for (const int joint : chainBelow(skeleton, commonAncestor(skeleton, origin, insertion), end)) {
                if (skeleton[joint].parent < 0) continue;
                auto lever = std::find(leverJoints_.begin() + pull.firstLever, leverJoints_.end(), joint);
                if (lever == leverJoints_.end()) lever = leverJoints_.insert(lever, joint);
                const auto nearest = std::ranges::min_element(inner, {}, [&](const BeamNode& node) {
                    return (node.position - skeleton[joint].position()).norm();
                });
                pull.crossings.push_back({static_cast<int>(lever - leverJoints_.begin()),
                                          static_cast<int>(&*nearest - paths.data()),
                                          (end == insertion ? 1.0 : -1.0) / count(muscle.strands)});
            }
        }
    }
    pull.leverCount = count(leverJoints_) - pull.firstLever;
}

Firing::Firing(const Figure& figure, const Anatomy& anatomy)
    : dynamics_(figure), loads_(figure.character.skeleton.size()) {
    constexpr double kReserve = 0.15;   // of the moments of all that cross a joint
    constexpr double kTurnShare = 0.3;  // of a moment about a limb's length
    constexpr double kTiltShare = 0.4;  // of one that tilts or turns a foot
    constexpr int kSweeps = 2000;
    const Skeleton& skeleton = figure.character.skeleton;
    for (const Joint& joint : skeleton) parents_.push_back(joint.parent);
    for (const LimbType type : {LimbType::Arm, LimbType::Leg}) {
        for (const Side side : kSides) {
            const DeformJoints::LimbJoints& limb = figure.deformJoints.limb(type, side);
            if (!limb.joints.exists()) continue;
            const Vec3 hinge = limb.frames.upper * Vec3::UnitZ();
            const Vec3 upper = limb.frames.upper * Vec3::UnitX();
            loads_[limb.joints.middle].axes = hinge * hinge.transpose();
            // The short, deep muscles that turn a limb about its length, and steady its end, are not modelled.
            loads_[limb.joints.upper].axes -= (1 - kTurnShare) * upper * upper.transpose();
            if (type == LimbType::Leg)
                loads_[limb.joints.end].axes = mix(loads_[limb.joints.middle].axes, Mat3(Mat3::Identity()), kTiltShare);
        }
    }
    double meanVolume = 0;
    for (const Muscle& muscle : anatomy.muscles) {
        addPull(figure, muscle);
        meanVolume += muscle.restVolume() / count(anatomy.muscles);
    }

    const Pose bind(skeleton.size());
    const std::vector<double> zeros(pulls_.size(), 0.0);
    standing_ = {std::vector<Vec3>(leverJoints_.size()), zeros, zeros, {}, zeros};
    for (int m = 0; m < count(pulls_); ++m) {
        Pull& pull = pulls_[m];
        const std::string& synergy = anatomy.layouts[m].synergy;
        pull.synergy = synergy.empty()
                           ? m
                           : static_cast<int>(std::ranges::find(anatomy.layouts, synergy, &MuscleLayout::synergy) -
                                              anatomy.layouts.begin());
        pull.cost = std::sqrt(pull.cost / meanVolume);
        measure(anatomy.muscles[m], m, anatomy.muscles[m].restPaths(), bind, jointPositions(skeleton), standing_);
        for (int lever = pull.firstLever; lever < pull.firstLever + pull.leverCount; ++lever)
            loads_[leverJoints_[lever]].reserve +=
                std::pow(pull.strength * standing_.momentArms[lever].norm(), 2) / pull.cost;
    }
    for (JointLoad& load : loads_) load.reserve = kReserve * std::sqrt(load.reserve);
    const JointEfforts efforts = dynamics_.efforts({bind, bind, bind}, 1, Vec3::Zero());
    optimise(efforts, kSweeps, standing_);
    standing_.bearing = efforts.bearing;
}

void Firing::measure(const Muscle& muscle, int index, std::span<const BeamNode> paths, const Pose& pose,
                     std::span<const Vec3> joints, FiringState& state) const {
    const Pull& pull = pulls_[index];
    std::fill_n(state.momentArms.begin() + pull.firstLever, pull.leverCount, Vec3::Zero());
    for (const auto& [lever, section, weight] : pull.crossings)
        state.momentArms[lever] +=
            weight *
            pathTangent(paths, section).normalized().cross(paths[section].position - joints[leverJoints_[lever]]);
    for (int lever = pull.firstLever; lever < pull.firstLever + pull.leverCount; ++lever) {
        const int joint = leverJoints_[lever];
        state.momentArms[lever] =
            loads_[joint].axes * (pose[parents_[joint]].rotation.conjugate() * state.momentArms[lever]);
    }
    state.strains[index] = (muscle.length(paths) - pull.restLength) / pull.fibreLength;
}

/// Coordinate descent, from the last step's shares.
void Firing::optimise(const JointEfforts& efforts, int sweeps, FiringState& state) const {
    constexpr double kSlack = 0.2;    // the strain by which a muscle at rest is past slack
    constexpr double kPassive = 0.3;  // its pull over its strength, for that stretch squared
    constexpr double kLongest = 0.5;  // stretch that adds to it
    // Moments are in their joints' reserves.
    std::vector<Vec3> unmet(loads_.size());
    for (int j = 0; j < count(unmet); ++j) unmet[j] = loads_[j].axes * efforts.moments[j] / (loads_[j].reserve + 1e-30);
    std::vector<Vec3> moments(state.momentArms.size());
    std::vector<double> steps;  // by muscle, over the cost's slope
    const auto pullBy = [&](const Pull& pull, double share) {
        for (int lever = pull.firstLever; lever < pull.firstLever + pull.leverCount; ++lever)
            unmet[leverJoints_[lever]] -= share * moments[lever];
    };
    for (int m = 0; const Pull& pull : pulls_) {
        double curvature = pull.cost;
        for (int lever = pull.firstLever; lever < pull.firstLever + pull.leverCount; ++lever) {
            moments[lever] = pull.strength / loads_[leverJoints_[lever]].reserve * state.momentArms[lever];
            curvature += moments[lever].squaredNorm();
        }
        steps.push_back(1 / curvature);
        pullBy(pull, state.shares[m] + kPassive * std::pow(std::clamp(state.strains[m] + kSlack, 0.0, kLongest), 2));
        ++m;
    }
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        for (int m = 0; m < count(pulls_); ++m) {
            const Pull& pull = pulls_[m];
            double& share = state.shares[m];
            double slope = -pull.cost * share;
            for (int lever = pull.firstLever; lever < pull.firstLever + pull.leverCount; ++lever)
                slope += moments[lever].dot(unmet[leverJoints_[lever]]);
            const double change = std::max(slope * steps[m], -share);
            if (change == 0) continue;
            pullBy(pull, change);
            share += change;
        }
    }
}

void Firing::share(const JointEfforts& efforts, double stepTime, FiringState& state) const {
    constexpr int kSweeps = 20;
    constexpr double kAwake =
        20 * kDegree;  // from the bind pose; the model already shows the effort of standing in that
    constexpr double kNoise = 0.002;
    constexpr double kMostBracing = 0.6;
    constexpr double kHardBraking = 130;  // gives half of that [m/s^2]
    constexpr double kBearingLag = 0.06;  // [s]
    constexpr double kSuddenLoad = 0.7;   // body weights over that lag, which give half of it too
    constexpr double kFullLoad = 0.7;     // body weights; a limb that bears this much has taken its load
    constexpr double kSynergy = 0.55;     // of a muscle's drive, that is its synergists' mean
    constexpr double kTone = 0.012;
    constexpr double kSlackTone = 0.1;    // with which a much shortened muscle takes up its slack
    constexpr double kRecruitment = 1.5;  // excitation for a small share of the strength
    optimise(efforts, kSweeps, state);
    const double asleep = smoothstep(kAwake, 0.0, efforts.departure);
    const auto shareOf = [&](int m) {
        return std::max(state.shares[m] - asleep * (standing_.shares[m] + kNoise), 0.0);
    };
    std::vector<Vec2> synergies(pulls_.size(), Vec2(0, 1e-9));  // force and strength
    for (int m = 0; m < count(pulls_); ++m) synergies[pulls_[m].synergy] += pulls_[m].strength * Vec2(shareOf(m), 1);
    std::vector<double> bracing(loads_.size());
    for (int j = 0; j < count(bracing); ++j) {
        const double bearing = std::min(efforts.bearing[j], kFullLoad);
        state.bearing[j] = mix(bearing, state.bearing[j], std::exp(-stepTime / kBearingLag));
        const double urgency =
            std::pow(efforts.braking[j] / kHardBraking, 2) + std::max(bearing - state.bearing[j], 0.0) / kSuddenLoad;
        bracing[j] = kMostBracing * urgency / (1 + urgency);
    }
    for (int m = 0; m < count(pulls_); ++m) {
        const Pull& pull = pulls_[m];
        double braced = 0;
        for (int lever = pull.firstLever; lever < pull.firstLever + pull.leverCount && pull.strength > 0; ++lever) {
            const int joint = leverJoints_[lever];
            const Vec3 need = loads_[joint].axes * efforts.moments[joint] / (loads_[joint].reserve + 1e-30);
            const double gain = reciprocalGain(need.dot(state.momentArms[lever].normalized()));
            braced = std::max(braced, bracing[joint] * mix(gain, 1.0, efforts.aloft[joint]));  // a blow locks all sides
        }
        const double wanted =
            mix(shareOf(m), synergies[pull.synergy].hnormalized()[0], kSynergy) + braced +
            (pull.strength > 0 ? 1 - asleep : 0) * (kTone + kSlackTone * smoothstep(0.0, -0.6, state.strains[m]));
        state.excitations[m] = -std::expm1(-kRecruitment * wanted);
    }
}

}  // namespace sinew
