#include "solvers/beam_muscle.hpp"

#include "solvers/muscle_path.hpp"

namespace sinew {
namespace {

constexpr double kShortestBelly = 0.6;
constexpr double kLongestBelly = 1.5;

/// `value`, bent smoothly so that it stays between `low` (< 1) and `high` (> 1) and is unchanged near 1.
double softLimit(double value, double low, double high) {
    const double room = value < 1 ? 1 - low : high - 1;
    const double x = (value - 1) / room;
    return 1 + room * x / std::sqrt(std::sqrt(1 + x * x * x * x));
}

void placeSections(std::span<const BeamNode> nodes, const Vec3& origin, std::span<TubeSection> sections) {
    for (int i = 0; i < count(nodes); ++i) {
        const Mat3f axes = nodes[i].frame.toRotationMatrix().cast<float>();
        sections[i] = {(nodes[i].position - origin).cast<float>(), axes.col(0), axes.col(1), sections[i].radii};
    }
}

}  // namespace

BeamMuscle::BeamMuscle(std::vector<BeamNode> rest, std::vector<Vec2> radii, std::vector<double> belly)
    : rest_(std::move(rest)), radii_(std::move(radii)), belly_(std::move(belly)) {
    std::vector<double> bellyBefore{0};
    for (int e = 0; e + 1 < count(rest_); ++e) {
        lengths_.push_back((rest_[e + 1].position - rest_[e].position).norm());
        restLength_ += lengths_[e];
        bellyBefore.push_back(bellyLength_ += lengths_[e] * elementBelly(e));
    }
    std::vector<TubeSection> sections(rest_.size());
    for (int i = 0; i < count(rest_); ++i) {
        gather_.push_back(belly_[i] * (2 * std::sin(kPi * bellyBefore[i] / bellyLength_) - 1));
        peakArea_ = std::max(peakArea_, kPi * radii_[i].prod());
        sections[i].radii = radii_[i].cast<float>();
    }
    placeSections(rest_, rest_[0].position, sections);
    restVolume_ = tubeVolume(sections);
}

void BeamMuscle::makeElements(const MuscleMaterial& material, double activation, Beam& beam) const {
    constexpr double kThinnest = 0.3;  // of the peak's axial stiffness, so that no one element takes all the stretch
    const double modulus = activeModulus(material, activation);
    beam.elements.resize(lengths_.size());
    for (int e = 0; e < count(lengths_); ++e) {
        const Vec2 radii = (radii_[e] + radii_[e + 1]) / 2;
        const double tendon = 1 - elementBelly(e);
        const double along =
            std::max(modulus + tendon * tendon * (material.tendonRatio * material.youngsModulus - modulus),
                     kThinnest * material.youngsModulus * peakArea_ / (kPi * radii.prod()));
        beam.elements[e] = ellipticalElement(lengths_[e], radii.x(), radii.y(),
                                             {along, material.crossFibreRatio * along / 3, kMuscleDensity,
                                              mix(material.stiffening, material.tendonStiffening, tendon)});
    }
}

/// Finds the one tension [N] at which the elements, in series, span `length`, and their lengths under it.
double BeamMuscle::balance(const MuscleMaterial& material, double length, double activation, const Beam& beam,
                           std::span<double> lengths) const {
    const double restingTension = material.tone * material.youngsModulus * peakArea_;
    const double bellyScale = softLimit(1 + (length - restLength_) / bellyLength_, kShortestBelly, kLongestBelly);
    const double evenScale = length / (restLength_ + (bellyScale - 1) * bellyLength_);
    std::array<double, kMostPathNodes> unloaded{};
    for (int e = 0; e < count(lengths_); ++e) {
        const double passive = lengths_[e] * mix(1.0, bellyScale, elementBelly(e)) * evenScale;
        const double restStrain = -material.contraction * activation * elementBelly(e);
        unloaded[e] = passive * (1 + restStrain) / (1 + axialResponse(beam.elements[e], restingTension).strain);
    }
    double tension = restingTension;
    for (int iteration = 0; iteration < 20; ++iteration) {  // Newton, from below on a concave curve
        double shortfall = length;
        double compliance = 0;
        for (int e = 0; e < count(lengths_); ++e) {
            const AxialResponse response = axialResponse(beam.elements[e], tension);
            lengths[e] = unloaded[e] * (1 + response.strain);
            shortfall -= lengths[e];
            compliance += unloaded[e] * response.compliance;
        }
        if (shortfall < 1e-6 * length) break;
        tension += shortfall / compliance;
    }
    return tension;
}

/// [rad/s], estimated from the fascia and from a taut shear beam that carries the muscle's mass.
double BeamMuscle::lowestFrequency(const MuscleMaterial& material, double activation, double tension) const {
    const double modulus = activeModulus(material, activation);
    const double shear = 0.1 * material.crossFibreRatio * modulus * restVolume_ / restLength_;
    return std::sqrt(
        (modulus / (kFasciaLength * kFasciaLength) + kPi * kPi * (tension + shear) / (restLength_ * restVolume_)) /
        kMuscleDensity);
}

void BeamMuscle::pose(const MuscleMaterial& material, std::span<const BeamNode> path, double activation,
                      Beam& beam) const {
    const int nodeCount = count(rest_);
    makeElements(material, activation, beam);
    std::array<double, kMostPathNodes> lengths{};
    const double tension = balance(material, pathLength(path), activation, beam, lengths);
    std::array<BeamNode, kMostPathNodes> targets;
    std::copy(path.begin(), path.end(), targets.begin());
    respace(std::span(targets).first(nodeCount), std::span(lengths).first(nodeCount - 1));

    const double hold =
        activeModulus(material, activation) / (kFasciaLength * kFasciaLength * kMuscleDensity);  // per kg
    const double damping = 2 * material.dampingRatio * lowestFrequency(material, activation, tension);
    beam.supports.assign(nodeCount, {});
    for (int e = 0; e + 1 < nodeCount; ++e) {
        BeamElement& element = beam.elements[e];
        const double strain = axialResponse(element, tension).strain;
        element.restLength = lengths[e] / (1 + strain);
        setRestShape(element, targets[e], targets[e + 1]);
        // A Simo-Reissner rod shears over once its tension passes kGA. Taut fibres do not, so tension adds to kGA.
        element.forceStiffness.tail<2>().array() += 2 * tension;
        const Vec3 chord = element.restStretch.normalized();  // the tension acts along it
        element.restStretch.x() -= chord.x() * strain;
        element.restStretch.tail<2>() -= tension * chord.tail<2>().cwiseQuotient(element.forceStiffness.tail<2>());
        const ElementGradient borne = elasticGradient(element, targets[e], targets[e + 1]);
        // A thin tendon weighs little but is held by its sheath, so it is tied as if it were thicker.
        const double tiedMass = std::max(element.mass, 0.15 * kMuscleDensity * peakArea_ * lengths_[e]) / 2;
        // The sheath also keeps sections from spinning, most firmly where the path turns sharply.
        const double kink = 1 - chord.x() + (element.restCurvature * lengths[e]).squaredNorm() / 8;
        const double sheath = lengths_[e] * (tension / 4 + 4 * kink * element.forceStiffness.sum());
        Vec6 tied;
        tied << Vec3::Constant(tiedMass), Vec3::Constant(tiedMass * peakArea_);
        for (const int i : {e, e + 1}) {
            NodeSupport& support = beam.supports[i];
            support.load += i == e ? borne.a : borne.b;
            support.load.head<3>() += element.mass / 2 * gravityChange(targets[i].frame * rest_[i].frame.conjugate());
            support.stiffness += hold * tied;
            support.stiffness.tail<3>().array() += sheath;
            support.damping += damping * tied;
        }
    }
    for (int i = 0; i < nodeCount; ++i) beam.supports[i].target = targets[i];
    beam.supports.front().clamped = beam.supports.back().clamped = true;
}

void BeamMuscle::shape(const MuscleMaterial& material, std::span<const BeamNode> nodes, double activation,
                       const Vec3& origin, std::span<TubeSection> sections) const {
    const int last = count(nodes) - 1;
    const bool inflates = material.volumeMethod == VolumeMethod::Inflate;
    const double firmness = material.bulge * activation;
    placeSections(nodes, origin, sections);
    std::array<Vec2, kMostPathNodes> radii;
    for (int i = 0; i <= last; ++i) {
        const int first = std::max(i - 1, 0);
        const int end = std::min(i + 1, last);
        const double restSpan = lengths_[first] + (end - first == 2 ? lengths_[i] : 0);
        const double stretch = softLimit(pathLength(nodes.subspan(first, end - first + 1)) / restSpan, 0.5, 2);
        const double area = std::exp((inflates ? 0 : -belly_[i] * material.volumeGain * std::log(stretch)) +
                                     0.6 * firmness * gather_[i]);
        const Vec2 round = Vec2::Constant(std::sqrt(radii_[i].prod()));
        const Vec2 rounded = mix(radii_[i], round, std::min(0.4 * firmness, 1.0) * belly_[i]);
        radii[i] = rounded * std::sqrt(area * radii_[i].prod() / rounded.prod());
        sections[i].radii = radii_[i].cast<float>();
    }
    const double unkept = tubeVolume(sections);
    const double wanted = unkept * std::pow(std::min(restVolume_ / unkept, 3.0), material.volumeGain);

    // Volume is quadratic in one further swelling of the belly, so three samples give that swelling exactly.
    const double thickness = std::sqrt(peakArea_ / kPi);
    const auto swell = [&](double amount) {
        for (int i = 0; i <= last; ++i) {
            const Vec2 swollen = radii[i] + amount * belly_[i] * (inflates ? Vec2::Constant(thickness) : radii[i]);
            sections[i].radii = swollen.cwiseMax(0.1 * radii[i]).cast<float>();
        }
        return tubeVolume(sections);
    };
    const double c = swell(0);
    const double one = swell(1) - c;
    const double a = (swell(2) - c) / 2 - one;
    const double b = one - a;
    swell(2 * (wanted - c) / (b + std::sqrt(std::max(b * b + 4 * a * (wanted - c), 0.0))));
}

}  // namespace sinew
