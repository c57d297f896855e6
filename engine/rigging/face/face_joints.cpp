#include "engine/rigging/face/face_joints.hpp"

#include <Eigen/Cholesky>

#include "engine/rigging/face/made_up_units.hpp"

namespace sinew {
namespace {

bool mentions(const std::string& name, std::initializer_list<const char*> stems) {
    return std::ranges::any_of(stems, [&](const char* stem) { return name.find(stem) != std::string::npos; });
}

/// The share of AU27 that a unit, or the units of a viseme, come to.
float openingOf(int control) {
    const ActionUnit& own = faceControls()[control];
    if (own.region != "visemes") return jawShareOf(control);
    float opening = 0;
    for (int u = 0; u < count(actionUnits()); ++u) opening += own.units(0, u) * jawShareOf(u);
    return opening;
}

}  // namespace

FaceJoints::FaceJoints(const Figure& figure, const Head& head)
    : figure_(figure), facing_(head.facing.cast<double>()), hasEyeballs_(!head.eyes.empty()) {
    const Character& character = figure.character;
    const Skeleton& skeleton = character.skeleton;
    if (head.joint < 0) return;
    // On a bust the head's joint may be a leaf, beside the jaw.
    const int top = figure.tetrapod.head >= 0 ? head.joint : -1;
    std::vector<bool> isOwn(skeleton.size(), false);
    for (int j = 0; j < count(skeleton); ++j)
        if ((isOwn[j] = top >= 0 ? j != top && isWithin(skeleton, j, top) : !isWithin(skeleton, head.joint, j)))
            joints_.push_back(j);
    std::vector<float> loads(skeleton.size(), 0.0F);  // with those of the joints below
    for (int p = 0; p < character.weights.size(); ++p) {
        if (std::ranges::any_of(character.weights[p], [&](const Influence& on) { return isOwn[on.joint]; }))
            points_.push_back(p);
        for (const Influence& on : character.weights[p]) loads[on.joint] += on.weight;
    }
    for (int j = count(skeleton) - 1; j >= 0; --j)
        if (skeleton[j].parent >= 0) loads[skeleton[j].parent] += loads[j];
    std::erase_if(joints_, [&](int j) { return loads[j] == 0; });
    for (const int j : joints_) {
        const std::string name = plainJointName(skeleton[j].name);
        const auto take = [&](int& chosen) { chosen = chosen < 0 || loads[j] > loads[chosen] ? j : chosen; };
        if (mentions(name, {"jaw", "mandible"}) && !mentions(name, {"upper"})) take(jaw_);
        if (mentions(name, {"eye"}) && !mentions(name, {"lid", "brow", "lash", "blink", "corner", "sack"}))
            take(eyes_[(facing_.conjugate() * (skeleton[j].position() - skeleton[head.joint].position())).x() > 0
                           ? kLeft
                           : kRight]);
    }
}

float FaceJoints::shareUnder(int joint, int point) const {
    float share = 0;
    for (const Influence& on : figure_.character.weights[point])
        if (isWithin(figure_.character.skeleton, on.joint, joint)) share += on.weight;
    return share;
}

SidedMoves FaceJoints::namedGuess(int control, std::span<const ShapeLink> shapes) const {
    constexpr double kFullGaze = 30 * kDegree;
    const Character& character = figure_.character;
    const ActionUnit& unit = faceControls()[control];
    SidedMoves moves;
    if (unit.region == "gaze" && !hasEyeballs_ && shapes.empty()) {
        const Vec3 axis =
            std::array{Vec3(0, 1, 0), Vec3(0, -1, 0), Vec3(-1, 0, 0), Vec3(1, 0, 0)}[std::stoi(unit.id) - 61];
        for (const Side side : kSides)
            if (eyes_[side] >= 0) moves[side] = {{eyes_[side], facing_ * axis * kFullGaze, Vec3::Zero()}};
    }
    if (jaw_ < 0) return moves;
    const Vec3 turn = facing_ * Vec3::UnitX() * kWidestJaw * openingOf(control);
    const Vec3 jut = facing_ * Vec3(0, 0, unit.id == "29" && shapes.empty() ? 0.006 * figure_.size : 0);
    if ((turn.isZero(0) && jut.isZero(0)) || (unit.region == "visemes" && shapes.empty())) return moves;
    // Character Creator's shapes leave the jaw to its joint, and only correct the skin.
    std::vector<Vec3f> shaped(shapes.empty() ? 0 : character.surface.points.size(), Vec3f::Zero());
    for (const ShapeLink& link : shapes) character.shapes[link.shape].raise(link.gains.sum(), shaped);
    double done = 0;
    double wanted = 0;
    for (const int p : shapes.empty() ? std::span<const int>() : std::span(points_)) {
        const Vec3 arc = shareUnder(jaw_, p) *
                         turn.cross(character.surface.points[p].cast<double>() - character.skeleton[jaw_].position());
        done += arc.dot(shaped[p].cast<double>());
        wanted += arc.squaredNorm();
    }
    if (done <= 0.15 * wanted) moves.fill({{jaw_, turn / 2, jut / 2}});
    return moves;
}

std::vector<JointMove> FaceJoints::fit(std::span<const Vec3f> deltas) const {
    constexpr double kLeastExplained = 0.35;
    constexpr double kRidge = 0.02;      // keeps joints that overlap from pulling against each other
    constexpr double kLeastMove = 0.04;  // of the largest
    const Skeleton& skeleton = figure_.character.skeleton;
    std::vector<int> columns(skeleton.size(), -1);
    std::vector<int> free;
    for (const int j : joints_) {
        if (j == jaw_ || j == eyes_[kLeft] || j == eyes_[kRight]) continue;
        columns[j] = count(free);
        free.push_back(j);
    }
    if (free.empty()) return {};
    // A joint's move carries the joints below it.
    const auto carriers = [&](int p) {
        std::vector<Influence> row;
        for (const Influence& on : figure_.character.weights[p])
            for (int j = on.joint; j >= 0; j = skeleton[j].parent)
                if (columns[j] >= 0) row.push_back({columns[j], on.weight});
        return row;
    };
    // What is hidden, such as the lining of the mouth, hardly counts.
    const Vec3f forward = (facing_ * Vec3::UnitZ()).cast<float>();
    const auto sayOf = [&](int p) {
        const Vec3f from = figure_.character.surface.points[p] + static_cast<float>(0.001 * figure_.size) * forward;
        return figure_.skin.cast(from, forward) ? 0.05 : 1.0;
    };
    Eigen::MatrixXd normal = Eigen::MatrixXd::Zero(count(free), count(free));
    Eigen::MatrixXd right = Eigen::MatrixXd::Zero(count(free), 3);
    for (const int p : points_) {
        const std::vector<Influence> row = carriers(p);
        const double say = sayOf(p);
        for (const Influence& a : row) {
            right.row(a.joint) += say * a.weight * deltas[p].cast<double>().transpose();
            for (const Influence& b : row) normal(a.joint, b.joint) += say * a.weight * b.weight;
        }
    }
    normal.diagonal() = normal.diagonal().array() * (1 + kRidge) + kRidge;
    const Eigen::MatrixXd solved = normal.ldlt().solve(right);
    double total = 0;
    for (int p = 0; p < count(deltas); ++p)
        if (!deltas[p].isZero(0)) total += sayOf(p) * deltas[p].squaredNorm();
    if (!(solved.cwiseProduct(right).sum() > kLeastExplained * total)) return {};

    // Least squares falls short where the move is largest, and a lid must shut.
    double asked = 0;
    double reached = 0;
    for (const int p : points_) {
        const Vec3 delta = deltas[p].cast<double>();
        const double emphasis = sayOf(p) * std::pow(delta.squaredNorm(), 2);
        asked += emphasis * delta.squaredNorm();
        for (const Influence& on : carriers(p)) reached += emphasis * on.weight * solved.row(on.joint).dot(delta);
    }
    const double gain = std::clamp(asked / reached, 1.0, 1.5);
    const double largest = solved.rowwise().norm().maxCoeff();
    std::vector<JointMove> moves;
    for (int c = 0; c < count(free); ++c)
        if (solved.row(c).norm() > kLeastMove * largest)
            moves.push_back({free[c], Vec3::Zero(), gain * solved.row(c).transpose()});
    return moves;
}

void FaceJoints::addDeltas(std::span<const JointMove> moves, std::span<Vec3f> deltas) const {
    if (moves.empty()) return;
    const Character& character = figure_.character;
    std::vector<Vec3> turns(character.skeleton.size(), Vec3::Zero());
    LocalPose local(turns.size());
    for (const JointMove& own : moves) {
        local[own.joint].rotation = fromRotationVector(turns[own.joint] += own.turn);
        local[own.joint].translation += own.move;
    }
    const Pose pose = toPose(character.skeleton, local);
    for (const int p : points_) {
        const Vec3 shaped = (character.surface.points[p] + deltas[p]).cast<double>();
        for (const Influence& on : character.weights[p])
            deltas[p] += on.weight * (pose[on.joint] * shaped - shaped).cast<float>();
    }
}

}  // namespace sinew
