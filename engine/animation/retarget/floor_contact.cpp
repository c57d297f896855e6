#include "engine/animation/retarget/floor_contact.hpp"

#include <set>

#include "engine/rigging/skinning/skinning.hpp"
#include "solvers/dynamics/series.hpp"

namespace sinew {
namespace {

/// For each joint, the outermost of the points that it mostly carries, in 26 directions.
std::vector<int> outermostPoints(const Character& character) {
    constexpr int kDirections = 27;
    const std::vector<Vec3f>& points = character.surface.points;
    std::vector<int> farthest(character.skeleton.size() * kDirections, -1);
    for (int p = 0; p < count(points); ++p) {
        const int joint = std::ranges::max_element(character.weights[p], {}, &Influence::weight)->joint;
        for (int d = 0; d < kDirections; ++d) {
            const Vec3f direction = Eigen::Vector3i(d % 3 - 1, d / 3 % 3 - 1, d / 9 - 1).cast<float>();
            int& best = farthest[joint * kDirections + d];
            if (best < 0 || direction.dot(points[p] - points[best]) > 0) best = p;
        }
    }
    const std::set<int> unique(farthest.begin(), farthest.end());
    return {unique.lower_bound(0), unique.end()};
}

struct Contact {
    double height;  ///< of the lowest point [m]
    double speed;   ///< of that point [m/s]
};

/// Solves for the curve that is near -height as firmly as `holds` say, near `usual` elsewhere, and smooth over
/// `smoothing` frames.
void smoothLifts(std::span<const Contact> contacts, std::span<const double> holds, double usual, double smoothing,
                 std::span<double> lifts) {
    constexpr double kDrift = 0.003;
    std::vector<double> loads, weights;
    for (int f = 0; f < count(contacts); ++f) {
        loads.push_back(kDrift * usual - holds[f] * contacts[f].height);
        weights.push_back(holds[f] + kDrift);
    }
    std::ranges::copy(solveSeries(loads, weights, std::vector(loads.size(), smoothing * smoothing)), lifts.begin());
}

/// Holds the frames that are low and slow, and then more firmly those that the smoothing left under the floor.
void plant(std::span<const Contact> contacts, double usual, double figureHeight, double smoothing,
           std::span<double> lifts) {
    constexpr int kRounds = 6;
    std::vector<double> holds;
    for (const Contact& contact : contacts)
        holds.push_back(smoothstep(0.055, 0.035, (contact.height + usual) / figureHeight) *
                        smoothstep(0.5, 0.2, contact.speed / figureHeight));
    for (int round = 0; round < kRounds; ++round) {
        smoothLifts(contacts, holds, usual, smoothing, lifts);
        for (int f = 0; f < count(holds); ++f)
            holds[f] += smoothstep(0.002, 0.012, -(contacts[f].height + lifts[f]) / figureHeight);
    }
}

}  // namespace

int lowestSkinnedPoint(const Character& character, const Pose& pose, std::span<const int> points) {
    std::vector<std::pair<Vec3, double>> heights;  // by joint: of a point, as a plane's normal and offset
    heights.reserve(pose.size());
    for (const Rigid& joint : pose)
        heights.emplace_back(joint.rotation.conjugate() * Vec3::UnitY(), joint.translation.y());
    std::pair lowest(std::numeric_limits<double>::max(), 0);
    for (const int p : points) {
        const Vec3 point = character.surface.points[p].cast<double>();
        const std::span<const Influence> influences = character.weights[p];
        const auto heightBy = [&](int joint) { return heights[joint].first.dot(point) + heights[joint].second; };
        const double first = influences.empty() ? point.y() : heightBy(influences[0].joint);
        double height = first;
        for (int i = 1; i < count(influences); ++i)
            height += influences[i].weight * (heightBy(influences[i].joint) - first);
        lowest = std::min(lowest, {height, p});
    }
    return lowest.second;
}

std::vector<double> floorLifts(const Character& character, const std::function<Pose(int)>& poseAt, int frameCount,
                               double frameTime, std::span<const int> takeStarts) {
    constexpr double kSmoothingTime = 0.06;  // [s]
    const std::vector<int> probes = outermostPoints(character);
    const double figureHeight = boundsOf(character.surface.points).sizes().y();
    std::vector<double> lifts(frameCount);
    for (int take = 0; take < count(takeStarts); ++take) {
        const int start = takeStarts[take];
        const int end = take + 1 < count(takeStarts) ? takeStarts[take + 1] : frameCount;
        std::vector<Contact> contacts;
        std::vector<double> heights;
        Pose neighbour = poseAt(std::min(start + 1, end - 1));
        for (int frame = start; frame < end; ++frame) {
            Pose pose = poseAt(frame);
            const auto placed = [&](const Pose& by, int p) {
                return skinLinearly(by, character.weights[p], character.surface.points[p].cast<double>());
            };
            const int lowest = lowestSkinnedPoint(character, pose, probes);
            const Vec3 place = placed(pose, lowest);
            contacts.push_back({place.y(), (place - placed(neighbour, lowest)).norm() / frameTime});
            heights.push_back(place.y());
            neighbour = std::move(pose);
        }
        const auto low = heights.begin() + count(heights) / 10;
        std::nth_element(heights.begin(), low, heights.end());
        plant(contacts, -*low, figureHeight, kSmoothingTime / frameTime, std::span(lifts).subspan(start, end - start));
    }
    return lifts;
}

}  // namespace sinew
