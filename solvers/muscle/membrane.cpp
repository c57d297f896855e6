#include "solvers/muscle/membrane.hpp"

namespace sinew {

void MembraneSolver::number(const Membrane& membrane) {
    rows_.clear();
    int size = 0;
    for (const NodeSupport& support : membrane.supports) rows_.push_back(support.clamped ? -1 : size++);
    width_ = 1;
    for (const MembraneElement& element : membrane.elements)
        for (const int a : element.nodes)
            for (const int b : element.nodes)
                if (rows_[b] >= 0) width_ = std::max(width_, rows_[a] - rows_[b] + 1);
    if (count(band_) < width_ * size) band_.resize(static_cast<std::size_t>(width_) * size);
    force_.resize(size);
    correction_.resize(size);
}

void MembraneSolver::assemble(const Membrane& membrane, const RateStencil& stencil, const NodeState& state) {
    for (int i = 0; i < count(trials_); ++i) {
        const int row = rows_[i];
        if (row < 0) continue;
        const NodeSupport& support = membrane.supports[i];
        const NodeTrial& trial = trials_[i];
        const Vec6s velocity =
            state.motion[i].velocityAfter({trial.node.position - state.nodes[i].position, Vec3s::Zero()}, stencil);
        const Vec6s force = support.load -
                            (state.motion[i].accelerationAt(velocity, stencil) - trial.unfelt) * membrane.masses[i] -
                            support.damping * (velocity - trial.targetVelocity);
        Mat3s tie = support.contactStiffness;
        tie.addToDiagonal(support.stiffness.translation);
        force_[row] = force.translation - tie * (trial.node.position - support.target.position);
        tie.addToDiagonal(stencil.current * (stencil.current * membrane.masses[i] + support.damping.translation));
        band(row, row) = tie;
        for (int k = 1; k < width_; ++k) band(row + k, row) = Mat3s::Zero();
    }
    for (const MembraneElement& element : membrane.elements) {
        const auto at = [&](int k) { return trials_[element.nodes[k]].node.position; };
        const MembraneStress stress(element, {at(0), at(1), at(2)});
        for (int a = 0; a < 3; ++a) {
            const int row = rows_[element.nodes[a]];
            if (row < 0) continue;
            force_[row] -= stress.gradient(a);
            for (int b = 0; b < 3; ++b)
                if (const int column = rows_[element.nodes[b]]; column >= 0 && column <= row)
                    band(row, column) += stress.stiffness(a, b);
        }
    }
}

/// By a block LDL^T factor, which takes the band's place.
void MembraneSolver::solveBanded() {
    const int size = count(force_);
    std::ranges::copy(force_, correction_.begin());
    for (int j = 0; j < size; ++j) {
        const Mat3s inverse = band(j, j).symmetricInverse();
        for (int i = std::min(j + width_, size) - 1; i > j; --i) {
            const Mat3s multiplier = band(i, j) * inverse;
            for (int k = j + 1; k <= i; ++k) band(i, k).subtractProduct(multiplier, band(k, j).transpose());
            correction_[i] -= multiplier * correction_[j];
            band(i, j) = multiplier;
        }
        correction_[j] = inverse * correction_[j];
    }
    for (int j = size - 1; j >= 0; --j)
        for (int i = std::min(j + width_, size) - 1; i > j; --i)
            correction_[j] -= band(i, j).transpose() * correction_[i];
}

Doubles MembraneSolver::largestStrain(const Membrane& membrane) const {
    Doubles squared = 0;
    for (const MembraneElement& element : membrane.elements) {
        const auto at = [&](int k) {
            const int row = rows_[element.nodes[k]];
            return row < 0 ? Vec3s::Zero() : correction_[row];
        };
        const Deformation change = element.deformationOf({at(0), at(1), at(2)});
        squared = max(squared, change.along.squaredNorm() + change.athwart.squaredNorm());
    }
    return sqrt(squared);
}

Doubles MembraneSolver::work() const {
    Doubles sum = 0;
    for (int row = 0; row < count(force_); ++row) sum += force_[row].dot(correction_[row]);
    return sum;
}

void MembraneSolver::move(const Doubles& share) {
    for (int i = 0; i < count(trials_); ++i)
        if (rows_[i] >= 0) trials_[i].node.position += share * correction_[rows_[i]];
}

StepReport MembraneSolver::iterate(const Membrane& membrane, const RateStencil& stencil,
                                   const NewtonTolerances& tolerances, const NodeState& state) {
    constexpr double kLargestStrain = 0.5;
    StepReport report;
    Doubles lastWork = 0;
    for (Doubles::Mask isGoing = -1; any(isGoing);) {
        if (report.fails(isGoing & (report.solves >= tolerances.newtonIterations), StepReport::Outcome::NewtonStalled))
            break;
        assemble(membrane, stencil, state);
        const Doubles back = any(lastWork > 0) ? overshoot(lastWork, work()) : 0;
        if (any(back > 0)) move(-back);
        lastWork = 0;
        const Doubles::Mask solves = isGoing & (back == 0);
        if (!any(solves)) continue;
        report.solves += select(solves, Doubles(1), 0);
        solveBanded();
        const Doubles strain = largestStrain(membrane);
        const Doubles share = select(solves, kLargestStrain / max(strain, kLargestStrain), 0);
        Doubles farthest = 0;
        for (Vec3s& change : correction_) {
            change = change * share;
            farthest = max(farthest, max(abs(change.x), max(abs(change.y), abs(change.z))));
        }
        lastWork = work();
        if (report.fails(0 * lastWork != 0, StepReport::Outcome::NotFinite)) break;
        move(1);
        isGoing &= ~(solves & ((strain <= tolerances.correction) | (farthest <= tolerances.move)));
        lastWork = select(isGoing, lastWork, 0);
    }
    return report;
}

StepReport MembraneSolver::step(const Membrane& membrane, const RateStencil& stencil,
                                const NewtonTolerances& tolerances, NodeState& state) {
    state.predict(membrane.supports, membrane.response, stencil, trials_);
    number(membrane);
    StepReport report;
    inlined([&] { report = iterate(membrane, stencil, tolerances, state); });
    if (report.outcome == StepReport::Outcome::Converged) state.advance(membrane.supports, trials_, stencil);
    return report;
}

}  // namespace sinew
