#include "solvers/muscle_path.hpp"

#include <numeric>

namespace sinew {
namespace {

Vec3 offsetFrom(const BoneAxis& bone, const Vec3& point) {
    return point - mix(bone.from, bone.to, segmentFraction(point, bone.from, bone.to));
}

}  // namespace

Vec3 pathTangent(std::span<const BeamNode> nodes, int node) {
    return nodes[std::min(node + 1, count(nodes) - 1)].position - nodes[std::max(node - 1, 0)].position;
}

double pathLength(std::span<const BeamNode> nodes) {
    double length = 0;
    for (int i = 1; i < count(nodes); ++i) length += (nodes[i].position - nodes[i - 1].position).norm();
    return length;
}

MusclePath::MusclePath(std::vector<BeamNode> rest, std::vector<double> looseness, std::span<const BoneAxis> bones)
    : rest_(std::move(rest)), looseness_(std::move(looseness)) {
    constexpr double kClearanceKept = 0.92;
    constexpr double kMostClearance = 0.06;  // [m]; farther than this from a bone, flesh is not held by it
    for (int i = 0; i < count(rest_); ++i) {
        const Vec3& before = rest_[std::max(i - 1, 0)].position;
        const Vec3& after = rest_[std::min(i + 1, count(rest_) - 1)].position;
        const Vec3& here = rest_[i].position;
        const Quat toOwn = rest_[i].frame.conjugate();
        shares_.push_back((here - before).norm() / ((here - before).norm() + (after - here).norm()));
        bows_.push_back(toOwn * (here - mix(before, after, shares_.back())));
        tangents_.push_back(toOwn * (after - before));
        for (const BoneAxis& bone : bones)
            clearances_.push_back(std::min(kClearanceKept * offsetFrom(bone, here).norm(), kMostClearance));
    }
}

void MusclePath::drape(std::span<const BoneAxis> bones, std::span<BeamNode> nodes, const LimitAt& limitAt) const {
    constexpr int kSweeps = 10;
    std::array<PathLimit, kMostPathNodes> limits;  // their room is from the world's origin
    const int last = count(nodes) - 1;
    std::array<Vec3, kMostPathNodes> carried;
    std::array<Vec3, kMostPathNodes> bows;
    for (int i = 1; i < last; ++i) {
        carried[i] = nodes[i].position;
        bows[i] = nodes[i].frame * bows_[i];
    }
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
        for (int step = 1; step < last; ++step) {
            const int i = sweep % 2 == 0 ? step : last - step;
            if (limitAt && (looseness_[i] > 0 ? sweep == 2 || sweep == 6 : sweep == 0)) {
                limits[i] = limitAt(i, nodes[i].position);
                limits[i].room += limits[i].outward.dot(nodes[i].position);
            } else if (looseness_[i] == 0) {
                continue;
            }
            const Vec3 taut = mix(nodes[i - 1].position, nodes[i + 1].position, shares_[i]) + bows[i];
            Vec3 position = mix(carried[i], taut, looseness_[i]);
            position -= std::max(limits[i].outward.dot(position) - limits[i].room, 0.0) * limits[i].outward;
            for (int b = 0; b < count(bones); ++b) {
                const Vec3 offset = offsetFrom(bones[b], position);
                const double clearance = clearances_[i * bones.size() + b];
                if (offset.squaredNorm() < clearance * clearance)
                    position += looseness_[i] * (clearance * offset.normalized() - offset);
            }
            nodes[i].position = position;
        }
    }
    turnFrames(nodes);
}

/// Frames are carried out from the middle. Each takes the sine of its bones' twist against the one before, which is
/// all of a small twist and never flips.
void MusclePath::turnFrames(std::span<BeamNode> nodes) const {
    const auto alongPath = [&](const Quat& frame, int i) {
        return rotationBetween(frame * tangents_[i], pathTangent(nodes, i)) * frame;
    };
    const int middle = count(nodes) / 2;
    nodes[middle].frame = alongPath(nodes[middle].frame, middle);
    for (const int step : {-1, 1}) {
        for (int i = middle + step; i >= 0 && i < count(nodes); i += step) {
            const Quat carried =
                alongPath(nodes[i - step].frame * rest_[i - step].frame.conjugate() * rest_[i].frame, i);
            const Quat apart = carried.conjugate() * nodes[i].frame;
            const double twist = 2 * apart.w() * apart.x();
            nodes[i].frame = (carried * Quat(1, twist / 2, 0, 0)).normalized();
        }
    }
}

void respace(std::span<BeamNode> nodes, std::span<const double> lengths) {
    const int last = count(nodes) - 1;
    std::array<BeamNode, kMostPathNodes> old;
    std::copy(nodes.begin(), nodes.end(), old.begin());
    const auto at = [&](int i) -> Vec3 {
        if (i < 0) return 2 * old[0].position - old[1].position;
        return i > last ? Vec3(2 * old[last].position - old[last - 1].position) : old[i].position;
    };
    const auto span = [&](int e) { return (old[e + 1].position - old[e].position).norm() + 1e-15; };
    const double scale = pathLength(nodes) / std::accumulate(lengths.begin(), lengths.end(), 0.0);
    double along = 0;  // from the start of element e
    for (int i = 1, e = 0; i < last; ++i) {
        for (along += scale * lengths[i - 1]; e + 1 < last && along > span(e); ++e) along -= span(e);
        const double t = along / span(e);
        const Eigen::Vector4d next = old[e + 1].frame.coeffs() * (old[e].frame.dot(old[e + 1].frame) < 0 ? -1 : 1);
        nodes[i] = {catmullRom(at(e - 1), at(e), at(e + 1), at(e + 2), t),
                    Quat(mix(old[e].frame.coeffs(), next, t).normalized())};
    }
}

}  // namespace sinew
