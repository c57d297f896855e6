#include "engine/animation/face/take_edits.hpp"

namespace sinew {
namespace {

using TakeRows = Eigen::Map<Eigen::ArrayXXf>;  // a column of it for each time

/// Curves that end before the shot starts were written for another numbering, and start with it.
void placeCurves(FaceTrack& track, const Scene& scene, double givenRate) {
    const double first = track.times.back() < scene.startFrame ? track.times.front() : scene.startFrame;
    track.frameRate = givenRate == kAutomatic ? scene.fps : givenRate;
    for (double& time : track.times) time = (time - first) / track.frameRate;
    track.duration = track.times.back();
}

void trimCues(FaceTrack& track, double start, double end) {
    const Viseme* rest = &visemes().front();
    const auto first = std::ranges::upper_bound(track.cues, start, {}, &Cue::start);
    if (start > 0 && first != track.cues.begin()) {
        track.cues.erase(track.cues.begin(), first - 1)->start = start;
        track.cues.insert(track.cues.begin(), {start - 1, rest});
    }
    if (end >= track.duration) return;
    std::erase_if(track.cues, [&](const Cue& cue) { return cue.start >= end; });
    track.cues.push_back({end, rest});
}

Eigen::ArrayXXf smoothedRows(const TakeRows& rows, std::span<const double> times, double deviation) {
    Eigen::ArrayXXf smooth = Eigen::ArrayXXf::Zero(rows.rows(), rows.cols());
    for (int r = 0, first = 0; r < count(times); ++r) {
        while (times[first] < times[r] - 3 * deviation) ++first;
        float total = 0;
        for (int other = first; other < count(times) && times[other] <= times[r] + 3 * deviation; ++other) {
            const auto weight = static_cast<float>(std::exp(-std::pow((times[other] - times[r]) / deviation, 2) / 2));
            smooth.col(r) += weight * rows.col(other);
            total += weight;
        }
        smooth.col(r) /= total;
    }
    return smooth;
}

}  // namespace

FaceTrack editedTake(FaceTrack track, const Scene& scene, const FaceSettings& settings) {
    if (track.isCurves) placeCurves(track, scene, settings.trackRate);
    const double end =
        settings.trackEnd == kAutomatic ? track.duration : std::max(settings.trackEnd, settings.trackStart);
    if (!track.cues.empty()) trimCues(track, settings.trackStart, end);
    if (track.weights.empty()) return track;

    TakeRows rows(track.weights.data(), count(track.columns), count(track.times));
    if (settings.trackSmoothing > 0) rows = smoothedRows(rows, track.times, settings.trackSmoothing);
    const bool calibrates = settings.trackNeutral != kAutomatic;
    const std::vector<float> neutral = track.weightsAt(settings.trackNeutral);
    for (int c = 0; c < count(track.columns); ++c) {
        auto curve = rows.row(c);
        const bool isAngle = headAngleOf(track.columns[c]).has_value();
        if (calibrates) curve -= neutral[c];
        // What is left of a weight's range is stretched, so that a blink still closes.
        if (calibrates && !isAngle && !track.isCurves) curve = curve.max(0) / std::max(1 - neutral[c], 0.25F);
        curve *= static_cast<float>(isAngle ? settings.trackHead : settings.trackGain);
        if (!isAngle && !track.isCurves) curve = curve.min(1);
    }
    return track;
}

}  // namespace sinew
