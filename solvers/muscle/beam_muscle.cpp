#include "solvers/muscle/beam_muscle.hpp"

#include "solvers/muscle/rest_muscle.hpp"

namespace sinew {
namespace {

/// The logarithm of what full effort adds to the section at the belly's centre of mass, beyond what its shortening
/// does. With it a flexed and tensed upper arm gains the tenth in girth that is measured on athletes.
constexpr double kGathering = 0.17;
constexpr double kRounding = 0.4;      // how far full effort takes a section towards a circle
constexpr double kConfinedHold = 0.7;  // the share of that which a confined belly's neighbours prevent

constexpr double kShortestBelly = 0.6;
constexpr double kLongestBelly = 1.5;
constexpr double kLeastBelly = 1e-6;  // of the length; a ligament has none

/// `value`, bent smoothly so that it stays between `low` (< 1) and `high` (> 1) and is unchanged near 1.
Doubles softLimit(const Doubles& value, double low, double high) {
    const Doubles x = (value - 1) * select(value < 1, Doubles(1 / (1 - low)), 1 / (high - 1));
    return 1 + (value - 1) / sqrt(sqrt(1 + square(square(x))));
}

}  // namespace

BeamMuscle::BeamMuscle(std::vector<BeamNodes> rest, std::vector<Girth> girths, const Seat& seat)
    : rest_(std::move(rest)), girths_(std::move(girths)), seat_(seat) {
    for (int i = 0; i < count(rest_); ++i)
        flesh_.push_back(unbrokenBelly([&](int node) { return girths_[node].belly; }, i, count(rest_)));
    const auto areaAt = [&](int i) { return kPi * girths_[i].wide * girths_[i].narrow; };
    std::vector<Doubles> volumeBefore{0};
    for (int e = 0; e + 1 < count(rest_); ++e) {
        lengths_.push_back((rest_[e + 1].position - rest_[e].position).norm());
        restLength_ += lengths_[e];
        bellyLength_ += lengths_[e] * elementBelly(e);
        volumeBefore.push_back(volumeBefore[e] + lengths_[e] * (areaAt(e) + areaAt(e + 1)) / 2);
    }
    bellyLength_ = max(bellyLength_, kLeastBelly * restLength_);
    for (int i = 0; i < count(rest_); ++i) {
        const Doubles angle = kPi * volumeBefore[i] / volumeBefore.back();
        gather_.push_back(girths_[i].belly * Doubles::of([&](int lane) { return 2 * std::sin(angle[lane]) - 1; }));
        peakArea_ = max(peakArea_, areaAt(i));
    }
    std::vector<MuscleSection> sections(rest_.size());
    placeSections(rest_, Vec3::Zero(), sections);
    restVolume_ = tubeVolume(sections);
}

void BeamMuscle::makeElements(const MuscleMaterial& material, const Doubles& activation, Beam& beam) const {
    constexpr double kThinnest = 0.3;  // of the peak's axial stiffness, so that no one element takes all the stretch
    const Doubles modulus = activeModulus(material, activation);
    for (int e = 0; e < count(lengths_); ++e) {
        const Doubles wide = (girths_[e].wide + girths_[e + 1].wide) / 2;
        const Doubles narrow = (girths_[e].narrow + girths_[e + 1].narrow) / 2;
        const Doubles tendon = 1 - elementBelly(e);
        const Doubles along = max(modulus + square(tendon) * (material.tendonRatio * material.youngsModulus - modulus),
                                  kThinnest * material.youngsModulus * peakArea_ / (kPi * wide * narrow));
        beam.elements[e] = ellipticalElement(lengths_[e], wide, narrow,
                                             {along, material.crossFibreRatio * along * (1.0 / 3), kMuscleDensity,
                                              mix(material.stiffening, material.tendonStiffening, tendon)});
    }
}

/// Finds the one tension [N] at which the elements, in series, span `length`, and their lengths and strains under it.
Doubles BeamMuscle::balance(const MuscleMaterial& material, const Doubles& length, const Doubles& activation,
                            const Beam& beam, std::span<Doubles> lengths, std::span<Doubles> strains) const {
    const Doubles bellyScale = softLimit(1 + (length - restLength_) / bellyLength_, kShortestBelly, kLongestBelly);
    const Doubles evenScale = length / (restLength_ + (bellyScale - 1) * bellyLength_);
    std::array<Doubles, kMostPathNodes> unloaded;
    Doubles tension = material.tone * material.youngsModulus * peakArea_;  // as at rest
    for (int iteration = 0; iteration < 20; ++iteration) {                 // Newton, from below on a concave curve
        Doubles shortfall = length;
        Doubles compliance = 0;
        for (int e = 0; e < count(lengths_); ++e) {
            const AxialResponse response = axialResponse(beam.elements[e], tension);
            if (iteration == 0) {
                const Doubles passive = lengths_[e] * mix(Doubles(1), bellyScale, elementBelly(e)) * evenScale;
                unloaded[e] =
                    passive * (1 - material.contraction * activation * elementBelly(e)) / (1 + response.strain);
            }
            strains[e] = response.strain;
            lengths[e] = unloaded[e] * (1 + response.strain);
            shortfall -= lengths[e];
            compliance += unloaded[e] * response.compliance;
        }
        const Doubles::Mask isShort = shortfall >= 1e-6 * length;
        if (!any(isShort)) break;
        tension += select(isShort, shortfall / compliance, 0);
    }
    return tension;
}

/// [rad/s], estimated from the fascia and from a taut shear beam that carries the muscle's mass.
Doubles BeamMuscle::lowestFrequency(const MuscleMaterial& material, const Doubles& activation,
                                    const Doubles& tension) const {
    const Doubles modulus = activeModulus(material, activation);
    const Doubles shear = 0.1 * material.crossFibreRatio * modulus * restVolume_ / restLength_;
    return sqrt(
        (modulus / (kFasciaLength * kFasciaLength) + kPi * kPi * (tension + shear) / (restLength_ * restVolume_)) /
        kMuscleDensity);
}

void BeamMuscle::tie(const MuscleMaterial& material, std::span<const BeamNodes> path, const Doubles& activation,
                     Beam& beam) const {
    std::array<Doubles, kMostPathNodes> lengths;
    std::array<Doubles, kMostPathNodes> strains;
    const Doubles tension = balance(material, pathLength(path), activation, beam, lengths, strains);
    std::array<BeamNodes, kMostPathNodes> targets;
    respace(path, lengths, targets);
    for (int i = 0; i < count(rest_); ++i) beam.supports[i] = {targets[i], i == 0 || i == count(lengths_)};

    const Doubles hold =
        activeModulus(material, activation) / (kFasciaLength * kFasciaLength * kMuscleDensity);  // per kg
    const Doubles damping = 2 * material.dampingRatio * lowestFrequency(material, activation, tension);
    for (int e = 0; e < count(lengths_); ++e) {
        BeamElement& element = beam.elements[e];
        const ElementShape shape(targets[e], targets[e + 1]);
        element.restLength = lengths[e] / (1 + strains[e]);
        setRestShape(element, shape);
        // A Simo-Reissner rod shears over once its tension passes kGA. Taut fibres do not, so tension adds to kGA.
        Vec3s& stiffness = element.forceStiffness;
        stiffness.z = stiffness.y += 2 * tension;
        const Vec3s chord = element.restStretch.normalized();  // the tension acts along it
        element.restStretch -= chord.cwiseProduct({strains[e], tension / stiffness.y, tension / stiffness.y});
        const ElementGradient borne = elasticGradient(element, shape);
        // A thin tendon weighs little but is held by its sheath, so it is tied as if it were thicker.
        const Doubles tiedMass = max(element.mass.translation, 0.15 * kMuscleDensity * peakArea_ * lengths_[e]) / 2;
        const Isotropic tied{tiedMass, tiedMass * peakArea_};
        // The sheath also keeps sections from spinning, most firmly where the path turns sharply.
        const Doubles kink = 1 - chord.x + (element.restCurvature * lengths[e]).squaredNorm() / 8;
        const Doubles sheath = lengths_[e] * (tension / 4 + 4 * kink * (stiffness.x + 2 * stiffness.y));
        const auto addTo = [&](NodeSupport& support, const Vec6s& load) {
            support.load += load;
            support.stiffness = support.stiffness + tied * hold + Isotropic{0, sheath};
            support.damping = support.damping + tied * damping;
        };
        addTo(beam.supports[e], borne.a);
        addTo(beam.supports[e + 1], borne.b);
        if (e > 0)
            beam.supports[e].load.translation += (beam.elements[e - 1].mass.translation + element.mass.translation) /
                                                 2 * (targets[e].frame * rest_[e].frame.conjugate()).gravityChange();
    }
}

void BeamMuscle::pose(const MuscleMaterial& material, std::span<const BeamNodes> path, const Doubles& activation,
                      Beam& beam) const {
    beam.elements.resize(lengths_.size());
    beam.supports.resize(rest_.size());
    inlined([&] {
        makeElements(material, activation, beam);
        tie(material, path, activation, beam);
    });
}

void BeamMuscle::placeSections(std::span<const BeamNodes> nodes, const Vec3& origin,
                               std::span<MuscleSection> sections) const {
    for (int i = 0; i < count(nodes); ++i) {
        const Mat3s axes = nodes[i].frame.matrix();
        sections[i] = {nodes[i].position - Vec3s::all(origin), axes.x, axes.y, girths_[i].wide, girths_[i].narrow};
    }
}

void BeamMuscle::keepVolume(const MuscleMaterial& material, const Doubles& activation,
                            std::span<MuscleSection> sections) const {
    const int last = count(sections) - 1;
    std::array<Doubles, kMostPathNodes> lengths;
    std::array<Doubles, kMostPathNodes> heights;
    for (int e = 0; e < last; ++e) {
        lengths[e] = (sections[e + 1].centre - sections[e].centre).norm();
        heights[e] = heightOf(sections[e], sections[e + 1]);
    }
    const auto volume = [&] {
        Doubles sum = 0;
        for (int e = 0; e < last; ++e) sum += heights[e] * meanArea(sections[e], sections[e + 1]);
        return sum;
    };
    const Doubles unkept = volume();
    const Doubles wanted = unkept * pow(min(restVolume_ / unkept, 3), material.volumeGain);

    const Doubles firmness = material.bulge * firmnessAt(activation);
    std::array<Girth, kMostPathNodes> bulged;
    const Doubles::Mask isLigament = bellyLength_ <= kLeastBelly * restLength_;  // it swells all along
    for (int i = 0; i <= last; ++i) {
        const auto& [wide, narrow, belly] = girths_[i];
        const int before = std::max(i - 1, 0);
        const int after = std::min(i, last - 1);
        const Doubles stretch =
            softLimit((lengths[before] + lengths[after]) / (lengths_[before] + lengths_[after]), 0.5, 2);
        const Doubles logArea = select(material.inflates, 0, -flesh_[i] * material.volumeGain * log(stretch)) +
                                kGathering * firmness * gather_[i];
        const Doubles round = sqrt(wide * narrow);
        const Doubles rounding = min(kRounding * firmness, 1) * belly * (1 - kConfinedHold * seat_.confinement);
        const Doubles roundedWide = mix(wide, round, rounding);
        const Doubles roundedNarrow = mix(narrow, round, rounding);
        const Doubles scale = round / sqrt(roundedWide * roundedNarrow);
        const Doubles thickening = (1 + seat_.confinement) / 2;  // its share of the change in area
        bulged[i] = {roundedWide * scale * exp((1 - thickening) * logArea),
                     roundedNarrow * scale * exp(thickening * logArea), select(isLigament, 1, flesh_[i])};
    }
    // A tendon that crosses a belly is only a groove in its face, and rises with the flesh on either side.
    const auto gainAt = [&](int i) { return bulged[i].narrow - girths_[i].narrow; };
    for (int i = 1; i < last; ++i)
        bulged[i].narrow += (flesh_[i] - girths_[i].belly) * ((gainAt(i - 1) + gainAt(i + 1)) / 2 - gainAt(i));
    for (int i = 0; i <= last; ++i)
        sections[i].centre += sections[i].wideAxis * (seat_.wide * (bulged[i].wide - girths_[i].wide)) +
                              sections[i].narrowAxis() * (seat_.narrow * gainAt(i));
    for (int e = 0; e < last; ++e) heights[e] = heightOf(sections[e], sections[e + 1]);

    // Volume is quadratic in one further swelling of the belly, so three samples give that swelling exactly.
    const Doubles thickness = sqrt(peakArea_ / kPi);
    const auto swell = [&](const Doubles& amount) {
        for (int i = 0; i <= last; ++i) {
            const auto swollen = [&](const Doubles& radius) {
                return max(radius + amount * bulged[i].belly * select(material.inflates, thickness, radius),
                           0.1 * radius);
            };
            sections[i].wide = swollen(bulged[i].wide);
            sections[i].narrow = swollen(bulged[i].narrow);
        }
        return volume();
    };
    const Doubles c = swell(0);
    const Doubles one = swell(1) - c;
    const Doubles a = (swell(2) - c) / 2 - one;
    const Doubles b = one - a;
    swell(2 * (wanted - c) / (b + sqrt(max(b * b + 4 * a * (wanted - c), 0))));
}

void BeamMuscle::shape(const MuscleMaterial& material, std::span<const BeamNodes> nodes, const Doubles& activation,
                       const Vec3& origin, std::span<MuscleSection> sections) const {
    inlined([&] {
        placeSections(nodes, origin, sections);
        keepVolume(material, activation, sections);
    });
}

}  // namespace sinew
