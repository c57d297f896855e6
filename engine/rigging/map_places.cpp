#include "engine/rigging/map_places.hpp"

namespace sinew {

bool isSampledByPoint(const Character& character, const MapLayer& layer) {
    const auto& [points, triangles] = character.surface;
    if (layer.samples.size() != points.size()) return false;
    // Edges keep their proportions under a move, a scale or a pose, and lose them when the points are renumbered.
    std::vector<float> ratios;
    for (const Triangle& t : triangles)
        if (const float length = (points[t[0]] - points[t[1]]).norm(); length > 0)
            ratios.push_back((Vec3f(layer.samples[t[0]].data()) - Vec3f(layer.samples[t[1]].data())).norm() / length);
    std::ranges::sort(ratios);
    return !ratios.empty() && ratios[ratios.size() * 99 / 100] < 2 * ratios[ratios.size() / 100];
}

void warnOfStrayMaps(const Figure& figure, const MapLayers& maps, const Warn& warn) {
    const Character& character = figure.character;
    std::optional<TriangleTree> surface;
    const auto distanceOf = [&](const Vec3& place) {
        if (!surface) surface.emplace(character.surface);
        return std::abs(surface->nearest(character.space.fromFile(place).cast<float>()).distance);
    };
    for (std::size_t m = 0; m < maps.size(); ++m) {
        for (const MapLayer& layer : maps[m]) {
            double away = 0;  // [m]
            if (layer.sphere) {
                away = distanceOf(Vec3(layer.sphere->data())) - layer.sphere->back() * character.space.metresPerUnit;
            } else if (!layer.samples.empty() && !isSampledByPoint(character, layer)) {
                std::vector<float> distances;
                for (std::size_t s = 0; s < layer.samples.size(); s += 1 + layer.samples.size() / 500)
                    distances.push_back(distanceOf(Vec3f(layer.samples[s].data()).cast<double>()));
                std::ranges::sort(distances);
                if (const float most = distances[distances.size() * 3 / 4]; most > 0.008 * figure.size) away = most;
            }
            if (away > 0)
                warn(
                    fmt::format("{}: this layer of the {} map lies about {:.0f} mm off {}, and may land in the wrong "
                                "place. Move the model back, or paint the map again.",
                                layer.place.text, kSkinMaps[m].name, 1e3 * away, character.source));
        }
    }
}

}  // namespace sinew
