#include "engine/anatomy/muscle.hpp"

namespace sinew {
namespace {

void alignWithSheet(std::vector<Fibre>& fibres) {
    for (int f = 0; f < count(fibres); ++f) {
        const Fibre& before = fibres[std::max(f - 1, 0)];
        const Fibre& after = fibres[std::min(f + 1, count(fibres) - 1)];
        for (int i = 0; i < count(fibres[f]); ++i) fibres[f][i].wideAxis = after[i].position - before[i].position;
    }
}

std::vector<Strand> makeStrands(const Figure& figure, std::vector<Fibre>& fibres) {
    const std::vector<Vec3> joints = jointPositions(figure.character.skeleton);
    if (fibres.size() > 1) alignWithSheet(fibres);
    std::vector<Strand> strands;
    for (Fibre& fibre : fibres) {
        Strand& strand = strands.emplace_back();
        strand.span = JointSpan::of(figure, fibre);
        const std::vector<BeamNode> rest = framesOf(fibre);
        const std::vector<double> looseness = loosenessOf(figure, strand.span, rest, joints);
        strand.path = MusclePath(rest, looseness, strand.span.axes(joints));
        smoothInfluences(looseness, fibre);
        for (const LayoutNode& node : fibre) strand.weights.push(node.influences);
    }
    return strands;
}

std::variant<BeamMuscle, SheetMuscle> makeTissue(std::span<const Strand> strands, std::span<const Fibre> fibres) {
    std::vector<BeamNode> rest;
    std::vector<Vec2> radii;
    std::vector<double> thickness;
    std::vector<double> belly;
    for (const Strand& strand : strands) rest.insert(rest.end(), strand.path.rest().begin(), strand.path.rest().end());
    for (const Fibre& fibre : fibres) {
        for (const LayoutNode& node : fibre) {
            radii.push_back(node.radii);
            thickness.push_back(2 * node.radii.y());
            belly.push_back(node.belly);
        }
    }
    if (fibres.size() == 1) return BeamMuscle(rest, radii, belly);
    return SheetMuscle(count(fibres), rest, thickness, belly);
}

}  // namespace

Muscle::Muscle(const Figure& figure, MuscleLayout layout)
    : name(layout.name), strands(makeStrands(figure, layout.fibres)), tissue(makeTissue(strands, layout.fibres)) {
    for (const Fibre& fibre : layout.fibres)
        for (const LayoutNode& node : fibre) belly.push_back(static_cast<float>(node.belly));
}

double Muscle::restVolume() const {
    return std::visit([](const auto& kind) { return kind.restVolume(); }, tissue);
}

void Muscle::drape(const DualQuaternions& carriers, std::span<const Vec3> jointPositions, const LimitAt& limitAt,
                   std::vector<BeamNode>& paths) const {
    paths.clear();
    for (const Strand& strand : strands) {
        for (int i = 0; i < rows(); ++i) {
            const Rigid carried = carriers.blend(strand.weights[i]);
            paths.push_back({carried * strand.path.rest()[i].position, carried.rotation * strand.path.rest()[i].frame});
        }
        const int first = firstSection + count(paths) - rows();
        strand.path.drape(strand.span.axes(jointPositions), std::span(paths).last(rows()),
                          [&](int node, const Vec3& position) { return limitAt(first + node, position); });
    }
}

double Muscle::length(std::span<const BeamNode> paths) const {
    double sum = 0;
    for (int first = 0; first < count(paths); first += rows()) sum += pathLength(paths.subspan(first, rows()));
    return sum / count(strands);
}

std::vector<BeamNode> Muscle::restPaths() const {
    std::vector<BeamNode> paths;
    for (const Strand& strand : strands)
        paths.insert(paths.end(), strand.path.rest().begin(), strand.path.rest().end());
    return paths;
}

void Muscle::shape(const MuscleMaterial& material, std::span<const BeamNode> nodes, double activation,
                   const Vec3& origin, std::span<TubeSection> sections) const {
    std::visit([&](const auto& kind) { kind.shape(material, nodes, activation, origin, sections); }, tissue);
}

void Muscle::restShape(std::span<TubeSection> sections) const {
    std::vector<BeamNode> nodes(sectionCount());
    for (int s = 0; s < sectionCount(); ++s) nodes[nodeOf(s)] = strands[s / rows()].path.rest()[s % rows()];
    shape({}, nodes, 0, Vec3::Zero(), sections);
}

}  // namespace sinew
