#include "solvers/sheet_muscle.hpp"

#include "solvers/muscle_path.hpp"

namespace sinew {
namespace {

constexpr double kLeastArea = 1e-8;  // [m^2]

/// A sheet lies on its neighbours along its whole face, so it is tied more firmly than a slender muscle.
constexpr double kSheetHold = 2;

}  // namespace

template <class PositionOf>
std::vector<double> SheetMuscle::areasAround(const PositionOf& at) const {
    std::vector<double> areas(rest_.size(), kLeastArea);
    for (int fibre = 0; fibre + 1 < fibres_; ++fibre) {
        for (int s = fibre * rows_; s + 1 < (fibre + 1) * rows_; ++s) {
            const double quarter = (at(s + rows_ + 1) - at(s)).cross(at(s + rows_) - at(s + 1)).norm() / 8;
            for (const int corner : {s, s + 1, s + rows_, s + rows_ + 1}) areas[corner] += quarter;
        }
    }
    return areas;
}

SheetMuscle::SheetMuscle(int fibres, std::vector<BeamNode> rest, std::vector<double> thickness,
                         std::vector<double> belly)
    : fibres_(fibres),
      rows_(count(rest) / fibres),
      rest_(std::move(rest)),
      thickness_(std::move(thickness)),
      belly_(std::move(belly)),
      restAreas_(areasAround([&](int s) { return rest_[s].position; })),
      restLength_(pathLength(std::span(rest_).subspan(fibres_ / 2 * std::ptrdiff_t{rows_}, rows_))) {
    for (int s = 0; s < count(rest_); ++s) {
        restVolume_ += restAreas_[s] * thickness_[s];
        if (s + rows_ >= count(rest_) || (s + 1) % rows_ == 0) continue;
        for (const Triangle& t : {Triangle{s, s + 1, s + rows_ + 1}, Triangle{s + rows_, s + rows_ + 1, s}}) {
            Corners corners;
            corners << rest_[t[0]].position, rest_[t[1]].position, rest_[t[2]].position;
            const Vec3 fibre = corners.col(1) - corners.col(0);
            // Where fibres meet at an insertion the triangle is a sliver. It is widened, to keep its strain bounded.
            const Vec3 side = across(corners.col(2) - corners.col(0), fibre.normalized());
            const double narrowest = 0.35 * fibre.norm();
            if (side.norm() < narrowest)
                corners.col(2) += (side.norm() > 1e-9 ? side.normalized() : fibre.unitOrthogonal()) * narrowest - side;
            const double depth = (thickness_[t[0]] + thickness_[t[1]] + thickness_[t[2]]) / 3 *
                                 std::clamp(side.norm() / narrowest, 0.1, 1.0);
            cells_.push_back({membraneElement({nodeOf(t[0]), nodeOf(t[1]), nodeOf(t[2])}, corners, fibre, depth), t,
                              corners.colwise() - corners.col(0)});
        }
    }
}

void SheetMuscle::pose(const MuscleMaterial& material, std::span<const BeamNode> paths, double activation,
                       Membrane& membrane) const {
    const double modulus = activeModulus(material, activation);
    const double shear = material.crossFibreRatio * modulus / 3;
    const double restStrain = material.tone + material.contraction * activation / 2;
    const double hold = kSheetHold * modulus / (kFasciaLength * kFasciaLength * kMuscleDensity);
    const double frequency =
        std::sqrt(hold + kPi * kPi * modulus * restStrain / (restLength_ * restLength_ * kMuscleDensity));
    membrane.supports.assign(rest_.size(), {});
    membrane.masses.resize(rest_.size());
    for (int first = 0; first < count(rest_); first += rows_) {
        std::array<BeamNode, kMostPathNodes> targets;
        std::array<double, kMostPathNodes> lengths{};
        std::copy_n(&paths[first], rows_, targets.begin());
        for (int e = 0; e + 1 < rows_; ++e) {
            const double belly = (belly_[first + e] + belly_[first + e + 1]) / 2;
            lengths[e] = (rest_[first + e + 1].position - rest_[first + e].position).norm() *
                         (1 - material.contraction * activation * belly);
        }
        respace(std::span(targets).first(rows_), std::span(lengths).first(rows_ - 1));
        for (int row = 0, s = first; row < rows_; ++row, ++s) {
            const double mass = kMuscleDensity * restAreas_[s] * thickness_[s];
            NodeSupport& support = membrane.supports[nodeOf(s)];
            membrane.masses[nodeOf(s)] = mass;
            support.target = targets[row];
            support.clamped = row == 0 || row + 1 == rows_;
            support.load.head<3>() = mass * gravityChange(targets[row].frame * rest_[s].frame.conjugate());
            support.stiffness.setConstant(hold * mass);
            support.damping.setConstant(2 * material.dampingRatio * frequency * mass);
        }
    }
    membrane.elements.resize(cells_.size());
    for (int c = 0; c < count(cells_); ++c) {
        MembraneElement& element = membrane.elements[c] = cells_[c].element;
        element.shearModulus = shear;
        element.fibreModulus = std::max(modulus - 3 * shear, 0.1 * modulus);
        element.stiffening = material.stiffening;
        element.fibreRestStretch = 1 / (1 + restStrain);
        // The unloaded shape follows the paths: on its targets an element has its bind shape, turned with its fibre.
        Corners targets;
        for (int k = 0; k < 3; ++k) targets.col(k) = membrane.supports[element.nodes[k]].target.position;
        const Quat turn =
            membrane.supports[element.nodes[0]].target.frame * rest_[cells_[c].sections[0]].frame.conjugate();
        element.shifts = turn.toRotationMatrix() * cells_[c].rest - (targets.colwise() - targets.col(0));
        const Corners borne = elasticGradient(element, targets);
        for (int k = 0; k < 3; ++k) membrane.supports[element.nodes[k]].load.head<3>() += borne.col(k);
    }
}

void SheetMuscle::shape(const MuscleMaterial& material, std::span<const BeamNode> nodes, double activation,
                        const Vec3& origin, std::span<TubeSection> sections) const {
    const auto at = [&](int s) { return nodes[nodeOf(s)].position; };
    const bool inflates = material.volumeMethod == VolumeMethod::Inflate;
    const std::vector<double> areas = areasAround(at);
    std::vector<double> thickness(rest_.size());
    double unkept = 0;
    double volume = 0;
    double swelling = 0;  // the volume that one unit of further swelling adds
    const auto swellAt = [&](int s) { return (0.1 + belly_[s]) * (inflates ? 1 : thickness[s]); };
    for (int s = 0; s < count(rest_); ++s) {
        const double thinning =
            inflates ? 1 : std::pow(std::clamp(restAreas_[s] / areas[s], 0.5, 1.6), material.volumeGain);
        const double gather = belly_[s] * (2 * std::sin(kPi * (s % rows_) / (rows_ - 1)) - 1);
        thickness[s] = thickness_[s] * thinning * std::exp(0.4 * material.bulge * activation * gather);
        unkept += areas[s] * thickness_[s];
        volume += areas[s] * thickness[s];
        swelling += areas[s] * swellAt(s);
    }
    const double swell =
        (unkept * std::pow(std::min(restVolume_ / unkept, 3.0), material.volumeGain) - volume) / swelling;
    for (int s = 0; s < count(rest_); ++s) {
        const int before = s >= rows_ ? s - rows_ : s;
        const int after = s + rows_ < count(rest_) ? s + rows_ : s;
        const Vec3 tangent = (at((s + 1) % rows_ == 0 ? s : s + 1) - at(s % rows_ == 0 ? s : s - 1)).normalized();
        const Vec3 athwart = across(at(after) - at(before), tangent) * rows_ / (after - before);
        const double depth = std::max(thickness[s] + swell * swellAt(s), 0.1 * thickness[s]);
        // Where fibres close up, the frame that the bones carry keeps the sheet from flipping.
        const Vec3 wideAxis =
            across(athwart + depth / 2 * (nodes[nodeOf(s)].frame * Vec3::UnitY()), tangent).normalized();
        const double halfWidth = std::max((after - before > rows_ ? 0.75 : 0.45) * athwart.norm(), depth / 2);
        sections[s] = {(at(s) - origin).cast<float>(), tangent.cast<float>(), wideAxis.cast<float>(),
                       Vec2(halfWidth, depth / 2).cast<float>()};
    }
}

}  // namespace sinew
