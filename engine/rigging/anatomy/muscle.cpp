#include "engine/rigging/anatomy/muscle.hpp"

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
        strand.rest = framesOf(fibre);
        strand.looseness = loosenessOf(figure, strand.span, strand.rest, joints);
        smoothInfluences(strand.looseness, fibre);
        for (const LayoutNode& node : fibre) strand.weights.push(node.influences);
    }
    return strands;
}

}  // namespace

MuscleTissue makeTissue(const std::array<const Muscle*, kBatch>& muscles) {
    const Muscle& first = *muscles[0];
    std::vector<BeamNodes> rest(first.sectionCount());
    std::vector<Girth> girths;
    for (int s = 0; s < count(rest); ++s) {
        for (int lane = 0; lane < kBatch; ++lane)
            rest[s].set(lane, muscles[lane]->strands[s / first.rows()].rest[s % first.rows()]);
        girths.push_back({Doubles::of([&](int lane) { return muscles[lane]->radii[s].x(); }),
                          Doubles::of([&](int lane) { return muscles[lane]->radii[s].y(); }),
                          Doubles::of([&](int lane) { return muscles[lane]->belly[s]; })});
    }
    if (first.isSheet()) return SheetMuscle(count(first.strands), std::move(rest), std::move(girths));
    return BeamMuscle(std::move(rest), std::move(girths));
}

Muscle::Muscle(const Figure& figure, MuscleLayout layout)
    : name(layout.name), strands(makeStrands(figure, layout.fibres)) {
    for (const Fibre& fibre : layout.fibres) {
        for (const LayoutNode& node : fibre) {
            belly.push_back(static_cast<float>(node.belly));
            radii.push_back(node.radii);
        }
    }
    restVolume_ =
        std::visit([](const auto& kind) { return kind.restVolume()[0]; }, makeTissue({this, this, this, this}));
}

double Muscle::length(std::span<const BeamNode> paths) const {
    double sum = 0;
    for (int first = 0; first < count(paths); first += rows()) sum += pathLength(paths.subspan(first, rows()));
    return sum / count(strands);
}

std::vector<BeamNode> Muscle::restPaths() const {
    std::vector<BeamNode> paths;
    for (const Strand& strand : strands) paths.insert(paths.end(), strand.rest.begin(), strand.rest.end());
    return paths;
}

void Muscle::restShape(std::span<TubeSection> sections) const {
    const auto shapeOf = [&](const auto& kind) {
        std::vector<BeamNodes> nodes(sectionCount());
        for (int s = 0; const BeamNodes& node : inLanes(restPaths())) nodes[kind.nodeOf(s++)] = node;
        std::vector<MuscleSection> shaped(sectionCount());
        kind.shape({}, nodes, 0, Vec3::Zero(), shaped);
        for (int s = 0; s < sectionCount(); ++s) sections[s] = shaped[s][0];
    };
    std::visit(shapeOf, makeTissue({this, this, this, this}));
}

}  // namespace sinew
