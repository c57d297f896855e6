#include "solvers/muscle/muscle_path.hpp"

namespace sinew {
namespace {

Vec3s offsetFrom(const BoneAxis& bone, const Vec3s& point) {
    const Vec3s axis = bone.to - bone.from;
    const Vec3s offset = point - bone.from;
    return offset - axis * clamp(offset.dot(axis) * (1 / max(axis.squaredNorm(), 1e-20)), 0, 1);
}

/// A factor on looseness, from the length of a path as its bones carry it over that at rest. Outside a bend a fibre is
/// pressed on its bed and clings there. Inside one it lifts off, even a sheet's, and takes the short way.
Doubles looseningAt(const Doubles& stretch) {
    constexpr double kPressed = 1.05;
    constexpr double kLifted = 0.9;
    return 1 + (1 / kLoosestSheet - 1) * smoothstep(kPressed, kLifted, stretch);
}

}  // namespace

MusclePath::MusclePath(std::vector<BeamNodes> rest, std::vector<Doubles> looseness, std::span<const Doubles> radii,
                       std::span<const BoneAxis> bones)
    : rest_(std::move(rest)), restLength_(pathLength(rest_)), looseness_(std::move(looseness)) {
    constexpr double kClearanceKept = 0.92;
    constexpr double kMostClearance = 0.06;  // [m]; farther than this from a bone, flesh is not held by it
    constexpr double kBendLength = 4;        // in radii: flesh resists in full any bend that is shorter
    for (int i = 0; i < count(rest_); ++i) {
        const Vec3s& before = rest_[std::max(i - 1, 0)].position;
        const Vec3s& after = rest_[std::min(i + 1, count(rest_) - 1)].position;
        const Vec3s& here = rest_[i].position;
        const Quats toOwn = rest_[i].frame.conjugate();
        shares_.push_back((here - before).norm() / ((here - before).norm() + (after - here).norm()));
        bows_.push_back(toOwn * (here - mix(before, after, shares_.back())));
        rigidities_.push_back(min(square(kBendLength * radii[i] / (after - before).norm()), 1));
        tangents_.push_back(toOwn * (after - before));
        for (const BoneAxis& bone : bones)
            clearances_.push_back(
                select(looseness_[i] > 0, min(kClearanceKept * offsetFrom(bone, here).norm(), kMostClearance), 0));
    }
}

void MusclePath::drape(std::span<const BoneAxis> bones, std::span<BeamNodes> nodes, const LimitAt& limitAt) const {
    inlined([&] {
        drawTaut(bones, nodes, limitAt);
        turnFrames(nodes);
    });
}

/// Where a node would lie between its neighbours. As they close in, a loose path keeps its curvature, not its `bow`.
Vec3s MusclePath::bowedPlace(int i, const Vec3s& bow, std::span<const BeamNodes> nodes) const {
    const Vec3s& before = nodes[i - 1].position;
    const Vec3s& after = nodes[i + 1].position;
    const Doubles closing = max(1 - (after - before).squaredNorm() / tangents_[i].squaredNorm(), 0);
    return mix(before, after, shares_[i]) + bow * (1 - looseness_[i] * closing);
}

void MusclePath::drawTaut(std::span<const BoneAxis> bones, std::span<BeamNodes> nodes, const LimitAt& limitAt) const {
    constexpr int kSweeps = 10;
    std::array<PathLimit, kMostPathNodes> limits;  // their room is from the world's origin
    const int last = count(nodes) - 1;
    std::array<Vec3s, kMostPathNodes> fixed;  // the part of each place that its neighbours have no say in
    std::array<Vec3s, kMostPathNodes> bows;
    std::array<Doubles, kMostPathNodes> looseness;
    const Doubles loosening = looseningAt(pathLength(nodes) / restLength_);
    for (int i = 1; i < last; ++i) {
        bows[i] = nodes[i].frame * bows_[i];
        looseness[i] = min(loosening * looseness_[i], 1);
        fixed[i] = (1 - looseness[i]) * nodes[i].position;
    }
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
        for (int step = 1; step < last; ++step) {
            const int i = sweep % 2 == 0 ? step : last - step;
            const Doubles::Mask isLoose = looseness[i] > 0;
            const Doubles::Mask asks = sweep == 0 ? ~isLoose : sweep == 2 || sweep == 6 ? isLoose : 0;
            auto& [outward, room] = limits[i];
            if (limitAt && any(asks)) {
                const PathLimit found = limitAt(i, nodes[i].position);
                outward = select(asks, found.outward, outward);
                room = select(asks, found.room + outward.dot(nodes[i].position), room);
            } else if (!any(isLoose)) {
                continue;
            }
            Vec3s position = fixed[i] + looseness[i] * bowedPlace(i, bows[i], nodes);
            if (const Doubles past = outward.dot(position) - room; any(past > 0)) position -= max(past, 0) * outward;
            for (int b = 0; b < count(bones); ++b) {
                const Vec3s offset = offsetFrom(bones[b], position);
                const Doubles& clearance = clearances_[i * bones.size() + b];
                if (const Doubles::Mask isNear = offset.squaredNorm() < square(clearance); any(isNear))
                    position += select(isNear, looseness[i], 0) * (clearance * offset.normalized() - offset);
            }
            nodes[i].position = position;
        }
    }
    unbend(bows, nodes);
}

/// A string kinks at each thing that holds it, but a belly is a rod, and spreads the bend along itself.
void MusclePath::unbend(std::span<const Vec3s> bows, std::span<BeamNodes> nodes) const {
    constexpr int kPasses = 4;
    const int last = count(nodes) - 1;
    for (int pass = 0; pass < kPasses; ++pass) {
        for (int step = 1; step < last; ++step) {
            const int i = pass % 2 == 0 ? step : last - step;
            const Doubles before = i > 1 ? 1 - shares_[i] : 0;  // the ends stay
            const Doubles after = i + 1 < last ? shares_[i] : 0;
            const Vec3s bend = nodes[i].position - bowedPlace(i, bows[i], nodes);
            const Vec3s move = bend * (rigidities_[i] / (1 + square(before) + square(after)));
            nodes[i].position -= move;
            nodes[i - 1].position += before * move;
            nodes[i + 1].position += after * move;
        }
    }
}

/// Frames are carried out from the middle. Each takes the sine of its bones' twist against the one before, which is
/// all of a small twist and never flips.
void MusclePath::turnFrames(std::span<BeamNodes> nodes) const {
    const auto alongPath = [&](const Quats& frame, int i) {
        return rotationBetween(frame * tangents_[i], pathTangent(nodes, i)) * frame;
    };
    const int middle = count(nodes) / 2;
    nodes[middle].frame = alongPath(nodes[middle].frame, middle);
    for (int away = 1; away <= middle; ++away) {
        for (int step = -1; step <= 1; step += 2) {
            const int i = middle + step * away;
            if (i == count(nodes)) continue;
            const Quats carried =
                alongPath(nodes[i - step].frame * (rest_[i - step].frame.conjugate() * rest_[i].frame), i);
            const Quats apart = carried.conjugate() * nodes[i].frame;
            nodes[i].frame = (carried * Quats{{apart.w * apart.vec.x, 0, 0}, 1}).normalized();
        }
    }
}

void respace(std::span<const BeamNodes> path, std::span<const Doubles> lengths, std::span<BeamNodes> nodes) {
    const int last = count(path) - 1;
    const auto at = [&](int i) {
        if (i < 0) return 2 * path[0].position - path[1].position;
        return i > last ? 2 * path[last].position - path[last - 1].position : path[i].position;
    };
    std::array<Doubles, kMostPathNodes> starts;  // of each element, along the path
    starts[0] = 0;
    Doubles total = 0;
    for (int e = 0; e < last; ++e) {
        starts[e + 1] = starts[e] + (path[e + 1].position - path[e].position).norm();
        total += lengths[e];
    }
    const Doubles scale = starts[last] / total;
    nodes[0] = path[0];
    nodes[last] = path[last];
    Doubles along = 0;
    for (int i = 1, first = 0; i < last; ++i) {
        along += scale * lengths[i - 1];
        while (first + 1 < last && !any(along <= starts[first + 1])) ++first;
        for (int e = first; e == first || (e < last && any(along > starts[e])); ++e) {
            const Doubles t = (along - starts[e]) / (starts[e + 1] - starts[e] + 1e-15);
            const Doubles::Mask isHere = e == first ? -1 : along > starts[e];
            nodes[i] = {select(isHere, catmullRom(at(e - 1), at(e), at(e + 1), at(e + 2), t), nodes[i].position),
                        select(isHere, path[e].frame.towards(path[e + 1].frame, t), nodes[i].frame)};
        }
    }
}

}  // namespace sinew
