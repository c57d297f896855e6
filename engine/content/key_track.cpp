#include "engine/content/key_track.hpp"

namespace sinew {

void KeyTrack::evaluate(double time, AssetPose& pose) const {
    const int key = keyBefore(times, time);
    const int next = std::min(key + 1, count(times) - 1);
    const double span = times[next] - times[key];
    const double t =
        span > 0 && interpolation != Interpolation::Step ? std::clamp((time - times[key]) / span, 0.0, 1.0) : 0;
    const auto at = [&](int row, int i) -> double { return values[static_cast<std::size_t>(row) * width + i]; };
    const auto component = [&](int i) {
        if (interpolation != Interpolation::CubicSpline) return mix(at(key, i), at(next, i), t);
        return mix(at(3 * key + 1, i), at(3 * next + 1, i), t * t * (3 - 2 * t)) +
               span * t * (1 - t) * ((1 - t) * at(3 * key + 2, i) - t * at(3 * next, i));
    };
    if (path == Path::ShapeWeights) {
        for (int i = 0; i < width; ++i) pose.weights[target + i] = component(i);
        return;
    }
    LocalTransform& local = pose.nodes[target];
    const auto rotationAt = [&](int row) { return Quat(at(row, 3), at(row, 0), at(row, 1), at(row, 2)).normalized(); };
    if (path != Path::Rotation)
        (path == Path::Scale ? local.scale : local.translation) = Vec3(component(0), component(1), component(2));
    else if (interpolation == Interpolation::CubicSpline)
        local.rotation = Quat(component(3), component(0), component(1), component(2)).normalized();
    else
        local.rotation = rotationAt(key).slerp(t, rotationAt(next));
}

AssetTake takeOfTracks(std::string name, std::vector<KeyTrack> tracks) {
    AssetTake take;
    take.name = std::move(name);
    double first = std::numeric_limits<double>::max();
    for (const KeyTrack& track : tracks) {
        first = std::min(first, track.times[0]);
        take.end = std::max(take.end, track.times.back());
        take.keyRate = std::max(take.keyRate, bakedRate(track.times));
        if (track.path != KeyTrack::Path::ShapeWeights)
            take.keyedNodes.push_back(track.target);
        else
            for (int i = 0; i < track.width; ++i) take.keyedChannels.push_back(track.target + i);
    }
    if (first < 0 || std::abs(first * take.keyRate - 1) < 0.01) take.start = first;
    take.evaluate = [all = std::make_shared<const std::vector<KeyTrack>>(std::move(tracks))](double time,
                                                                                             AssetPose& pose) {
        for (const KeyTrack& track : *all) track.evaluate(time, pose);
    };
    return take;
}

}  // namespace sinew
