#include "engine/rigging/face/lip_finder.hpp"

#include "engine/core/text.hpp"
#include "engine/rigging/face/face_joints.hpp"
#include "engine/rigging/face/front_view.hpp"
#include "engine/rigging/face/unit_mapping.hpp"
#include "engine/scene/face_json.hpp"

namespace sinew {
namespace {

constexpr int kProfileSteps = 600;

/// The middle of the line where the lips meet, and a point of each lip beside it.
struct Seam {
    Vec2f middle;
    int upper;
    int lower;
};

/// By point: how far the jaw's shape or joint lowers it. Empty without either.
std::vector<float> jawDrops(const Figure& figure, const Head& head, const FrontView& view) {
    const Character& character = figure.character;
    const std::vector<ShapeName> names = shapeNames(character.shapes);
    std::vector<float> drops;
    for (const char* stem : {"jawOpen", "au27", "au26"}) {
        for (const ShapeLink& link : shapesNamed(names, stem)) {
            drops.resize(character.surface.points.size());
            const Shape& shape = character.shapes[link.shape];
            for (int i = 0; i < count(shape.points); ++i) drops[shape.points[i]] -= view.of(shape.deltas[i]).y();
        }
    }
    const FaceJoints joints(figure, head);
    const std::vector<JointMove> turn = joints.namedGuess(parseUnit("27").unit, {})[kLeft];
    if (!drops.empty() || turn.empty()) return drops;
    std::vector<Vec3f> moves(character.surface.points.size(), Vec3f::Zero());
    joints.addDeltas(turn, moves);
    for (const Vec3f& move : moves) drops.push_back(-view.of(move).y());
    return drops;
}

/// Between the eyeballs or, without them, at the tip of the nose, since a scan is seldom centred.
float midlineOf(const Figure& figure, const Head& head, const FrontView& view) {
    if (!head.eyes.empty()) return view.of((head.eyes[0].centre + head.eyes[1].centre) / 2).x();
    Vec3f tip = view.bounds.center();
    for (int p = 0; p < count(figure.isSkin); ++p)
        if (const Vec3f at = view.of(p); figure.isSkin[p] && at.z() > tip.z() &&
                                         at.y() > view.bounds.min().y() + view.bounds.sizes().y() / 4 &&
                                         std::abs(at.x() - view.bounds.center().x()) < view.bounds.sizes().x() / 8)
            tip = at;
    return tip.x();
}

/// From the crown down, every `step` [m].
std::vector<FrontView::Spot> profileAt(const FrontView& view, float x, float step) {
    std::vector<FrontView::Spot> profile;
    for (int i = 0; step * static_cast<float>(i) <= view.bounds.sizes().y() && i <= kProfileSteps; ++i)
        if (const auto spot = view.at(x + step / 8, view.bounds.max().y() - step * static_cast<float>(i)))
            profile.push_back(*spot);
    return profile;
}

/// The foremost spot that is neither a fringe nor a chest.
int noseIn(std::span<const FrontView::Spot> profile, const Head& head, const FrontView& view) {
    const float top =
        head.eyes.empty() ? view.bounds.max().y() - view.bounds.sizes().y() / 4 : view.of(head.eyes[0].centre).y();
    const float bottom = head.eyes.empty() ? view.bounds.min().y() + view.bounds.sizes().y() / 5
                                           : top - (head.eyes[0].centre - head.eyes[1].centre).norm();
    const auto depth = [&](const FrontView::Spot& spot) {
        return std::pair(spot.position.y() < top && spot.position.y() > bottom, spot.position.z());
    };
    return static_cast<int>(std::ranges::max_element(profile, {}, depth) - profile.begin());
}

/// Down the middle of the face, the seam is where a field jumps: the jaw's drop, or else the distance from the nose.
std::optional<Seam> findSeam(const Figure& figure, const Head& head, const FrontView& view,
                             std::span<const FrontView::Spot> profile, float step) {
    constexpr int kAcrossSeam = 14;  // steps; about 6 mm
    if (count(profile) <= 3 * kAcrossSeam) return std::nullopt;

    std::vector<float> field = jawDrops(figure, head, view);
    int first = 0;
    if (field.empty()) {
        first = noseIn(profile, head, view);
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

/// Round a mouth with these corners. `isOnLip` may refuse a point of the upper lip or of the lower.
std::optional<LipCurve> lipsAround(const Figure& figure, const Head& head, const FrontView& view, const Vec2f& middle,
                                   const std::array<Vec3f, 2>& corners, const std::function<bool(int, bool)>& isOnLip) {
    // The outer border lies about this far from the seam, in half widths of the mouth.
    constexpr float kUpperHeight = 0.3F;
    constexpr float kLowerHeight = 0.36F;
    constexpr float kPastCorner = 1.07F;
    constexpr int kAround = 20;
    const std::vector<Vec3f>& points = figure.character.surface.points;
    const float halfWidth = (corners[kLeft].x() - corners[kRight].x()) / 2;
    std::vector<int> lips;
    for (int k = 0; k < kAround; ++k) {
        const bool isUpper = k <= kAround / 2;
        const float across = 4.0F * static_cast<float>(isUpper ? k : kAround - k) / kAround - 1;
        const Vec2f toCorner = corners[across > 0 ? kLeft : kRight].head<2>() - middle;
        const float height = (isUpper ? kUpperHeight : -kLowerHeight) * halfWidth * std::pow(1 - across * across, 0.6F);
        const auto spot = view.at(middle.x() + kPastCorner * std::abs(across) * toCorner.x(),
                                  middle.y() + across * across * toCorner.y() + height);
        if (spot && (height == 0 || isOnLip(spot->point, isUpper))) lips.push_back(spot->point);
    }
    dropRepeats(lips);
    if (count(lips) < kAround / 2) return std::nullopt;
    const LipCurve curve(points, head.facing, lips);
    return outlinesMouth(curve, points) ? std::optional(curve) : std::nullopt;
}

std::optional<LipCurve> partedLips(const Figure& figure, const Head& head, const FrontView& view, const Seam& seam) {
    const std::vector<Vec3f>& points = figure.character.surface.points;
    const std::vector<float> fromUpper = edgeDistances(points, figure.neighbours, std::array{seam.upper});
    const std::vector<float> fromLower = edgeDistances(points, figure.neighbours, std::array{seam.lower});
    const float wayRound = fromUpper[seam.lower];
    if (!(wayRound > 2 * (points[seam.upper] - points[seam.lower]).norm() && std::isfinite(wayRound)))
        return std::nullopt;

    // A corner is the visible point on its side that is the least far from both lips.
    std::array<Vec3f, 2> corners;
    std::array<float, 2> nearest{wayRound, wayRound};
    for (int p = 0; p < count(points); ++p) {
        const Vec3f at = view.of(p);
        const Side side = at.x() > seam.middle.x() ? kLeft : kRight;
        if (std::max(fromUpper[p], fromLower[p]) >= nearest[side]) continue;
        if (const auto seen = view.at(at.x(), at.y()); seen && seen->position.z() > at.z() + 0.01F * wayRound) continue;
        nearest[side] = std::max(fromUpper[p], fromLower[p]);
        corners[side] = at;
    }
    if (std::ranges::max(nearest) == wayRound) return std::nullopt;
    return lipsAround(figure, head, view, seam.middle, corners,
                      [&](int p, bool isUpper) { return (fromUpper[p] < fromLower[p]) == isUpper; });
}

/// From a human's profile alone: the nose, the hollow under it, the upper lip, the seam and the lower lip.
std::optional<LipCurve> weldedLips(const Figure& figure, const Head& head, const FrontView& view,
                                   std::span<const FrontView::Spot> profile) {
    if (profile.empty() || figure.tetrapod.isOnAllFours) return std::nullopt;
    const auto tip = profile.begin() + noseIn(profile, head, view);
    const float crown = profile.front().position.y() - tip->position.y();  // about 14 cm
    // Hollows and peaks by turns, each of which stands out by a third of a millimetre.
    std::vector<Vec3f> turns{tip->position};
    Vec3f extreme = tip->position;
    for (auto spot = tip; spot != profile.end() && count(turns) < 5; ++spot) {
        const float gain = (spot->position.z() - extreme.z()) * (turns.size() % 2 == 0 ? 1.0F : -1.0F);
        if (gain < -0.0025F * crown) turns.push_back(extreme);
        if (gain > 0 || gain < -0.0025F * crown) extreme = spot->position;
    }
    if (count(turns) < 5) return std::nullopt;
    const Vec3f& seam = turns[3];
    const float drop = tip->position.y() - seam.y();  // about 36 mm
    if (drop < 0.17F * crown || drop > 0.38F * crown || tip->position.z() - turns[1].z() < 0.2F * drop ||
        seam.y() - turns[4].y() > 0.5F * drop)
        return std::nullopt;
    const Vec3f toCorner(0.68F * drop, 0, 0);
    return lipsAround(figure, head, view, seam.head<2>(), {seam + toCorner, seam - toCorner},
                      [](int, bool) { return true; });
}

}  // namespace

std::optional<LipCurve> findLips(const Figure& figure, const Head& head) {
    const FrontView view(figure, head);
    const float step = view.bounds.sizes().y() / kProfileSteps;
    const std::vector<FrontView::Spot> profile = profileAt(view, midlineOf(figure, head, view), step);
    if (const std::optional<Seam> seam = findSeam(figure, head, view, profile, step))
        if (std::optional<LipCurve> curve = partedLips(figure, head, view, *seam)) return curve;
    return weldedLips(figure, head, view, profile);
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

std::vector<std::array<double, 3>> readLandmarks(const Path& path) {
    constexpr int kLandmarks = 68;
    const std::string text = readText(path, 10);
    const JsonDocument document(text, path.string());
    const JsonValue list = trimmed(text).starts_with('[') ? document.root() : document.root().at("positions");
    std::vector<std::array<double, 3>> all = readPositions(list);
    if (count(all) != kLandmarks)
        list.fail(
            fmt::format("holds {} positions. Give the {} Multi-PIE landmarks, in order.", all.size(), kLandmarks));
    return all;
}

}  // namespace sinew
