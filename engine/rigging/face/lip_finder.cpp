#include "engine/rigging/face/lip_finder.hpp"

#include "engine/core/text.hpp"
#include "engine/rigging/face/unit_mapping.hpp"
#include "engine/scene/face_json.hpp"

namespace sinew {
namespace {

/// The skin as it is seen from straight in front. X is the head's left, Y up and Z forward.
class FrontView {
public:
    struct Spot {
        int point;  ///< the nearest
        Vec3f position;
    };

    FrontView(const Figure& figure, const Head& head)
        : bounds(head.bounds.transformed(Eigen::Isometry3f(head.facing.conjugate()))),
          skin_(figure.skin),
          facing_(head.facing) {}

    [[nodiscard]] Vec3f of(const Vec3f& vector) const { return facing_.conjugate() * vector; }
    [[nodiscard]] Vec3f of(int point) const { return of(skin_.mesh().points[point]); }
    [[nodiscard]] std::optional<Spot> at(float x, float y) const {
        const float front = bounds.max().z() + 0.01F * bounds.sizes().z();
        const auto hit = skin_.cast(facing_ * Vec3f(x, y, front), facing_ * -Vec3f::UnitZ());
        if (!hit) return std::nullopt;
        return Spot{pointOf(*hit), of(hit->position)};
    }
    [[nodiscard]] int pointOf(const SurfaceHit& hit) const {
        int corner = 0;
        hit.weights.maxCoeff(&corner);
        return skin_.mesh().triangles[hit.triangle][corner];
    }

    const Box3f bounds;

private:
    const TriangleTree& skin_;
    Quatf facing_;
};

/// The middle of the line where the lips meet, and a point of each lip beside it.
struct Seam {
    Vec2f middle;
    int upper;
    int lower;
};

/// By point: how far the jaw's shape lowers it. Empty without such a shape.
std::vector<float> jawDrops(const Character& character, const FrontView& view) {
    const std::vector<ShapeName> names = shapeNames(character.shapes);
    std::vector<float> drops;
    for (const char* stem : {"jawOpen", "au27", "au26"}) {
        for (const ShapeLink& link : shapesNamed(names, stem)) {
            drops.resize(character.surface.points.size());
            const Shape& shape = character.shapes[link.shape];
            for (int i = 0; i < count(shape.points); ++i) drops[shape.points[i]] -= view.of(shape.deltas[i]).y();
        }
    }
    return drops;
}

/// Down the middle of the face, the seam is where a field jumps: the jaw's drop, or else the distance from the nose.
std::optional<Seam> findSeam(const Figure& figure, const Head& head, const FrontView& view) {
    constexpr int kSteps = 600;
    constexpr int kAcrossSeam = 14;  // steps; about 6 mm
    const float step = view.bounds.sizes().y() / kSteps;
    const float x =
        head.eyes.empty() ? view.bounds.center().x() : view.of((head.eyes[0].centre + head.eyes[1].centre) / 2).x();
    std::vector<FrontView::Spot> profile;
    for (int i = 0; i <= kSteps; ++i)
        if (const auto spot = view.at(x + step / 8, view.bounds.max().y() - step * static_cast<float>(i)))
            profile.push_back(*spot);
    if (count(profile) <= 3 * kAcrossSeam) return std::nullopt;

    std::vector<float> field = jawDrops(figure.character, view);
    int first = 0;
    if (field.empty()) {
        const auto depth = [](const FrontView::Spot& spot) { return spot.position.z(); };
        first = static_cast<int>(std::ranges::max_element(profile, {}, depth) - profile.begin());
        field = edgeDistances(figure.character.surface.points, figure.neighbours, std::array{profile[first].point});
    }
    std::vector<float> jumps(profile.size() - kAcrossSeam, 0.0F);
    for (int i = first; i < count(jumps); ++i) {
        const FrontView::Spot& below = profile[i + kAcrossSeam];
        const float jump = field[below.point] - field[profile[i].point];
        if ((below.position - profile[i].position).norm() < 2 * kAcrossSeam * step && std::isfinite(jump))
            jumps[i] = jump;
    }
    const auto best = static_cast<int>(std::ranges::max_element(jumps) - jumps.begin());
    std::vector<int> across;
    for (int i = std::max(best - kAcrossSeam, 0); i < std::min(best + kAcrossSeam, count(jumps)); ++i)
        if (jumps[i] > 0.7F * jumps[best]) across.push_back(i);
    if (across.empty()) return std::nullopt;
    const FrontView::Spot& upper = profile[across.front()];
    const FrontView::Spot& lower = profile[across.back() + kAcrossSeam];
    return Seam{(upper.position + lower.position).head<2>() / 2, upper.point, lower.point};
}

void dropRepeats(std::vector<int>& points) {
    std::ranges::sort(points);
    points.erase(std::unique(points.begin(), points.end()), points.end());
}

/// It has a point on each lip between its corners, and is not far taller or deeper than it is wide.
bool outlinesMouth(const LipCurve& curve, std::span<const Vec3f> points) {
    return std::ranges::any_of(curve.along, [](float along) { return along > 0 && along < 0.5F; }) &&
           std::ranges::any_of(curve.along, [](float along) { return along > 0.5F && along < 1; }) &&
           std::ranges::all_of(curve.points, [&](int p) { return curve.local(points[p]).norm() < 4; });
}

}  // namespace

std::optional<LipCurve> findLips(const Figure& figure, const Head& head) {
    const std::vector<Vec3f>& points = figure.character.surface.points;
    const FrontView view(figure, head);
    const std::optional<Seam> seam = findSeam(figure, head, view);
    if (!seam) return std::nullopt;
    const std::vector<float> fromUpper = edgeDistances(points, figure.neighbours, std::array{seam->upper});
    const std::vector<float> fromLower = edgeDistances(points, figure.neighbours, std::array{seam->lower});
    const float wayRound = fromUpper[seam->lower];
    if (!(wayRound > 2.5F * (points[seam->upper] - points[seam->lower]).norm() && std::isfinite(wayRound)))
        return std::nullopt;

    // A corner is the visible point on its side that is the least far from both lips.
    std::array<Vec3f, 2> corners;
    std::array<float, 2> nearest{wayRound, wayRound};
    for (int p = 0; p < count(points); ++p) {
        const Vec3f at = view.of(p);
        const Side side = at.x() > seam->middle.x() ? kLeft : kRight;
        if (std::max(fromUpper[p], fromLower[p]) >= nearest[side]) continue;
        if (const auto seen = view.at(at.x(), at.y()); seen && seen->position.z() > at.z() + 0.01F * wayRound) continue;
        nearest[side] = std::max(fromUpper[p], fromLower[p]);
        corners[side] = at;
    }
    if (std::ranges::max(nearest) == wayRound) return std::nullopt;

    // The outer border lies about this far from the seam, in half widths of the mouth.
    constexpr float kUpperHeight = 0.3F;
    constexpr float kLowerHeight = 0.36F;
    constexpr float kPastCorner = 1.07F;
    constexpr int kAround = 20;
    const float halfWidth = (corners[kLeft].x() - corners[kRight].x()) / 2;
    std::vector<int> lips;
    for (int k = 0; k < kAround; ++k) {
        const bool isUpper = k <= kAround / 2;
        const float across = 4.0F * static_cast<float>(isUpper ? k : kAround - k) / kAround - 1;
        const Vec2f toCorner = corners[across > 0 ? kLeft : kRight].head<2>() - seam->middle;
        const float height = (isUpper ? kUpperHeight : -kLowerHeight) * halfWidth * std::pow(1 - across * across, 0.6F);
        const auto spot = view.at(seam->middle.x() + kPastCorner * std::abs(across) * toCorner.x(),
                                  seam->middle.y() + across * across * toCorner.y() + height);
        if (spot && (height == 0 || (fromUpper[spot->point] < fromLower[spot->point]) == isUpper))
            lips.push_back(spot->point);
    }
    dropRepeats(lips);
    if (count(lips) < kAround / 2) return std::nullopt;
    const LipCurve curve(points, head.facing, lips);
    return outlinesMouth(curve, points) ? std::optional(curve) : std::nullopt;
}

LipCurve lipsThrough(const Figure& figure, const Head& head, std::span<const std::array<double, 3>> positions,
                     const std::string& place) {
    constexpr int kEnough = 10;
    const std::vector<Vec3f>& points = figure.character.surface.points;
    const FrontView view(figure, head);
    std::vector<int> lips;
    for (const std::array<double, 3>& position : positions) {
        const SurfaceHit hit =
            figure.skin.nearest(figure.character.space.fromFile(Vec3(position.data())).cast<float>());
        if (!(std::abs(hit.distance) < 0.03F * view.bounds.sizes().y()))
            throw Error("{}: the lip point at {:g}, {:g}, {:g} is not on the skin of {}. Give it in that file's units.",
                        place, position[0], position[1], position[2], figure.character.source);
        lips.push_back(view.pointOf(hit));
    }
    dropRepeats(lips);
    std::optional<LipCurve> curve;
    if (lips.size() >= 4) curve.emplace(points, head.facing, lips);
    if (!curve || !outlinesMouth(*curve, points))
        throw Error("{}: the lip points do not outline a mouth. Give both corners, and one or more on each lip.",
                    place);
    // A few picks outline the mouth, but are too few to shape it.
    for (int round = 0; round < 2 && count(lips) < kEnough; ++round) {
        std::vector<Vec3f> outline;
        for (const int p : curve->points) outline.push_back(view.of(p));
        for (int k = 0, size = count(outline); k < size; ++k) {
            const auto at = [&](int step) { return outline[(k + step + size) % size]; };
            const Vec3f between = catmullRom(at(-1), at(0), at(1), at(2), 0.5F);
            if (const auto spot = view.at(between.x(), between.y());
                spot && curve->local(points[spot->point]).norm() < 2)
                lips.push_back(spot->point);
        }
        dropRepeats(lips);
        curve.emplace(points, head.facing, lips);
    }
    return std::move(*curve);
}

std::vector<std::array<double, 3>> readLipLandmarks(const Path& path) {
    constexpr int kLandmarks = 68;
    constexpr std::array kOuterLips{48, 60};
    const std::string text = readText(path, 10);
    const JsonDocument document(text, path.string());
    const JsonValue list = trimmed(text).starts_with('[') ? document.root() : document.root().at("positions");
    const std::vector<std::array<double, 3>> all = readPositions(list);
    if (count(all) != kLandmarks)
        list.fail(
            fmt::format("holds {} positions. Give the {} Multi-PIE landmarks, in order.", all.size(), kLandmarks));
    return {all.begin() + kOuterLips[0], all.begin() + kOuterLips[1]};
}

}  // namespace sinew
