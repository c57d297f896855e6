/// What goes wrong with a dressed figure: skin through its clothes, and anatomy outside it.
#pragma once

#include "engine/runtime/frame.hpp"
#include "engine/runtime/model.hpp"

namespace sinew::test {

/// Counts the skin points that are under clothes at rest, and that have come out through them into view.
class SkinShowing {
public:
    SkinShowing(TriangleMesh surface, std::span<const int> skinTriangles) : all_(std::move(surface)) {
        for (int t = 0; t < count(all_.triangles); ++t)
            (std::ranges::binary_search(skinTriangles, t) ? skin_ : clothes_).push_back(all_.triangles[t]);
        if (clothes_.empty()) return;
        const TriangleTree tree({all_.points, clothes_});
        const std::vector<float> areas = pointAreas(all_.points, skin_);
        const std::vector<Vec3f> normals = pointNormals(all_.points, skin_);
        for (int p = 0; p < count(areas); ++p)
            if (const auto hit = tree.cast(all_.points[p], normals[p]); areas[p] > 0 && hit && hit->distance < kReach)
                covered_.push_back(p);
    }

    [[nodiscard]] int coveredCount() const { return count(covered_); }

    [[nodiscard]] int in(const std::vector<Vec3f>& points) const {
        if (covered_.empty()) return 0;
        const TriangleTree everything({points, all_.triangles});
        const TriangleTree clothes({points, clothes_});
        const std::vector<Vec3f> normals = pointNormals(points, skin_);
        return static_cast<int>(std::ranges::count_if(covered_, [&](int p) {
            const auto behind = clothes.cast(points[p], -normals[p]);
            return behind && behind->distance > kTouching && behind->distance < kReach &&
                   behind->normal.dot(normals[p]) > 0 && !everything.cast(points[p] + 1e-5F * normals[p], normals[p]);
        }));
    }

private:
    static constexpr float kReach = 0.03F;     // [m]
    static constexpr float kTouching = 1e-5F;  // [m]; hair is rooted on the scalp, and rounding puts it either side
    TriangleMesh all_;
    std::vector<Triangle> skin_, clothes_;
    std::vector<int> covered_;
};

/// The farthest that the middle of any muscle's section stands outside the skin [m].
inline float farthestOutside(const Body& body, const Frame& frame) {
    TriangleTree skin = body.figure.skin;
    skin.move(frame.skin);
    float farthest = 0;
    for (int s = 0; s < count(body.anatomy.restSections); ++s) {
        const Vec3f& middle = frame.sections[s].centre;
        if (!middle.allFinite()) return INFINITY;
        if (const float height = skin.nearest(middle).distance; height > farthest && !skin.encloses(middle))
            farthest = height;
    }
    return farthest;
}

}  // namespace sinew::test
