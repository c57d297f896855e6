/// A skirt to put on any humanoid, and what goes wrong with loose cloth and hair.
#pragma once

#include <numeric>

#include "engine/rigging/body.hpp"
#include "engine/rigging/garments/wardrobe.hpp"
#include "engine/runtime/frame.hpp"

namespace sinew::test {

/// From the waist to the knees, flared, and bound to the pelvis alone.
inline Character withSkirt(Character character, int rings = 30, int sides = 64) {
    const Figure figure(character);
    const Vec3 hips = midpoint(character.skeleton, figure.tetrapod.legs, &Limb::upper);
    const double waist = hips.y() + 0.1 * figure.size;
    const double hem = midpoint(character.skeleton, figure.tetrapod.legs, &Limb::middle).y();
    Mesh& skirt = character.meshes.emplace_back();
    skirt.name = "skirt";
    std::vector<double> radii(sides, 0.0);
    for (int ring = 0; ring < rings; ++ring) {
        const double drop = (waist - hem) / (rings - 1);
        for (int side = 0; side < sides; ++side) {
            const Vec3 out(std::sin(2 * kPi * side / sides), 0, std::cos(2 * kPi * side / sides));
            const Vec3 centre(hips.x(), waist - ring * drop, hips.z());
            const double outside = 0.28 * figure.size;
            const auto hit = figure.skin.cast((centre + outside * out).cast<float>(), -out.cast<float>());
            radii[side] = std::max(radii[side] + 0.25 * drop, hit ? outside - hit->distance + 0.008 : 0.0);
            skirt.surfacePoints.push_back(count(character.surface.points));
            character.surface.points.emplace_back((centre + radii[side] * out).cast<float>());
            character.weights.push(std::array{Influence{figure.tetrapod.hips, 1}});
            if (ring == 0) continue;
            const int own = ring * sides + side;
            const int next = ring * sides + (side + 1) % sides;
            skirt.polygons.faceSizes.push_back(4);
            for (const int p : {own, next, next - sides, own - sides}) skirt.polygons.cornerPoints.push_back(p);
            skirt.faceMaterials.push_back(0);
        }
    }
    character.surface.triangles.clear();
    character.triangleOrigins.clear();
    character.triangulate();
    return character;
}

/// Of the model's own points and edges, where they hang free, over the frames that it is given.
class GarmentTally {
public:
    GarmentTally(const Body& body, std::span<const float> holds) : body_(body) {
        const std::vector<Vec3f>& rest = body.character().surface.points;
        for (const int p : body.wardrobe->loosePoints) {
            if (holds[p] > 0.05F) continue;
            if (!isBuried(body.figure.skin, rest[p])) points_.push_back(p);
            for (const int q : body.figure.neighbours[p])
                if (q < p && holds[q] <= 0.05F) edges_.emplace_back(p, q);
        }
    }

    void add(const Frame& frame) {
        const std::vector<Vec3f>& rest = body_.character().surface.points;
        TriangleTree skin = body_.figure.skin;
        skin.move(frame.skin);
        shares_.push_back(
            static_cast<double>(std::ranges::count_if(points_, [&](int p) { return isBuried(skin, frame.skin[p]); })) /
            count(points_));
        for (const auto& [p, q] : edges_)
            strains_.push_back(std::abs((frame.skin[p] - frame.skin[q]).norm() / (rest[p] - rest[q]).norm() - 1));
    }

    [[nodiscard]] const std::vector<int>& points() const { return points_; }
    /// The share of the points that are over 2 mm inside the skin.
    [[nodiscard]] double meanBuried() const { return std::reduce(shares_.begin(), shares_.end()) / count(shares_); }
    [[nodiscard]] double mostBuried() const { return std::ranges::max(shares_); }
    /// The change in length that this share of the edges stay within.
    [[nodiscard]] double strain(double share) {
        const auto at = strains_.begin() + static_cast<std::ptrdiff_t>(share * (count(strains_) - 1));
        std::nth_element(strains_.begin(), at, strains_.end());
        return *at;
    }

private:
    static bool isBuried(const TriangleTree& skin, const Vec3f& point) {
        return skin.nearest(point).distance < -0.002F && skin.encloses(point);
    }

    const Body& body_;
    std::vector<int> points_;
    std::vector<std::pair<int, int>> edges_;
    std::vector<double> shares_;
    std::vector<float> strains_;
};

}  // namespace sinew::test
