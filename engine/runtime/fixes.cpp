#include "engine/runtime/fixes.hpp"

#include "engine/core/text.hpp"

namespace sinew {
namespace {

/// Each pass takes the mean over the triangles around a point.
template <class Value>
void smoothOver(std::span<const Triangle> triangles, int passes, std::vector<Value>& values) {
    std::vector<float> counts(values.size(), 1e-9F);
    for (const Triangle& t : triangles)
        for (const int p : t) counts[p] += 3;
    for (int pass = 0; pass < passes; ++pass) {
        std::vector<Value> sums(values.size(), Value::Zero());
        for (const Triangle& t : triangles) {
            const Value sum = values[t[0]] + values[t[1]] + values[t[2]];
            for (const int p : t) sums[p] += sum;
        }
        for (int p = 0; p < count(values); ++p) values[p] = sums[p] / counts[p];
    }
}

/// On the mesh that it was made on, point for point. On another, from the nearest of its points.
std::vector<Vec3f> boundMoves(const Model& model, const Fix& fix, const Warn& warn) {
    const TriangleMesh& mesh = model.surface->character.surface;
    const FileSpace& space = model.body->character().space;
    const auto size = static_cast<float>(model.body->figure.size);
    std::vector<Vec3f> moves(mesh.points.size(), Vec3f::Zero());
    if (fix.moves.empty()) return moves;
    const auto vectorAt = [&](const float* numbers) -> Vec3f {
        return space.fromFile(Vec3f(numbers).cast<double>()).cast<float>();
    };
    std::vector<Vec3f> places;
    places.reserve(fix.moves.size());
    for (const auto& move : fix.moves) places.push_back(vectorAt(move.data()));
    const TriangleTree tree = TriangleTree::ofPoints(places);
    const auto take = [&](float reach) {
        int found = 0;
        for (int p = 0; p < count(moves); ++p) {
            if (const auto hit = tree.nearestWithin(mesh.points[p], reach)) {
                moves[p] = vectorAt(&fix.moves[hit->triangle][3]);
                ++found;
            }
        }
        return found;
    };
    if (take(1e-5F * size) >= count(places)) return moves;
    if (take(0.012F * size) == 0)
        warn(fmt::format("{}: the fix \"{}\" lies nowhere on {}, and does nothing.", fix.place.text, excerpt(fix.name),
                         model.surface->character.source));
    smoothOver(mesh.triangles, 2 + 2 * model.settings.subdivision, moves);
    return moves;
}

int tiedNumber(const Fix& fix, const char* kind, const std::string& name, const std::vector<std::string>& names) {
    if (name.empty()) return -1;
    const auto found = std::ranges::find(names, name);
    if (found == names.end())
        throw Error("{}: the fix \"{}\" is tied to \"{}\", which is no {}.{} `sinew info` lists them.", fix.place.text,
                    excerpt(fix.name), excerpt(name), kind, didYouMean(name, names));
    return static_cast<int>(found - names.begin());
}

/// The first column runs along an edge, and the last along the normal.
Mat3f triangleAxes(std::span<const Vec3f> points, const Triangle& t) {
    const Vec3f along = (points[t[1]] - points[t[0]]).normalized();
    const Vec3f normal = along.cross(points[t[2]] - points[t[0]]).normalized();
    Mat3f axes;
    axes << along, normal.cross(along), normal;
    return axes;
}

}  // namespace

std::vector<std::shared_ptr<const BoundFix>> bindFixes(const Model& model, const Model* previous, const Warn& warn) {
    std::vector<std::string> joints;
    for (const Joint& joint : model.body->character().skeleton) joints.push_back(joint.name);
    std::vector<std::shared_ptr<const BoundFix>> bound;
    for (const Fix& fix : model.scene.actor().fixes) {
        const std::size_t i = bound.size();
        const bool isBound =
            previous != nullptr && i < previous->fixes.size() && previous->scene.actor().fixes[i].moves == fix.moves;
        bound.push_back(std::make_shared<const BoundFix>(
            BoundFix{isBound ? previous->fixes[i]->moves : boundMoves(model, fix, warn),
                     tiedNumber(fix, "joint", fix.joint, joints),
                     tiedNumber(fix, "muscle", fix.muscle, model.body->muscleNames)}));
    }
    return bound;
}

std::vector<std::array<float, 6>> storedMoves(const Model& model, std::span<const Vec3f> moves) {
    constexpr double kLeastMove = 1e-5;  // [adult m]
    const FileSpace& space = model.body->character().space;
    std::vector<std::array<float, 6>> stored;
    for (int p = 0; p < count(moves); ++p) {
        if (moves[p].norm() < kLeastMove * model.body->figure.size) continue;
        const Vec3f place = space.toFile(model.surface->character.surface.points[p].cast<double>()).cast<float>();
        const Vec3f move = space.toFile(moves[p].cast<double>()).cast<float>();
        stored.push_back({place.x(), place.y(), place.z(), move.x(), move.y(), move.z()});
    }
    return stored;
}

/// Fixes are made where triangles are crushed, so the turns of a wide ring of them are averaged.
std::vector<Quatf> surfaceTurns(const RenderSurface& surface, std::span<const Vec3f> points) {
    constexpr int kPasses = 12;
    const TriangleMesh& rest = surface.character.surface;
    std::vector<Mat3f> sums(points.size(), Mat3f::Zero());
    for (const Triangle& t : rest.triangles) {
        const float area = (points[t[1]] - points[t[0]]).cross(points[t[2]] - points[t[0]]).norm();
        const Mat3f turn = area * triangleAxes(points, t) * triangleAxes(rest.points, t).transpose();
        for (const int p : t) sums[p] += turn;
    }
    smoothOver(rest.triangles, kPasses, sums);
    std::vector<Quatf> turns;
    turns.reserve(sums.size());
    for (const Mat3f& sum : sums)
        turns.push_back(frameFrom(sum.col(0).cast<double>(), sum.col(1).cast<double>()).cast<float>());
    return turns;
}

Quat jointTurn(const Model& model, const Frame& frame, int joint) {
    const int parent = model.body->character().skeleton[joint].parent;
    return parent < 0 ? frame.joints[joint].rotation
                      : frame.joints[parent].rotation.conjugate() * frame.joints[joint].rotation;
}

double fixWeight(const Model& model, int fix, const Frame& frame, double number) {
    constexpr double kNarrowest = 20 * kDegree;
    const Fix& own = model.scene.actor().fixes[fix];
    const BoundFix& bound = *model.fixes[fix];
    double weight = own.keys.empty() ? 1 : own.keys(number);
    if (bound.muscle >= 0) weight *= std::min(frame.activations[bound.muscle] / own.activation, 1.0);
    if (bound.joint < 0) return weight;
    // It is gone as far from its pose as the bind pose is.
    const Vec3 turn = Vec3(own.turn.data()) * kDegree;
    return weight * smoothstep(std::max(turn.norm(), kNarrowest), 0.0,
                               jointTurn(model, frame, bound.joint).angularDistance(fromRotationVector(turn)));
}

void applyFixes(const Model& model, double number, Frame& frame) {
    std::vector<Quatf> turns;
    for (int fix = 0; fix < count(model.fixes); ++fix) {
        const auto weight = static_cast<float>(fixWeight(model, fix, frame, number));
        if (weight == 0) continue;
        if (turns.empty()) turns = surfaceTurns(*model.surface, frame.shown());
        if (frame.refined.empty()) frame.refined = frame.skin;
        for (int p = 0; p < count(turns); ++p) frame.refined[p] += turns[p] * (weight * model.fixes[fix]->moves[p]);
    }
}

}  // namespace sinew
