#include "engine/animation/retarget/capture_repair.hpp"

#include <map>

#include "engine/content/skeleton.hpp"
#include "engine/core/text.hpp"

namespace sinew {
namespace {

using LocalTrack = std::vector<Rigid>;  ///< a joint's transform in its parent's frame, by sample

constexpr double kJumpOverNeighbours = 3;  // a limb's own speed changes by less from one sample to the next

/// Returns the first sample of each spike. A move of `size` counts as a turn of one radian.
std::vector<int> bridgeSpikes(LocalTrack& track, double frameTime, double size) {
    constexpr double kLongestSpike = 0.1;  // [s]
    const double smallest = std::max(25 * kDegree, 600 * kDegree * frameTime);
    const int longest = std::clamp(static_cast<int>(kLongestSpike / frameTime), 1, 100);
    const auto apart = [&](int a, int b) {
        if (a < 0 || b >= count(track)) return 0.0;
        return track[a].rotation.angularDistance(track[b].rotation) +
               (track[a].translation - track[b].translation).norm() / size;
    };
    const auto step = [&](int to) { return apart(to - 1, to); };
    std::vector<int> spikes;
    for (int first = 1; first + 1 < count(track); ++first) {
        const double out = step(first);
        if (out < smallest || out < kJumpOverNeighbours * step(first - 1)) continue;
        for (int end = first + 1; end <= std::min(first + longest, count(track) - 1); ++end) {
            const double jump = std::min(out, step(end));
            const double around =
                end == first + 1 ? step(end + 1) : std::max({step(first + 1), step(end - 1), step(end + 1)});
            if (jump < smallest || jump < kJumpOverNeighbours * around || apart(first - 1, end) > 0.7 * jump) continue;
            for (int f = first; f < end; ++f) {
                const double t = (f - first + 1.0) / (end - first + 1);
                track[f] = {track[first - 1].rotation.slerp(t, track[end].rotation),
                            mix(track[first - 1].translation, track[end].translation, t)};
            }
            spikes.push_back(first);
            break;
        }
    }
    return spikes;
}

double turnInto(const LocalTrack& track, int sample) {
    return sample < 1 || sample >= count(track) ? 0
                                                : track[sample].rotation.angularDistance(track[sample - 1].rotation);
}

bool flipsAt(const LocalTrack& track, int sample, double frameTime) {
    constexpr double kHeld = 1e-5;  // [rad]; a jump between two held poses is an animator's stepped key
    const double turn = turnInto(track, sample);
    if (turn < std::max(45 * kDegree, 1100 * kDegree * frameTime)) return false;
    const double around = std::max(turnInto(track, sample - 1), turnInto(track, sample + 1));
    return turn > kJumpOverNeighbours * around && (around > kHeld || turn > 150 * kDegree);
}

/// A flipped limb moves its joints as far as a cut does, but all that flip then lie below one of them.
bool isOneLimb(const Skeleton& hierarchy, std::span<const int> flipped) {
    if (flipped.empty()) return false;
    int below = 0;
    for (int j = 0; j < count(hierarchy); ++j) below += isWithin(hierarchy, j, flipped[0]) ? 1 : 0;
    return 2 * below < count(hierarchy) &&
           std::ranges::all_of(flipped, [&](int joint) { return isWithin(hierarchy, joint, flipped[0]); });
}

/// Changes only samples from `start` to before `end`. `spread` is the sum of q q^T over the joint's rotations.
void spreadFlip(LocalTrack& track, const Eigen::Matrix4d& spread, int sample, int start, int end, double frameTime) {
    constexpr double kMeanSpeed = 360 * kDegree;  // [rad/s]
    const Quat before = track[sample - 1].rotation;
    Vec3 turn = toRotationVector(track[sample].rotation * before.conjugate());
    // Near half a turn either way round is as short, and the one through the joint's usual poses is the possible one.
    const Vec3 otherWay = turn - 2 * kPi * turn.normalized();
    const auto usualness = [&](const Vec3& way) {
        const Eigen::Vector4d middle = (fromRotationVector(way / 2) * before).coeffs();
        return middle.dot(spread * middle);
    };
    if (turn.norm() > 135 * kDegree && usualness(otherWay) > usualness(turn)) turn = otherWay;
    const double reach = std::clamp(turn.norm() / kMeanSpeed / frameTime / 2, 1.0, 1000.0);
    const int first = std::max(start, sample - static_cast<int>(std::ceil(reach)));
    for (int f = first; f < std::min<double>(end, sample + reach); ++f) {
        const double share = sample == start + 1 ? 1
                             : sample == end - 1 ? 0
                                                 : smoothstep(-reach, reach, f - sample + 0.5);
        track[f].rotation = fromRotationVector(turn * (f < sample ? share : share - 1)) * track[f].rotation;
    }
}

std::vector<LocalTrack> localTracks(const BvhClip& clip) {
    std::vector<LocalTrack> tracks(clip.joints.size(), LocalTrack(clip.frameCount));
    for (int f = 0; f < clip.frameCount; ++f) {
        const std::vector<Rigid> world = clip.pose(f);
        for (int j = 0; j < count(world); ++j)
            tracks[j][f] = clip.joints[j].parent < 0 ? world[j] : world[clip.joints[j].parent].inverse() * world[j];
    }
    return tracks;
}

void spreadFlips(const BvhClip& clip, std::span<const int> takeStarts, std::vector<LocalTrack>& tracks,
                 std::vector<CaptureRepair>& repairs) {
    Skeleton hierarchy;
    for (const BvhJoint& joint : clip.joints) hierarchy.push_back({"", joint.parent, {}});
    std::map<int, std::vector<int>> flipped;  // by sample
    std::vector<Eigen::Matrix4d> spreads(tracks.size(), Eigen::Matrix4d::Zero());
    for (int j = 0; j < count(tracks); ++j) {
        for (int f = 0; f < clip.frameCount; ++f) {
            spreads[j] += tracks[j][f].rotation.coeffs() * tracks[j][f].rotation.coeffs().transpose();
            if (flipsAt(tracks[j], f, clip.frameTime)) flipped[f].push_back(j);
        }
    }
    std::vector<int> cuts;
    for (const int start : takeStarts)
        if (!isOneLimb(hierarchy, flipped[start])) cuts.push_back(start);
    cuts.push_back(clip.frameCount);
    for (const auto& [sample, joints] : flipped) {
        const auto next = std::ranges::upper_bound(cuts, sample);
        if (*std::prev(next) == sample) continue;
        for (const int j : joints) {
            spreadFlip(tracks[j], spreads[j], sample, *std::prev(next), *next, clip.frameTime);
            repairs.push_back({j, sample, true});
        }
    }
}

}  // namespace

std::vector<CaptureRepair> repairCapture(BvhClip& clip, std::span<const int> takeStarts) {
    const std::vector<Rigid> opening = clip.pose(0);
    double size = 1e-12;  // about 0.25 m on an adult
    for (const Rigid& joint : opening) size += (joint.translation - opening[0].translation).norm() / count(opening) / 2;
    std::vector<LocalTrack> tracks = localTracks(clip);
    std::vector<CaptureRepair> repairs;
    for (int j = 0; j < count(tracks); ++j)
        for (const int sample : bridgeSpikes(tracks[j], clip.frameTime, size)) repairs.push_back({j, sample, false});
    spreadFlips(clip, takeStarts, tracks, repairs);
    if (repairs.empty()) return repairs;

    clip.poses.assign(clip.frameCount, opening);
    for (int f = 0; f < clip.frameCount; ++f)
        for (int j = 0; j < count(tracks); ++j)
            clip.poses[f][j] =
                clip.joints[j].parent < 0 ? tracks[j][f] : clip.poses[f][clip.joints[j].parent] * tracks[j][f];
    return repairs;
}

std::string describeRepairs(const BvhClip& clip, std::span<const CaptureRepair> repairs) {
    constexpr int kMostNamed = 6;
    std::vector<int> below(clip.joints.size(), 1);
    for (int j = count(below) - 1; j >= 0; --j)
        if (clip.joints[j].parent >= 0) below[clip.joints[j].parent] += below[j];
    std::vector<CaptureRepair> sorted(repairs.begin(), repairs.end());
    std::ranges::stable_sort(sorted, std::greater(), [&](const CaptureRepair& repair) { return below[repair.joint]; });
    std::vector<std::string> parts;
    for (int i = 0; i < std::min(count(sorted), kMostNamed); ++i)
        parts.push_back(fmt::format("a {} of \"{}\" at sample {}", sorted[i].isFlip ? "flip" : "spike",
                                    clip.joints[sorted[i].joint].name, sorted[i].sample));
    if (count(sorted) > kMostNamed) parts.push_back(fmt::format("and {} more", count(sorted) - kMostNamed));
    return fmt::format("retargeting repairs {}.", joined(parts, ", "));
}

}  // namespace sinew
