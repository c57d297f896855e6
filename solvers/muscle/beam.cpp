#include "solvers/muscle/beam.hpp"

namespace sinew {

StepReport BeamSolver::step(const Beam& beam, const RateStencil& stencil, const NewtonTolerances& tolerances,
                            NodeState& state) {
    state.predict(beam.supports, beam.response, stencil, trials_);
    const Dynamics dynamics{stencil, state};
    StepReport report = solve(beam, &dynamics, tolerances);
    if (report.outcome == StepReport::Outcome::Converged) state.advance(beam.supports, trials_, stencil);
    return report;
}

StepReport BeamSolver::settle(const Beam& beam, const NewtonTolerances& tolerances, std::vector<BeamNodes>& nodes) {
    trials_.resize(nodes.size());
    for (int i = 0; i < count(nodes); ++i)
        trials_[i].node = beam.supports[i].clamped ? beam.supports[i].target : nodes[i];
    StepReport report = solve(beam, nullptr, tolerances);
    if (report.outcome == StepReport::Outcome::Converged)
        std::ranges::transform(trials_, nodes.begin(), &NodeTrial::node);
    return report;
}

StepReport BeamSolver::solve(const Beam& beam, const Dynamics* dynamics, const NewtonTolerances& tolerances) {
    firstFree_ = beam.supports.front().clamped ? 1 : 0;
    const int freeCount = count(trials_) - firstFree_ - (beam.supports.back().clamped ? 1 : 0);
    matrix_.diagonal.resize(freeCount);
    matrix_.upper.resize(freeCount - 1);
    force_.resize(freeCount);
    correction_.resize(freeCount);
    StepReport report;
    Doubles lastWork = 0;
    for (Doubles::Mask isGoing = -1; any(isGoing);) {
        if (report.fails(isGoing & (report.solves >= tolerances.newtonIterations), StepReport::Outcome::NewtonStalled))
            break;
        inlined([&] {
            assembleStatics(beam);
            if (dynamics != nullptr) assembleDynamics(beam, *dynamics);
        });
        const Doubles back = any(lastWork > 0) ? overshoot(lastWork, work()) : 0;
        if (any(back > 0)) move(-back);
        lastWork = 0;
        const Doubles::Mask solves = isGoing & (back == 0);
        if (!any(solves)) continue;
        // A solve that wanders has met a saddle. Cautious steps lead downhill, and now and then a full one tests the
        // end.
        const Doubles caution = Doubles::of([&](int lane) {
            return report.solves[lane] > 8 && static_cast<int>(report.solves[lane]) % 8 != 0 ? 1.05 : 1;
        });
        for (int i = 0; i < freeCount && any(caution > 1); ++i) {
            matrix_.diagonal[i].translationDiagonal = matrix_.diagonal[i].translationDiagonal * caution;
            matrix_.diagonal[i].rotationDiagonal = matrix_.diagonal[i].rotationDiagonal * caution;
        }
        factor_.compute(matrix_);
        correction_ = force_;
        factor_.solve(correction_);
        for (Vec6s& change : correction_) change = change * select(solves, Doubles(1), 0);
        report.solves += select(solves, Doubles(1), 0);
        if (report.fails(0 * work() != 0, StepReport::Outcome::NotFinite)) break;
        isGoing &= ~(solves & (limitCorrection(beam) <= tolerances.correction) & (caution == 1));
        move(1);
        if (any(isGoing)) lastWork = select(isGoing, work(), 0);
    }
    return report;
}

Doubles BeamSolver::work() const {
    Doubles sum = 0;
    inlined([&] {
        for (int i = 0; i < count(force_); ++i) sum += force_[i].dot(correction_[i]);
    });
    return sum;
}

/// Returns its largest turn or strain, from before the limit.
Doubles BeamSolver::limitCorrection(const Beam& beam) {
    constexpr double kLargestTurn = 0.5;  // [rad]; the linearised frames mean little beyond this
    Doubles largest;
    inlined([&] {
        const auto moveOf = [&](int i) {
            return i < 0 || i == count(correction_) ? Vec3s::Zero() : correction_[i].translation;
        };
        Doubles turn = 0;
        Doubles strain = 0;
        for (const Vec6s& change : correction_) turn = max(turn, change.rotation.squaredNorm());
        for (int e = 0; e < count(beam.elements); ++e)
            strain = max(strain, (moveOf(e + 1 - firstFree_) - moveOf(e - firstFree_)).squaredNorm() /
                                     square(beam.elements[e].restLength));
        largest = sqrt(max(turn, strain));
        if (!any(turn > kLargestTurn * kLargestTurn)) return;
        for (Vec6s& change : correction_) change = change * (kLargestTurn / max(sqrt(turn), kLargestTurn));
    });
    return largest;
}

void BeamSolver::move(const Doubles& share) {
    inlined([&] {
        for (int i = 0; i < count(correction_); ++i)
            trials_[firstFree_ + i].node = trials_[firstFree_ + i].node.moved(correction_[i] * share);
    });
}

void BeamSolver::assembleStatics(const Beam& beam) {
    for (int i = 0; i < count(force_); ++i) {
        const NodeSupport& support = beam.supports[firstFree_ + i];
        const Vec6s offset = trials_[firstFree_ + i].node.changeFrom(support.target);
        force_[i] = support.load - support.stiffness * offset;
        force_[i].translation -= support.contactStiffness * offset.translation;
        matrix_.diagonal[i] = Symmetric6s::of(support.contactStiffness, Mat3s::Zero(), Mat3s::Zero());
        matrix_.diagonal[i].add(support.stiffness);
    }
    for (int e = 0; e < count(beam.elements); ++e) {
        const ElementShape shape(trials_[e].node, trials_[e + 1].node);
        const ElementGradient gradient = elasticGradient(beam.elements[e], shape);
        const ElementStiffness k = elasticStiffness(beam.elements[e], shape, gradient);
        const auto addTo = [&](int i, const Vec6s& pull, const Mat3s& translationRotation) {
            force_[i] -= pull;
            const Mat6s sum = matrix_.diagonal[i].full();
            matrix_.diagonal[i] =
                Symmetric6s::of(sum.translationTranslation + k.axial, sum.translationRotation + translationRotation,
                                sum.rotationRotation + (k.rotationRotation + k.bending));
        };
        const int a = e - firstFree_;
        const bool hasB = a + 1 < count(force_);
        if (a >= 0) addTo(a, gradient.a, -k.translationRotation);
        if (hasB) addTo(a + 1, gradient.b, k.translationRotation);
        if (a >= 0 && hasB)
            matrix_.upper[a] = {-k.axial, -k.translationRotation, k.translationRotation.transpose(),
                                k.rotationRotation - k.bending};
    }
}

/// Two Gauss points integrate the linear shape functions exactly: an element's mass matrix is m/6 [2 1; 1 2].
void BeamSolver::assembleDynamics(const Beam& beam, const Dynamics& dynamics) {
    const auto& [stencil, state] = dynamics;
    const double rate = stencil.current;
    const auto sixthOf = [&](int e) {
        return e < 0 || e == count(beam.elements) ? Isotropic() : beam.elements[e].mass * (1.0 / 6);
    };
    for (int node = 0; node < count(trials_); ++node) {
        const NodeTrial& trial = trials_[node];
        const Vec6s velocity = state.motion[node].velocityAfter(trial.node.changeFrom(state.nodes[node]), stencil);
        const Vec6s acceleration = state.motion[node].accelerationAt(velocity, stencil) - trial.unfelt;
        const Isotropic before = sixthOf(node - 1);
        const Isotropic after = sixthOf(node);
        const int i = node - firstFree_;
        if (i > 0) force_[i - 1] -= before * acceleration;
        if (i + 1 < count(force_)) force_[i + 1] -= after * acceleration;
        if (i < 0 || i == count(force_)) continue;
        const Isotropic own = (before + after) * 2;
        const Isotropic& damping = beam.supports[node].damping;
        force_[i] -= own * acceleration + damping * (velocity - trial.targetVelocity);
        matrix_.diagonal[i].add((own * rate + damping) * rate);
        if (i == count(matrix_.upper)) continue;
        matrix_.upper[i].translationTranslation.addToDiagonal(rate * rate * after.translation);
        matrix_.upper[i].rotationRotation.addToDiagonal(rate * rate * after.rotation);
    }
}

}  // namespace sinew
