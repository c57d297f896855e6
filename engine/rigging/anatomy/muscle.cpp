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

std::vector<Strand> makeStrands(const Figure& figure, std::vector<Fibre>& fibres, std::span<const int> boundFibres) {
    const std::vector<Vec3> joints = jointPositions(figure.character.skeleton);
    if (fibres.size() > 1) alignWithSheet(fibres);
    std::vector<Strand> strands;
    for (Fibre& fibre : fibres) {
        Strand& strand = strands.emplace_back();
        strand.span = jointSpanOf(figure, fibre);
        strand.rest = framesOf(fibre);
        strand.looseness = loosenessOf(figure, strand.span, loosestOf(count(strands) - 1, count(fibres), boundFibres),
                                       strand.rest, joints);
        smoothInfluences(strand.looseness, fibres.size() > 1, fibre);
        for (const LayoutNode& node : fibre) strand.weights.push(node.influences);
    }
    return strands;
}

/// Both are means over the belly: of the way to the skin, and of how broad it is and how squarely it faces that way.
void findSeat(const Figure& figure, std::span<const Fibre> fibres, RestMuscle& muscle) {
    constexpr double kRound = 1.1;  // width over thickness
    constexpr double kBroad = 1.7;
    Vec2 seat = Vec2::Zero();
    double confinement = 0;
    double total = 1e-12;
    for (const Fibre& fibre : fibres) {
        for (int i = 0; const TubeSection& section : sectionsOf(fibre)) {
            const double area = fibre[i++].belly * section.radii.prod();
            const double breadth = smoothstep(kRound, kBroad, section.radii.x() / (section.radii.y() + 1e-9));
            const Vec3f up = figure.skin.nearest(section.centre).normal;
            seat += area * Vec2(up.dot(section.wideAxis), up.dot(section.narrowAxis()));
            confinement += area * breadth * up.dot(section.narrowAxis());
            total += area;
        }
    }
    muscle.seat = seat / total;
    muscle.confinement = std::abs(confinement) / total;
}

}  // namespace

Muscle::Muscle(const Figure& figure, MuscleLayout layout)
    : name(layout.name), aponeurosis(layout.aponeurosis), profile(layout.profile) {
    strands = makeStrands(figure, layout.fibres, layout.boundFibres);
    for (const Fibre& fibre : layout.fibres) {
        for (const LayoutNode& node : fibre) {
            belly.push_back(static_cast<float>(node.belly));
            radii.push_back(node.radii);
        }
    }
    findSeat(figure, layout.fibres, *this);
    restVolume_ = measureVolume();
}

}  // namespace sinew
