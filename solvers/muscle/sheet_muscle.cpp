#include "solvers/muscle/sheet_muscle.hpp"

#include "solvers/muscle/muscle_path.hpp"
#include "solvers/muscle/tube_press.hpp"

namespace sinew {
namespace {

constexpr double kLeastArea = 1e-8;  // [m^2]

/// A sheet lies on its neighbours along its whole face, so it is tied more firmly than a slender muscle.
constexpr double kSheetHold = 2;
/// The logarithm of what full effort adds to its thickness at mid-belly. Set by eye; it has little tendon to draw on.
constexpr double kSheetGathering = 0.25;

Doubles restStrainOf(const MuscleMaterial& material, const Doubles& activation) {
    return material.tone + material.contraction * activation / 2;
}

}  // namespace

/// Leaves the area around each centre in `wide`, which has no other use yet.
void SheetMuscle::measureAreas(std::span<MuscleSection> sections) const {
    const auto at = [&](int s) { return sections[s].centre; };
    for (MuscleSection& section : sections) section.wide = kLeastArea;
    for (int fibre = 0; fibre + 1 < fibres_; ++fibre) {
        for (int s = fibre * rows_; s + 1 < (fibre + 1) * rows_; ++s) {
            const Doubles quarter = (at(s + rows_ + 1) - at(s)).cross(at(s + rows_) - at(s + 1)).norm() / 8;
            for (const int corner : {s, s + 1, s + rows_, s + rows_ + 1}) sections[corner].wide += quarter;
        }
    }
}

void SheetMuscle::addCell(const Triangle& sections) {
    const auto [a, b, c] = sections;
    Corners corners{rest_[a].position, rest_[b].position, rest_[c].position};
    const Vec3s fibre = corners[1] - corners[0];
    // Where fibres meet at an insertion the triangle is a sliver. It is widened, to keep its strain bounded.
    const Vec3s side = (corners[2] - corners[0]).across(fibre.normalized());
    const Doubles narrowest = 0.35 * fibre.norm();
    const Vec3s outward = select(side.norm() > 1e-9, side.normalized(),
                                 Vec3s::of([&](int lane) { return fibre[lane].unitOrthogonal(); }));
    corners[2] += select(side.norm() < narrowest, outward * narrowest - side, Vec3s::Zero());
    const Doubles depth = (thickness(a) + thickness(b) + thickness(c)) / 3 * clamp(side.norm() / narrowest, 0.1, 1);
    const MembraneElement element = membraneElement({nodeOf(a), nodeOf(b), nodeOf(c)}, corners, fibre, depth);
    const Deformation axes = element.deformationOf(corners);
    const Quats toOwn = rest_[a].frame.conjugate();
    cells_.push_back({element, {toOwn * axes.along, toOwn * axes.athwart}});
}

SheetMuscle::SheetMuscle(int fibres, std::vector<BeamNodes> rest, std::vector<Girth> girths, const Doubles& seat)
    : fibres_(fibres),
      rows_(count(rest) / fibres),
      rest_(std::move(rest)),
      girths_(std::move(girths)),
      bending_(fibres, rest_, girths_),
      seat_(seat),
      restLength_(pathLength(std::span(rest_).subspan(fibres_ / 2 * std::ptrdiff_t{rows_}, rows_))) {
    std::vector<MuscleSection> sections(rest_.size());
    for (int s = 0; s < count(rest_); ++s) {
        nodes_.push_back(s % rows_ * fibres_ + s / rows_);
        gather_.push_back(girths_[s].belly * (2 * std::sin(kPi * (s % rows_) / (rows_ - 1)) - 1));
        sections[s].centre = rest_[s].position;
    }
    measureAreas(sections);
    for (int s = 0; s < count(rest_); ++s) {
        restAreas_.push_back(sections[s].wide);
        restVolume_ += restAreas_[s] * thickness(s);
        if (s + rows_ >= count(rest_) || (s + 1) % rows_ == 0) continue;
        addCell({s, s + 1, s + rows_ + 1});
        addCell({s + rows_, s + rows_ + 1, s});
    }
    for (int s = 0; s < count(rest_); ++s) sections[s].narrow = girths_[s].narrow;
    std::vector<BeamNodes> nodes(rest_.size());
    for (int s = 0; s < count(rest_); ++s) nodes[nodeOf(s)] = rest_[s];
    orient(nodes, sections);
    restSurfaceVolume_ = sheetVolume(rows_, sections);
}

void SheetMuscle::tieNodes(const MuscleMaterial& material, std::span<const BeamNodes> paths, const Doubles& activation,
                           Membrane& membrane) const {
    const Doubles modulus = activeModulus(material, activation);
    const Doubles hold = kSheetHold * modulus / (kFasciaLength * kFasciaLength * kMuscleDensity);
    const Doubles frequency =
        sqrt(hold + kPi * kPi * modulus * restStrainOf(material, activation) / (square(restLength_) * kMuscleDensity));
    std::array<BeamNodes, kMostPathNodes> targets;
    std::array<Doubles, kMostPathNodes> lengths;
    for (int first = 0; first < count(rest_); first += rows_) {
        for (int e = 0, s = first; e + 1 < rows_; ++e, ++s) {
            const Doubles belly = (girths_[s].belly + girths_[s + 1].belly) / 2;
            lengths[e] =
                (rest_[s + 1].position - rest_[s].position).norm() * (1 - material.contraction * activation * belly);
        }
        respace(paths.subspan(first, rows_), lengths, targets);
        for (int row = 0, s = first; row < rows_; ++row, ++s) {
            const Doubles mass = membrane.masses[nodeOf(s)] = kMuscleDensity * restAreas_[s] * thickness(s);
            membrane.supports[nodeOf(s)] = {
                .target = targets[row],
                .clamped = row == 0 || row + 1 == rows_,
                .load = {mass * (targets[row].frame * rest_[s].frame.conjugate()).gravityChange(), Vec3s::Zero()},
                .stiffness = {hold * mass},
                .damping = {2 * material.dampingRatio * frequency * mass}};
        }
    }
}

void SheetMuscle::makeElements(const MuscleMaterial& material, const Doubles& activation, Membrane& membrane) const {
    const Doubles modulus = activeModulus(material, activation);
    const Doubles shear = material.crossFibreRatio * modulus / 3;
    const Doubles fibreModulus = max(modulus - 3 * shear, 0.1 * modulus);
    const Doubles restStrain = restStrainOf(material, activation);
    const Doubles restStretch = 1 / (1 + restStrain);
    const Doubles borneStress = fibreModulus * (1 + restStrain) * FibreLaw(material.stiffening, restStrain).stress;
    for (int c = 0; c < count(cells_); ++c) {
        MembraneElement& element = membrane.elements[c] = cells_[c].element;
        element.shearModulus = shear;
        element.fibreModulus = fibreModulus;
        element.stiffening = material.stiffening;
        element.fibreRestStretch = restStretch;
        // The unloaded shape follows the paths: on its targets an element has its bind shape, turned with its fibre.
        // There only the fibre pulls, and the fascia bears that.
        const auto supportOf = [&](int k) -> NodeSupport& { return membrane.supports[element.nodes[k]]; };
        const Deformation placed = element.deformationOf(
            {supportOf(0).target.position, supportOf(1).target.position, supportOf(2).target.position});
        const Mat3s frame = supportOf(0).target.frame.matrix();
        const Vec3s fibre = frame * cells_[c].axes.along;
        element.shift = {fibre - placed.along, frame * cells_[c].axes.athwart - placed.athwart};
        for (int k = 0; k < 3; ++k)
            supportOf(k).load.translation += fibre * (borneStress * element.volume * element.along[k]);
    }
}

void SheetMuscle::pose(const MuscleMaterial& material, std::span<const BeamNodes> paths, const Doubles& activation,
                       Membrane& membrane) const {
    membrane.supports.resize(rest_.size());
    membrane.masses.resize(rest_.size());
    membrane.elements.resize(cells_.size());
    inlined([&] {
        tieNodes(material, paths, activation, membrane);
        bending_.relax(membrane.supports);
        makeElements(material, activation, membrane);
    });
}

/// Sets `narrow`, from the centres. Returns the volume that it is to have, over that at rest.
Doubles SheetMuscle::keepVolume(const MuscleMaterial& material, const Doubles& activation,
                                std::span<MuscleSection> sections) const {
    measureAreas(sections);
    Doubles unkept = 0;
    Doubles volume = 0;
    Doubles swelling = 0;  // the volume that one unit of further swelling adds
    const auto swellAt = [&](int s) {
        return (0.1 + girths_[s].belly) * select(material.inflates, 1, sections[s].narrow);
    };
    for (int s = 0; s < count(rest_); ++s) {
        const Doubles& area = sections[s].wide;
        const Doubles thinning = material.volumeGain * log(clamp(restAreas_[s] / area, 0.5, 1.6));
        sections[s].narrow = girths_[s].narrow * exp(select(material.inflates, 0, thinning) +
                                                     kSheetGathering * material.bulge * activation * gather_[s]);
        unkept += area * thickness(s);
        volume += 2 * area * sections[s].narrow;
        swelling += 2 * area * swellAt(s);
    }
    const Doubles wanted = unkept * pow(min(restVolume_ / unkept, 3), material.volumeGain);
    const Doubles swell = (wanted - volume) / swelling;
    for (int s = 0; s < count(rest_); ++s)
        sections[s].narrow = max(sections[s].narrow + swell * swellAt(s), 0.1 * sections[s].narrow);
    return wanted / restVolume_;
}

/// Sets the axes and `wide`.
void SheetMuscle::orient(std::span<const BeamNodes> nodes, std::span<MuscleSection> sections) const {
    const auto at = [&](int s) { return sections[s].centre; };
    for (int fibre = 0, s = 0; fibre < fibres_; ++fibre) {
        const int before = fibre > 0 ? rows_ : 0;
        const int after = fibre + 1 < fibres_ ? rows_ : 0;
        const bool isInner = before == after;
        for (int row = 0; row < rows_; ++row, ++s) {
            MuscleSection& section = sections[s];
            section.tangent = (at(row + 1 == rows_ ? s : s + 1) - at(row == 0 ? s : s - 1)).normalized();
            const Vec3s athwart = (at(s + after) - at(s - before)).across(section.tangent) * (isInner ? 0.5 : 1);
            // Where fibres lie closer than the sheet is thick, the frame that the bones carry keeps it from pleating.
            section.wideAxis =
                (athwart + 3 * section.narrow * nodes[nodeOf(s)].frame.matrix().y).across(section.tangent).normalized();
            section.wide = max((isInner ? 0.75 : 0.45) * athwart.norm(), section.narrow);
        }
    }
}

void SheetMuscle::shape(const MuscleMaterial& material, std::span<const BeamNodes> nodes, const Doubles& activation,
                        const Vec3& origin, std::span<MuscleSection> sections) const {
    inlined([&] {
        for (int s = 0; s < count(rest_); ++s) sections[s].centre = nodes[nodeOf(s)].position - Vec3s::all(origin);
        const Doubles share = keepVolume(material, activation, sections);
        orient(nodes, sections);
        // It swells away from its bed, but does not sink as it thins: what lies under it would come through.
        for (int s = 0; s < count(rest_); ++s)
            sections[s].centre += sections[s].narrowAxis() * (seat_ * max(sections[s].narrow - girths_[s].narrow, 0));
        swellSheet(rows_, share * restSurfaceVolume_, sections);
    });
}

}  // namespace sinew
