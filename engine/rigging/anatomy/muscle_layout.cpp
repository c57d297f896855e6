#include "engine/rigging/anatomy/muscle_layout.hpp"

#include "engine/rigging/skinning/skinning.hpp"

namespace sinew {
namespace {

bool isBallJoint(const Tetrapod& rig, int joint) {
    return std::ranges::any_of(
        kSides, [&](Side side) { return joint == rig.arms[side].upper || joint == rig.legs[side].upper; });
}

/// How far along a fibre it is loose, on either side of a joint that it passes at `distance` [m].
double looseReach(const Tetrapod& rig, const JointSpan& span, int pivot, double distance, double spacing) {
    // Drawn taut any farther back, one that lies on the ribs would cut through them.
    if (span.liesOnRibs) return 1.6 * (distance + spacing);
    if (isBallJoint(rig, pivot)) return 3 * (distance + spacing);
    // The fascia holds the hamstrings' tendons close behind a knee, or a squat would draw them through the calf.
    if (!rig.isOnAllFours && std::ranges::count(rig.legs, pivot, &Limb::middle) > 0) return distance + 0.3 * spacing;
    return 1.5 * distance + spacing;
}

void addLimbJoint(const Tetrapod& rig, int joint, JointSpan& span) {
    for (const Limb& limb : rig.limbs()) {
        if (joint == limb.upper || joint == limb.middle) span.bones.emplace_back(limb.upper, limb.middle);
        if (joint == limb.middle || joint == limb.end) span.bones.emplace_back(limb.middle, limb.end);
        if (joint == limb.upper || joint == limb.middle || joint == limb.end) span.pivots.push_back(joint);
    }
}

void addCreatureJoint(const Skeleton& skeleton, int joint, JointSpan& span) {
    span.pivots.push_back(joint);
    if (skeleton[joint].parent >= 0) span.bones.emplace_back(skeleton[joint].parent, joint);
    const auto child = std::ranges::find(skeleton, joint, &Joint::parent);
    if (child != skeleton.end()) span.bones.emplace_back(joint, static_cast<int>(child - skeleton.begin()));
}

struct Breach {
    double depth = -1;  ///< how far the section passes the margin [m]
    Vec3 normal = Vec3::Zero();
};

Breach worstBreach(const TriangleTree& skin, double margin, const BeamNode& node, const Vec2& radii) {
    constexpr int kSamples = 8;
    Breach worst;
    for (int k = 0; k < kSamples; ++k) {
        const double angle = 2 * kPi * k / kSamples;
        const Vec3 point =
            node.position + node.frame * Vec3(0, radii.x() * std::cos(angle), radii.y() * std::sin(angle));
        const std::optional<SurfaceHit> hit = skin.nearestOuter(point.cast<float>());
        if (!hit) continue;
        if (hit->distance + margin > worst.depth) worst = {hit->distance + margin, hit->normal.cast<double>()};
        if (k == 0 && hit->distance + margin < -2 * radii.maxCoeff()) break;
    }
    return worst;
}

}  // namespace

JointSpan jointSpanOf(const Figure& figure, const Fibre& fibre) {
    const Skeleton& skeleton = figure.character.skeleton;
    const int origin = figure.deformJoints.jointOf(fibre.front().influences[0].joint);
    const int insertion = figure.deformJoints.jointOf(fibre.back().influences[0].joint);
    JointSpan span;
    for (const int end : {origin, insertion}) {
        for (const int joint : chainBelow(skeleton, commonAncestor(skeleton, origin, insertion), end)) {
            if (figure.tetrapod.hasArm())
                addLimbJoint(figure.tetrapod, joint, span);
            else
                addCreatureJoint(skeleton, joint, span);
        }
    }
    const Tetrapod& rig = figure.tetrapod;
    span.liesOnRibs =
        (origin == rig.hips || std::ranges::count(rig.spine, origin) > 0) &&
        std::ranges::any_of(rig.arms, [&](const Limb& arm) { return std::ranges::count(span.pivots, arm.upper) > 0; });
    span.spansNeck = rig.isBiped() && insertion == rig.head && std::ranges::count(rig.spine, origin) > 0;
    std::sort(span.bones.begin(), span.bones.end());
    span.bones.erase(std::unique(span.bones.begin(), span.bones.end()), span.bones.end());
    return span;
}

std::vector<double> loosenessOf(const Figure& figure, const JointSpan& span, double loosest,
                                std::span<const BeamNode> nodes, std::span<const Vec3> jointPositions) {
    const double spacing = pathLength(nodes) / (count(nodes) - 1);
    std::vector<double> looseness(nodes.size(), 0.0);
    if (span.spansNeck) std::fill(looseness.begin() + 1, looseness.end() - 1, 1.0);
    for (const int pivot : span.pivots) {
        const auto distance = [&](const BeamNode& node) { return (node.position - jointPositions[pivot]).norm(); };
        const auto nearest = std::ranges::min_element(nodes, {}, distance);
        // One that is hardly longer than it is far from the joint, as the patellar ligament, lies along no bone.
        const double reach = pathLength(nodes) < 2 * distance(*nearest)
                                 ? 2 * pathLength(nodes)
                                 : looseReach(figure.tetrapod, span, pivot, distance(*nearest), spacing);
        const double atJoint = pathLength(std::span(nodes.begin(), nearest + 1));
        for (int i = 1; i + 1 < count(nodes); ++i)
            looseness[i] = std::max(looseness[i],
                                    smoothstep(reach, reach / 2, std::abs(pathLength(nodes.first(i + 1)) - atJoint)));
    }
    for (double& own : looseness) own *= loosest;
    return looseness;
}

double loosestOf(int fibre, int fibres, std::span<const int> boundFibres) {
    constexpr double kLoosestBound = 0.45;
    if (std::ranges::count(boundFibres, fibre) > 0) return kLoosestBound;
    return fibres > 1 ? kLoosestSheet : 1;
}

void smoothInfluences(std::span<const double> looseness, bool isOfSheet, Fibre& fibre) {
    const double least = isOfSheet ? 0.7 : 0.2;  // a sheet's fibres change bones at different rows, which would fold it
    constexpr int kPasses = 4;
    for (int pass = 0; pass < kPasses; ++pass) {
        const Fibre before = fibre;
        for (int i = 1; i + 1 < count(fibre); ++i) {
            const auto share = static_cast<float>(std::max(looseness[i], least) / 3);
            std::vector<Influence> sum;
            for (const int k : {i - 1, i, i + 1})
                for (const Influence& influence : before[k].influences)
                    sum.push_back({influence.joint, influence.weight * (k == i ? 1 - 2 * share : share)});
            fibre[i].influences = tidyInfluences(sum);
        }
    }
}

std::vector<BeamNode> framesOf(const Fibre& fibre) {
    std::vector<BeamNode> nodes;
    for (const LayoutNode& node : fibre) nodes.push_back({node.position});
    for (int i = 0; i < count(nodes); ++i) {
        // An ellipse is the same after half a turn, so the wide axis takes the sign that twists least.
        const bool flipped = i > 0 && fibre[i].wideAxis.dot(nodes[i - 1].frame * Vec3::UnitY()) < 0;
        nodes[i].frame = frameFrom(pathTangent(nodes, i), flipped ? -fibre[i].wideAxis : fibre[i].wideAxis);
    }
    return nodes;
}

std::vector<TubeSection> sectionsOf(const Fibre& fibre) {
    std::vector<TubeSection> sections;
    for (const BeamNode& node : framesOf(fibre)) {
        const Mat3f axes = node.frame.toRotationMatrix().cast<float>();
        sections.push_back(
            {node.position.cast<float>(), axes.col(0), axes.col(1), fibre[sections.size()].radii.cast<float>()});
    }
    return sections;
}

void keepUnderSkin(const TriangleTree& skin, double margin, MuscleLayout& layout) {
    constexpr int kMoves = 4;
    constexpr int kThinnings = 4;
    for (Fibre& fibre : layout.fibres) {
        for (int pass = 0; pass < kMoves + kThinnings; ++pass) {
            const std::vector<BeamNode> nodes = framesOf(fibre);
            bool breached = false;
            for (int i = 0; i < count(fibre); ++i) {
                const Breach breach = worstBreach(skin, margin, nodes[i], fibre[i].radii);
                if (breach.depth <= 0) continue;
                breached = true;
                // Half of a breach is moved and half is thinned away, so that a muscle is not sunk into its neighbours.
                const double thickness = std::sqrt(fibre[i].radii.prod());
                fibre[i].radii *= std::max(1 - (pass < kMoves ? 0.2 : 0.5) * breach.depth / thickness, 0.88);
                fibre[i].position -= 0.7 * breach.depth * breach.normal;
                for (const int k : {i - 1, i + 1})
                    if (pass < kMoves && k >= 0 && k < count(fibre))
                        fibre[k].position -= 0.25 * breach.depth * breach.normal;
            }
            if (!breached) break;
        }
    }
}

}  // namespace sinew
