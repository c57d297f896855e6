#include "solvers/membrane.hpp"

namespace sinew {
namespace {

using Deformation = Eigen::Matrix<double, 3, 2>;

Deformation deformationOf(const MembraneElement& element, const Corners& corners) {
    const Corners shifted = corners + element.shifts;
    return (shifted.colwise() - shifted.col(0)) * element.gradients;
}

/// Below this squared area ratio the thickness term goes on as a straight line, so that a crushed triangle stays
/// finite.
constexpr double kLeastDeterminant = 0.2;

/// Overwrites `b` with the solution.
void solveBanded(Eigen::MatrixXd& band, Eigen::VectorXd& b) {
    const Eigen::Index size = b.size();
    const auto below = [&](Eigen::Index j) { return std::min(band.rows(), size - j) - 1; };
    for (Eigen::Index j = 0; j < size; ++j) {
        const Eigen::Index length = below(j);
        band.col(j) /= std::sqrt(band(0, j));
        for (Eigen::Index k = 1; k <= length; ++k)
            band.col(j + k).head(length - k + 1) -= band(k, j) * band.col(j).segment(k, length - k + 1);
        b[j] /= band(0, j);
        b.segment(j + 1, length) -= b[j] * band.col(j).segment(1, length);
    }
    for (Eigen::Index j = size - 1; j >= 0; --j)
        b[j] = (b[j] - band.col(j).segment(1, below(j)).dot(b.segment(j + 1, below(j)))) / band(0, j);
}

}  // namespace

MembraneElement membraneElement(const Triangle& nodes, const Corners& rest, const Vec3& fibre, double thickness) {
    Deformation edges;
    edges << rest.col(1) - rest.col(0), rest.col(2) - rest.col(0);
    const Vec3 normal = edges.col(0).cross(edges.col(1));
    Deformation axes;
    axes.col(0) = across(fibre, normal.normalized()).normalized();
    axes.col(1) = normal.normalized().cross(axes.col(0));
    MembraneElement element;
    element.nodes = nodes;
    element.gradients.bottomRows<2>() = (axes.transpose() * edges).inverse();
    element.gradients.row(0) = -element.gradients.row(1) - element.gradients.row(2);
    element.volume = thickness * normal.norm() / 2;
    return element;
}

double elasticEnergy(const MembraneElement& element, const Corners& corners) {
    const Deformation f = deformationOf(element, corners);
    const Eigen::Matrix2d c = f.transpose() * f;
    const double held = std::max(c.determinant(), kLeastDeterminant);
    const double strain = f.col(0).norm() / element.fibreRestStretch - 1;
    const double b = element.stiffening;
    const double fibre = b > 0 && strain > 0 ? (std::expm1(b * strain) - b * strain) / (b * b) : strain * strain / 2;
    return element.volume * (element.shearModulus / 2 * (c.trace() + (2 - c.determinant() / held) / held - 3) +
                             element.fibreModulus * fibre);
}

Corners elasticGradient(const MembraneElement& element, const Corners& corners, Mat9* stiffness) {
    const Deformation f = deformationOf(element, corners);
    const Eigen::Matrix2d c = f.transpose() * f;
    const double held = std::max(c.determinant(), kLeastDeterminant);
    const double mu = element.shearModulus * element.volume;
    const double stretch = std::sqrt(c(0, 0)) + 1e-12;
    const double strain = stretch / element.fibreRestStretch - 1;
    const double growth = element.stiffening > 0 && strain > 0 ? std::expm1(element.stiffening * strain) : 0;
    const double modulus = element.fibreModulus * element.volume / element.fibreRestStretch;
    const double pull = modulus * (growth > 0 ? growth / element.stiffening : strain);

    Eigen::Matrix2d adjugate;
    adjugate << c(1, 1), -c(0, 1), -c(0, 1), c(0, 0);
    Eigen::Matrix2d stress = mu * (Eigen::Matrix2d::Identity() - adjugate / (held * held));  // second Piola-Kirchhoff
    stress(0, 0) += pull / stretch;
    if (stiffness != nullptr) {
        // Rows: the change of C's entries 11, 22 and 12 with the nine unknowns.
        Eigen::Matrix<double, 3, 9> change;
        for (Eigen::Index k = 0; k < 3; ++k) {
            const double along = element.gradients(k, 0);
            const double athwart = element.gradients(k, 1);
            change.middleCols<3>(3 * k) << 2 * along * f.col(0).transpose(), 2 * athwart * f.col(1).transpose(),
                (along * f.col(1) + athwart * f.col(0)).transpose();
        }
        const Vec3 slope(c(1, 1), c(0, 0), -2 * c(0, 1));  // of det C
        Mat3 curvature;
        curvature << 0, 1, 0, 1, 0, 0, 0, 0, -2;
        Mat3 moduli =
            mu / (held * held) * (slope * slope.transpose() / std::max(c.determinant(), 1e-6) - curvature / 2);
        moduli(0, 0) += (modulus * (1 + growth) / element.fibreRestStretch - pull / stretch) / (4 * stretch * stretch);
        *stiffness = change.transpose().lazyProduct((moduli * change).eval());
        const double least = stress.trace() / 2 - std::hypot((stress(0, 0) - stress(1, 1)) / 2, stress(0, 1));
        const Mat3 geometric = element.gradients * (stress - std::min(least, 0.0) * Eigen::Matrix2d::Identity()) *
                               element.gradients.transpose();
        for (Eigen::Index a = 0; a < 3; ++a)
            for (Eigen::Index b = 0; b < 3; ++b)
                stiffness->block<3, 3>(3 * a, 3 * b).diagonal().array() += geometric(a, b);
    }
    return f * stress * element.gradients.transpose();
}

void MembraneSolver::add(int rowNode, int columnNode, const Mat3& block) {
    const int row = unknowns_[rowNode];
    const int column = unknowns_[columnNode];
    if (column < 0 || row < column) return;
    for (int j = 0; j < 3; ++j)
        for (int i = row == column ? j : 0; i < 3; ++i) band_(row + i - column - j, column + j) += block(i, j);
}

void MembraneSolver::assemble(const Membrane& membrane, const RateStencil& stencil, const NodeState& state) {
    band_.setZero();
    for (int i = 0; i < count(nodes_); ++i) {
        if (unknowns_[i] < 0) continue;
        const NodeSupport& support = membrane.supports[i];
        const auto moveOf = [](const BeamNode& to, const BeamNode& from) {
            return (Vec6() << to.position - from.position, Vec3::Zero()).finished();
        };
        const Vec6 velocity = state.motion[i].velocityAfter(moveOf(nodes_[i], state.nodes[i]), stencil);
        const Vec6 targetVelocity =
            state.targetMotion[i].velocityAfter(moveOf(support.target, state.targets[i]), stencil);
        const Vec6 force = support.load -
                           membrane.masses[i] * state.feltAcceleration(i, support, velocity, targetVelocity, stencil) -
                           support.damping.cwiseProduct(velocity - targetVelocity);
        Mat3 tie = support.contactStiffness;
        tie.diagonal() += support.stiffness.head<3>();
        force_.segment<3>(unknowns_[i]) = force.head<3>() - tie * (nodes_[i].position - support.target.position);
        tie.diagonal().array() +=
            stencil.current * (stencil.current * membrane.masses[i] + support.damping.head<3>().array());
        add(i, i, tie);
    }
    Mat9 stiffness;
    for (const MembraneElement& element : membrane.elements) {
        Corners corners;
        for (int k = 0; k < 3; ++k) corners.col(k) = nodes_[element.nodes[k]].position;
        const Corners gradient = elasticGradient(element, corners, &stiffness);
        for (Eigen::Index a = 0; a < 3; ++a) {
            if (unknowns_[element.nodes[a]] < 0) continue;
            force_.segment<3>(unknowns_[element.nodes[a]]) -= gradient.col(a);
            for (Eigen::Index b = 0; b < 3; ++b)
                add(element.nodes[a], element.nodes[b], stiffness.block<3, 3>(3 * a, 3 * b));
        }
    }
}

StepReport MembraneSolver::step(const Membrane& membrane, const RateStencil& stencil,
                                const NewtonTolerances& tolerances, NodeState& state) {
    state.predict(membrane.supports, nodes_);
    unknowns_.clear();
    int size = 0;
    for (const NodeSupport& support : membrane.supports) unknowns_.push_back(support.clamped ? -1 : (size += 3) - 3);
    int width = 3;
    for (const MembraneElement& element : membrane.elements)
        for (const int a : element.nodes)
            for (const int b : element.nodes)
                if (unknowns_[b] >= 0) width = std::max(width, unknowns_[a] - unknowns_[b] + 3);
    band_.resize(width, size);
    force_.resize(size);

    const auto correction = [&](int i) {
        return unknowns_[i] < 0 ? Vec3::Zero() : Vec3(correction_.segment<3>(unknowns_[i]));
    };
    const auto move = [&](double share) {
        for (int i = 0; i < count(nodes_); ++i) nodes_[i].position += share * correction(i);
    };
    StepReport report;
    double work = 0;
    while (report.solves < tolerances.newtonIterations) {
        assemble(membrane, stencil, state);
        if (const double back = work > 0 ? overshoot(work, force_.dot(correction_)) : 0; back > 0) {
            move(-back);
            work = 0;
            continue;
        }
        ++report.solves;
        solveBanded(band_, correction_ = force_);
        if (!correction_.allFinite()) return {StepReport::Outcome::LinearSolveFailed, report.solves, 0, std::nan("")};
        double strain = 0;
        for (const MembraneElement& element : membrane.elements) {
            Corners moves;
            moves << correction(element.nodes[0]), correction(element.nodes[1]), correction(element.nodes[2]);
            strain = std::max(strain, (moves * element.gradients).norm());
        }
        constexpr double kLargestStrain = 0.5;
        if (strain > kLargestStrain) correction_ *= kLargestStrain / strain;
        move(1);
        work = force_.dot(correction_);
        if (strain > tolerances.correction && correction_.lpNorm<Eigen::Infinity>() > tolerances.move) continue;
        state.advance(membrane.supports, nodes_, stencil);
        return report;
    }
    report.outcome = StepReport::Outcome::NewtonStalled;
    return report;
}

}  // namespace sinew
