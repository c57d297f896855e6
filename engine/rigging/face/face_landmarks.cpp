#include "engine/rigging/face/face_landmarks.hpp"

#include "engine/rigging/face/front_view.hpp"

namespace sinew {
namespace {

// An adult's, as on the ICT head [mm].
constexpr float kEyesApart = 62;
constexpr float kMouthBelowEyes = 68;
constexpr float kEyeRadius = 14;

EyeOpening almondEye(const Vec3f& front, float radius, float halfWidth, float height) {
    EyeOpening eye{front - radius * Vec3f::UnitZ(), radius, {}, height < 0.15F * radius};
    for (int c = 0; c < EyeOpening::kColumns; ++c) {
        const float across = (eye.xOf(c) - front.x()) / halfWidth;
        const float half = height / 2 * std::max(1 - across * across, 0.0F);
        eye.edges[c] = {front.y() + half, front.y() - half};
    }
    return eye;
}

/// Where the ball stands in front of the skin.
EyeOpening openingOver(const Eyeball& ball, const FrontView& view) {
    constexpr int kSteps = 40;  // in a radius
    EyeOpening eye{view.of(ball.centre), ball.radius, {}, true};
    const float step = eye.radius / kSteps;
    float level = eye.centre.y();
    // From the middle outwards, so that a shut column takes the height of the last open one.
    for (const int way : {1, -1}) {
        for (int c = EyeOpening::kColumns / 2; c >= 0 && c < EyeOpening::kColumns; c += way) {
            int longest = 0;
            for (int i = -kSteps, run = 0; i <= kSteps; ++i) {
                const Vec2f off(eye.xOf(c) - eye.centre.x(), step * static_cast<float>(i));
                const float inside = eye.radius * eye.radius - off.squaredNorm();
                const auto skin = view.at(eye.xOf(c), eye.centre.y() + off.y());
                run = inside > 0 && (!skin || skin->position.z() < eye.centre.z() + std::sqrt(inside)) ? run + 1 : 0;
                if (run <= longest) continue;
                longest = run;
                level = eye.centre.y() + off.y() - step * static_cast<float>(run - 1) / 2;
            }
            const float half = step * static_cast<float>(longest) / 2;
            eye.edges[c] = {level + half, level - half};
            eye.isShut = eye.isShut && half < 0.075F * eye.radius;
        }
    }
    const auto stepped = eye.edges;
    for (int c = 1; c + 1 < EyeOpening::kColumns; ++c)
        for (const auto edge : {&EyeOpening::Edges::upper, &EyeOpening::Edges::lower})
            eye.edges[c].*edge = (stepped[c - 1].*edge + 2 * stepped[c].*edge + stepped[c + 1].*edge) / 4;
    return eye;
}

/// The deepest spot at `x` between two heights.
std::optional<Vec3f> hollowBetween(const FrontView& view, float x, float low, float high) {
    constexpr int kSteps = 60;
    std::optional<Vec3f> deepest;
    for (int i = 0; i <= kSteps; ++i)
        if (const auto spot = view.at(x, mix(low, high, static_cast<float>(i) / kSteps));
            spot && (!deepest || spot->position.z() < deepest->z()))
            deepest = spot->position;
    return deepest;
}

/// Lids that are modelled shut lie close together in front, and far apart along the surface.
EyeOpening eyeWithoutBall(const Figure& figure, const FrontView& view, Vec3f usual, float millimetre) {
    std::vector<FrontView::Spot> column;
    for (int down = -8; down <= 12; ++down)
        if (const auto spot = view.at(usual.x(), usual.y() - millimetre * static_cast<float>(down)))
            column.push_back(*spot);
    float height = 9 * millimetre;
    if (!column.empty()) {
        const std::vector<float> along =
            edgeDistances(figure.character.surface.points, figure.neighbours, std::array{column[0].point});
        usual.z() =
            std::ranges::max(column, {}, [](const FrontView::Spot& spot) { return spot.position.z(); }).position.z() -
            2 * millimetre;
        float widest = 10 * millimetre;
        for (int i = 0; i + 2 < count(column); ++i) {
            const float jump = along[column[i + 2].point] - along[column[i].point];
            if (jump < widest || (column[i + 2].position - column[i].position).norm() > 7 * millimetre) continue;
            widest = jump;
            usual.y() = column[i + 1].position.y();
            height = 0;
        }
    }
    return almondEye(usual, kEyeRadius * millimetre, 13 * millimetre, height);
}

/// Down from the lips until the profile runs back more than down.
Vec3f chinBelow(const FrontView& view, const Vec3f& mouth, float millimetre) {
    std::optional<Vec3f> last;
    for (int down = 28; down < 64; down += 2) {
        const auto spot = view.at(mouth.x(), mouth.y() - millimetre * static_cast<float>(down));
        if (last && (!spot || last->z() - spot->position.z() > 3 * millimetre)) return *last;
        if (spot) last = spot->position;
    }
    return mouth + millimetre * Vec3f(0, -42, -10);
}

}  // namespace

float EyeOpening::xOf(int column) const {
    return centre.x() + 2.5F * radius * (static_cast<float>(column) / (kColumns - 1) - 0.5F);
}

EyeOpening::Edges EyeOpening::at(float x) const {
    const float place = std::clamp((x - xOf(0)) / (xOf(1) - xOf(0)), 0.0F, kColumns - 1.001F);
    const auto c = static_cast<int>(place);
    const float share = place - static_cast<float>(c);
    return {mix(edges[c].upper, edges[c + 1].upper, share), mix(edges[c].lower, edges[c + 1].lower, share)};
}

std::optional<FaceLandmarks> findFaceLandmarks(const Figure& figure, const Head& head, const LipCurve* lips,
                                               std::span<const std::array<double, 3>> given) {
    if (figure.tetrapod.isOnAllFours || (lips == nullptr && head.eyes.empty())) return std::nullopt;
    const FrontView view(figure, head);
    const auto meanOf = [&](std::initializer_list<int> numbers) {
        Vec3f sum = Vec3f::Zero();
        for (const int n : numbers)
            sum += view.of(figure.character.space.fromFile(Vec3(given[n].data())).cast<float>());
        return Vec3f(sum / static_cast<float>(numbers.size()));
    };
    FaceLandmarks marks;
    marks.facing = head.facing;
    if (lips != nullptr) marks.mouth = view.of(lips->centre);
    if (!head.eyes.empty()) {
        for (const Side side : kSides) marks.eyes[side] = openingOver(head.eyes[side], view);
    } else if (!given.empty()) {
        const float radius = (meanOf({42, 45}) - meanOf({36, 39})).norm() * kEyeRadius / kEyesApart;
        for (const auto& [side, n] : {std::pair{kRight, 36}, {kLeft, 42}})
            marks.eyes[side] = almondEye(meanOf({n + 1, n + 2, n + 4, n + 5}), radius,
                                         std::abs((meanOf({n + 3}) - meanOf({n})).x()) / 2,
                                         1.15F * (meanOf({n + 1, n + 2}) - meanOf({n + 4, n + 5})).y());
    } else {
        // The eyes lie just under the root of the nose.
        const float half = (view.of(lips->points[0]) - marks.mouth).head<2>().norm();
        const Vec3f root =
            hollowBetween(view, marks.mouth.x(), marks.mouth.y() + 2 * half, marks.mouth.y() + 3.6F * half)
                .value_or(marks.mouth + Vec3f(0, 2.7F * half, 0));
        const float millimetre = (root.y() - marks.mouth.y()) / (kMouthBelowEyes + 4);
        for (const Side side : kSides)
            marks.eyes[side] = eyeWithoutBall(
                figure, view, root + millimetre * Vec3f((side == kLeft ? 1 : -1) * kEyesApart / 2, -5, -12),
                millimetre);
    }
    const Vec3f between = (marks.eyes[kLeft].centre + marks.eyes[kRight].centre) / 2;
    marks.millimetre = (marks.eyes[kLeft].centre - marks.eyes[kRight].centre).norm() / kEyesApart;
    if (!(marks.millimetre > 0)) return std::nullopt;
    if (lips == nullptr) marks.mouth = between + marks.millimetre * Vec3f(0, -kMouthBelowEyes, 32);
    if (const auto front = view.at(marks.mouth.x(), marks.mouth.y() + 4 * marks.millimetre))
        marks.mouth.z() = front->position.z() - 3 * marks.millimetre;
    marks.browHeight =
        given.empty() ? 19 * marks.millimetre : meanOf({18, 19, 20, 21, 22, 23, 24, 25}).y() - between.y();
    marks.chin = given.empty() ? chinBelow(view, marks.mouth, marks.millimetre) : meanOf({8});
    return marks;
}

}  // namespace sinew
