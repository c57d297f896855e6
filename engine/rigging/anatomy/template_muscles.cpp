#include "engine/rigging/anatomy/template_muscles.hpp"

#include "engine/rigging/skinning/skinning.hpp"

namespace sinew {
namespace {

/// A place on a template fibre, between two of its points.
struct Sample {
    Vec3 position;
    const TemplatePoint* before;
    const TemplatePoint* after;
    double t;
};

/// Evenly spaced, unless a slender muscle has a point for each node: it can then crowd them where a belly ends bluntly.
std::vector<Sample> samplesOf(const TemplateFit& fit, std::span<const TemplatePoint> points, int sampleCount) {
    std::vector<double> arcs{0};
    for (int i = 1; i < count(points); ++i)
        arcs.push_back(arcs.back() + (points[i].position - points[i - 1].position).norm());
    const auto slope = [&](int i) -> Vec3 {
        const int from = std::max(i - 1, 0);
        const int to = std::min(i + 1, count(points) - 1);
        return (points[to].position - points[from].position) / (arcs[to] - arcs[from]);
    };
    const bool isGiven = sampleCount == kBeamNodes && count(points) == kBeamNodes;
    std::vector<Sample> samples;
    for (int s = 0, i = 0; s < sampleCount; ++s) {
        const double arc = isGiven ? arcs[s] : arcs.back() * s / (sampleCount - 1);
        while (i + 2 < count(points) && arc > arcs[i + 1]) ++i;
        const double length = arcs[i + 1] - arcs[i];
        const double t = std::min((arc - arcs[i]) / length, 1.0);
        const Vec3 hermite = mix(points[i].position, points[i + 1].position, smoothstep(0.0, 1.0, t)) +
                             length * t * (1 - t) * ((1 - t) * slope(i) - t * slope(i + 1));
        samples.push_back({fit.mirrored(hermite), &points[i], &points[i + 1], t});
    }
    return samples;
}

LayoutNode placeSample(const TemplateFit& fit, const Sample& sample, const BeamNode& node, Quat& turn) {
    const auto place = [&](const Vec3& point) {
        return mix(fit.place(point, sample.before->segment), fit.place(point, sample.after->segment), sample.t);
    };
    turn = fit.turn(sample.position, sample.before->segment)
               .slerp(sample.t, fit.turn(sample.position, sample.after->segment));
    LayoutNode placed{
        place(sample.position), Vec3::Zero(), mix(sample.before->radii, sample.after->radii, sample.t), 1, {}};
    const int nearer = (sample.t < 0.5 ? sample.before : sample.after)->segment;
    for (int axis = 0; axis < 2; ++axis) {
        const Vec3 reach = node.frame * Vec3::Unit(axis + 1) * placed.radii[axis];
        placed.radii[axis] =
            (fit.place(sample.position + reach, nearer) - fit.place(sample.position - reach, nearer)).norm() / 2;
    }
    for (const TemplatePoint* point : {sample.before, sample.after}) {
        const auto share = static_cast<float>(point == sample.before ? 1 - sample.t : sample.t);
        for (const Influence& influence : fit.influences(placed.position, point->segment))
            placed.influences.push_back({influence.joint, influence.weight * share});
    }
    placed.influences = tidyInfluences(placed.influences);
    return placed;
}

/// The figure's bind pose is not the template's, so the fibre is draped into it as it will be into any other pose.
Fibre fitFibre(const Figure& figure, const TemplateFit& fit, const TemplateMuscle& source, int number) {
    const int nodeCount = source.fibres.size() == 1 ? kBeamNodes : kSheetRows;
    const std::vector<Sample> samples = samplesOf(fit, source.fibres[number], nodeCount);
    Fibre fibre;
    for (const Sample& sample : samples) {
        const double sign = sample.before->wideAxis.dot(sample.after->wideAxis) < 0 ? -1 : 1;
        fibre.push_back({sample.position,
                         fit.mirrored(mix(sample.before->wideAxis, Vec3(sign * sample.after->wideAxis), sample.t)),
                         Vec2::Zero(),
                         1,
                         {}});
    }
    std::vector<BeamNode> rest = framesOf(fibre);
    std::vector<BeamNode> nodes(nodeCount);
    for (int i = 0; i < nodeCount; ++i) {
        Quat turn;
        fibre[i] = placeSample(fit, samples[i], rest[i], turn);
        nodes[i] = {fibre[i].position, turn * rest[i].frame};
        rest[i].position *= fit.scale();
    }
    for (int i = 0; i < nodeCount; ++i) fibre[i].wideAxis = nodes[i].frame * Vec3::UnitY();
    std::vector<Vec3> templateJoints = fit.templateJoints();
    if (templateJoints.empty()) {
        // A short, stout body must not turn its muscles into balls, nor thicken the wall of its barrel.
        constexpr double kStoutest = 1.2;
        const double most = kStoutest * fit.scale() * std::min(pathLength(nodes) / pathLength(rest), 1.0);
        for (int i = 0; i < nodeCount; ++i)
            fibre[i].radii =
                fibre[i].radii.cwiseMin(most * mix(samples[i].before->radii, samples[i].after->radii, samples[i].t));
        return fibre;
    }
    for (Vec3& joint : templateJoints) joint *= fit.scale();
    const JointSpan span = jointSpanOf(figure, fibre);
    const Strand strand{
        rest,
        loosenessOf(figure, span, loosestOf(number, count(source.fibres), source.boundFibres), rest, templateJoints),
        {},
        span};
    const std::vector<BeamNode> draped =
        drapeStrand(strand, templateJoints, jointPositions(figure.character.skeleton), nodes);
    for (int i = 0; i < nodeCount; ++i) {
        fibre[i].position = draped[i].position;
        fibre[i].wideAxis = draped[i].frame * Vec3::UnitY();
    }
    return fibre;
}

/// A slender muscle's belly is given. A sheet's is wherever it is thick, short of its attachments.
void markBelly(const TemplateMuscle& source, MuscleLayout& layout) {
    constexpr double kTendonSide = -0.07;  // of the length: a belly fades in between these two, about its given end
    constexpr double kBellySide = 0.09;
    constexpr double kAponeurosis = 0.05;  // of a sheet's greatest thickness: thinner is tendon
    constexpr double kFlesh = 0.3;         // and thicker is belly
    constexpr double kIntersection =
        0.4;  // of its neighbours' thickness: a node that thin is a tendon across the belly
    constexpr double kUnbroken = 0.8;
    double thickest = 0;
    for (const Fibre& fibre : layout.fibres)
        for (const LayoutNode& node : fibre) thickest = std::max(thickest, node.radii.y());
    for (Fibre& fibre : layout.fibres) {
        for (int i = 0; i < count(fibre); ++i) {
            const double along = static_cast<double>(i) / (count(fibre) - 1);
            fibre[i].belly = smoothstep(kTendonSide, kBellySide, along - source.bellySpan.x()) *
                             smoothstep(kTendonSide, kBellySide, source.bellySpan.y() - along);
            if (layout.fibres.size() == 1 && i > 0 && i + 1 < count(fibre))
                fibre[i].belly *=
                    smoothstep(kIntersection, kUnbroken,
                               fibre[i].radii.y() / std::min(fibre[i - 1].radii.y(), fibre[i + 1].radii.y()));
            if (layout.fibres.size() > 1)
                fibre[i].belly *= smoothstep(kAponeurosis, kFlesh, fibre[i].radii.y() / thickest);
            if (source.actions.empty()) fibre[i].belly = 0;
        }
    }
}

}  // namespace

bool hasPlaceFor(const TemplateFit& fit, const TemplateMuscle& muscle) {
    constexpr double kLeastShareOnLimb = 0.75;
    const std::vector<TemplatePoint>& points = muscle.fibres.front();
    if (!std::ranges::all_of(points, [&](const TemplatePoint& point) { return fit.has(point.segment); })) return false;
    if (fit.isWholeBody()) return muscle.hoofedGain > 0 || fit.hoofedness() < 0.5;
    return shareOnLimb(fit.species(), muscle) >= kLeastShareOnLimb;
}

MuscleLayout placeMuscle(const Figure& figure, const TemplateFit& fit, const TemplateMuscle& source) {
    MuscleLayout layout{source.name + sideSuffix(fit.side()), {}};
    for (int f = 0; f < count(source.fibres); ++f) layout.fibres.push_back(fitFibre(figure, fit, source, f));
    if (!source.actions.empty()) layout.synergy = source.actions.front() + sideSuffix(fit.side());
    layout.boundFibres = source.boundFibres;
    layout.aponeurosis = source.aponeurosis;
    markBelly(source, layout);
    for (Fibre& fibre : layout.fibres)
        for (LayoutNode& node : fibre)
            if (source.hoofedGain > 0) node.radii *= mix(1.0, source.hoofedGain, fit.hoofedness() * node.belly);
    return layout;
}

}  // namespace sinew
