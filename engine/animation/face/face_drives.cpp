#include "engine/animation/face/face_drives.hpp"

#include "engine/core/text.hpp"

namespace sinew {
namespace {

/// The units of gaze whose shapes move the eyeballs.
ControlSet gazeInShapes(const Character& character, const Head& head, const UnitMapping& mapping) {
    ControlSet turns;
    for (int u = 0; u < count(actionUnits()); ++u) {
        if (actionUnits()[u].region != "gaze") continue;
        for (const ShapeLink& link : mapping.links(u))
            for (const Eyeball& eye : head.eyes)
                for (const int p : {eye.points.front(), eye.points[eye.points.size() / 3]})
                    turns[u] = turns[u] || std::ranges::count(character.shapes[link.shape].points, p) > 0;
    }
    return turns;
}

/// The jaw opens, and the lids close, only as far as the strongest unit asks.
void avoidDoubling(UnitWeights& units) {
    const auto weights = [&](const char* id) { return units.col(parseUnit(id).unit); };
    weights("26") = (weights("26") - weights("27") / jawShareOf(parseUnit("26").unit)).max(0);
    weights("43") = (weights("43") - weights("45")).max(0);
    for (const char* lids : {"5", "7"}) weights(lids) *= 1 - weights("43") - weights("45");
}

std::array<double, 3> roundedNumbers(const Vec3& vector, double step) {
    const Vec3 rounded = (vector / step).array().round() / (1 / step) + 0.0;
    return {rounded.x(), rounded.y(), rounded.z()};
}

}  // namespace

FaceDrives::FaceDrives(std::shared_ptr<const FaceRig> rig, const FaceScene& scene, const FaceSettings& settings,
                       const Warn& warn)
    : rig_(std::move(rig)),
      mapping_(settings.faceShapes ? UnitMapping(rig_->figure->character, scene.mapping, warn) : UnitMapping()),
      makesUp_(settings.makesUpUnits),
      eyesInShapes_(gazeInShapes(rig_->figure->character, rig_->head, mapping_)),
      joints_(faceControls().size()) {
    for (int c = 0; c < count(joints_); ++c) {
        const SidedMoves guess = rig_->joints.namedGuess(c, mapping_.links(c));
        for (const Side side : kSides)
            if (!guess[side].empty() || !mapping_.links(c).empty()) joints_[c][side] = guess[side];
    }
    readJointPoses(scene.joints, warn);
    for (int c = count(actionUnits()); c < count(joints_); ++c) sculpted_[c] = hasOwnDrive(c);
}

void FaceDrives::readJointPoses(const std::map<std::string, FaceJointPoses>& poses, const Warn& warn) {
    constexpr double kOffCentre = 0.004;  // [adult m]
    const Character& character = rig_->figure->character;
    std::map<std::string, int> numbers;
    std::vector<std::string> names;
    for (const int j : rig_->joints.joints()) numbers[names.emplace_back(character.skeleton[j].name)] = j;
    std::optional<std::string> missing;
    for (const auto& [key, pose] : poses) {
        const auto unknown = std::ranges::find_if(pose, [&](const auto& own) { return !numbers.contains(own.first); });
        if (unknown != pose.end()) {
            missing = missing.value_or(unknown->first);
            continue;
        }
        const UnitSide target = parseUnit(key);
        for (const Side side : kSides) {
            if (target.side.value_or(side) != side) continue;
            std::vector<JointMove>& moves = joints_[target.unit][side].emplace();
            for (const auto& [name, own] : pose) {
                const Vec3 place =
                    character.skeleton[numbers[name]].position() - character.skeleton[rig_->head.joint].position();
                const double outward =
                    (rig_->head.facing.cast<double>().conjugate() * place).x() * (side == kLeft ? 1 : -1);
                const double share = target.side                                           ? 1
                                     : std::abs(outward) < kOffCentre * rig_->figure->size ? 0.5
                                     : outward > 0                                         ? 1
                                                                                           : 0;
                if (share > 0)
                    moves.push_back({numbers[name], share * kDegree * (character.space.toYUp * Vec3(own.turn.data())),
                                     share * character.space.fromFile(Vec3(own.move.data()))});
            }
        }
    }
    if (missing)
        warn(fmt::format("{}: has no joint named \"{}\" that moves its face, so that unit's joints are guessed.{}",
                         character.source, excerpt(*missing), didYouMean(*missing, names)));
}

SidedMoves FaceDrives::jointsOf(int control) const {
    SidedMoves moves;
    for (const Side side : kSides)
        moves[side] = joints_[control][side] ? *joints_[control][side] : rig_->fittedJoints(control)[side];
    return moves;
}

void FaceDrives::spellJoints(int control, std::map<std::string, FaceJointPoses>& poses) const {
    const Character& character = rig_->figure->character;
    const double step = std::pow(10, std::round(std::log10(1e-6 / character.space.metresPerUnit)));
    const SidedMoves moves = jointsOf(control);
    const auto spelt = [&](Side side, double gain) {
        FaceJointPoses pose;
        for (const JointMove& own : moves[side])
            pose[character.skeleton[own.joint].name] = {
                roundedNumbers(character.space.toYUp.transpose() * own.turn * gain / kDegree, 1e-3),
                roundedNumbers(character.space.toFile(gain * own.move), step)};
        return pose;
    };
    const bool isWhole = spelt(kLeft, 2) == spelt(kRight, 2);
    poses.erase(UnitSide{control, std::nullopt}.key());
    for (const Side side : kSides) {
        poses.erase(UnitSide{control, side}.key());
        poses[UnitSide{control, isWhole ? std::nullopt : std::optional(side)}.key()] = spelt(side, isWhole ? 2 : 1);
    }
}

bool FaceDrives::hasOwnDrive(int control) const {
    return !mapping_.links(control).empty() || anyJoints(jointsOf(control));
}

const MadeUpUnits* FaceDrives::madeUpFor(int control) const {
    const MadeUpUnits* units =
        makesUp_ && control < count(actionUnits()) && !hasOwnDrive(control) ? rig_->madeUp() : nullptr;
    return units != nullptr && units->has(control) ? units : nullptr;
}

bool FaceDrives::leavesToLips(int control) const {
    if (faceControls()[control].lips.isZero(0) || hasOwnDrive(control)) return false;
    const MadeUpUnits* units = madeUpFor(control);
    return units == nullptr || !units->opensJaw(control);
}

bool FaceDrives::turnsEyeballs(int control) const {
    return faceControls()[control].region == "gaze" && !rig_->head.eyes.empty() && !eyesInShapes_[control] &&
           !anyJoints(jointsOf(control));
}

FaceDrives::Drive FaceDrives::driveOf(int control) const {
    if (!mapping_.links(control).empty()) return Drive::Shapes;
    if (hasOwnDrive(control)) return Drive::Joints;
    if (turnsEyeballs(control)) return Drive::Eyeballs;
    if (leavesToLips(control) && rig_->lips() != nullptr) return Drive::LipCurve;
    return madeUpFor(control) != nullptr ? Drive::MadeUp : Drive::Nothing;
}

bool FaceDrives::goesBeyondShapes(int control) const {
    const Drive drive = driveOf(control);
    return drive == Drive::Shapes ? turnsEyeballs(control) || anyJoints(jointsOf(control)) : drive != Drive::Nothing;
}

void FaceDrives::turnEyes(const UnitWeights& units, std::span<Vec3f> moves) const {
    constexpr double kFullTurn = 30 * kDegree;
    static const std::array kGaze{parseUnit("61").unit, parseUnit("62").unit, parseUnit("63").unit,
                                  parseUnit("64").unit};
    const std::vector<Vec3f>& rest = rig_->figure->character.surface.points;
    const Head& head = rig_->head;
    for (int side = 0; side < count(head.eyes); ++side) {
        const auto weight = [&](int way) { return turnsEyeballs(kGaze[way]) ? units(side, kGaze[way]) : 0; };
        const Vec3 turn = kFullTurn * Vec3(weight(3) - weight(2), weight(0) - weight(1), 0);
        if (turn.isZero(0)) continue;
        const Mat3f rotation = fromRotationVector(head.facing.cast<double>() * turn).toRotationMatrix().cast<float>();
        const Eyeball& eye = head.eyes[side];
        for (const int p : eye.points) moves[p] = rotation * (rest[p] + moves[p] - eye.centre) + eye.centre - rest[p];
    }
}

LipControls FaceDrives::addDeltas(UnitWeights units, std::span<Vec3f> moves) const {
    avoidDoubling(units);
    LipControls controls = LipControls::Zero();
    UnitWeights invented = neutralUnits();
    std::vector<JointMove> posed;
    for (int c = 0; c < count(joints_); ++c) {
        if (units.col(c).isZero(0)) continue;
        const SidedMoves own = jointsOf(c);
        for (const Side side : kSides)
            for (const auto& [joint, turn, move] : own[side])
                posed.push_back({joint, units(side, c) * turn, units(side, c) * move});
        if (madeUpFor(c) != nullptr) invented.col(c) = units.col(c);
        if (leavesToLips(c)) controls += (units.col(c).matrix() * faceControls()[c].lips.matrix()).array();
    }
    turnEyes(units, moves);
    if (!invented.isZero(0)) rig_->madeUp()->addDeltas(invented, rig_->figure->character.surface.points, moves);
    rig_->joints.addDeltas(posed, moves);
    return controls.min(1).max(-1);
}

}  // namespace sinew
