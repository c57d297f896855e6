#include "engine/animation/face/face.hpp"

#include <numeric>

#include "engine/rigging/face/lip_finder.hpp"

namespace sinew {
namespace {

UnitWeights heldUnits(const FaceScene& scene) {
    UnitWeights units = neutralUnits();
    for (const auto& [key, weight] : scene.units) parseUnit(key).set(units, static_cast<float>(weight));
    for (const auto& [name, intensity] : scene.expressions)
        units += nearestVariant(emotionNamed(name), static_cast<float>(intensity), neutralUnits());
    return units.min(1);
}

/// By unit: whether it is one of gaze, and its shapes move the eyeballs.
std::vector<bool> gazeInShapes(const Character& character, const Head& head, const UnitMapping& mapping) {
    std::vector<bool> turns(actionUnits().size(), false);
    for (int u = 0; u < count(turns); ++u) {
        if (actionUnits()[u].region != "gaze") continue;
        for (const ShapeLink& link : mapping.links(u))
            for (const Eyeball& eye : head.eyes)
                for (const int p : {eye.points.front(), eye.points[eye.points.size() / 3]})
                    turns[u] = turns[u] || std::ranges::count(character.shapes[link.shape].points, p) > 0;
    }
    return turns;
}

std::shared_ptr<const LipRig> buildLips(const Figure& figure, const Head& head, const Path& landmarks,
                                        std::span<const std::array<double, 3>> picked) {
    const std::optional<LipCurve> curve =
        !picked.empty()      ? lipsThrough(figure, head, picked, "face/lip_points")
        : !landmarks.empty() ? lipsThrough(figure, head, readLipLandmarks(landmarks), landmarks.string())
                             : findLips(figure, head);
    return curve ? std::make_shared<const LipRig>(figure, head, *curve) : nullptr;
}

}  // namespace

Face::Face(std::shared_ptr<const Figure> figure, const Scene& scene, const FaceSettings& settings, const Warn& warn,
           const Face* previous)
    : figure_(std::move(figure)),
      scene_(scene.actor().face),
      settings_(settings),
      frameTime_(1 / scene.fps),
      held_(heldUnits(scene_)),
      performance_(settings, frameTime_, held_) {
    if (count(scene_.clips) > kMostFaceClips || count(scene_.zones) > kMostFaceZones)
        throw Error("a face takes at most {} clips and {} zones. Remove some.", kMostFaceClips, kMostFaceZones);
    if (previous != nullptr && previous->scene_.track == scene_.track &&
        previous->settings_.trackRate == settings.trackRate)
        track_ = previous->track_;
    else if (!scene_.track.empty())
        track_ = std::make_shared<const FaceTrack>(readFaceTrack(
            scene_.track, settings.trackRate == kAutomatic ? std::nullopt : std::optional(settings.trackRate)));
    if (track_ && (previous == nullptr || previous->track_ != track_))
        for (const std::string& warning : track_->warnings) warn(warning);
    if (previous != nullptr && previous->figure_ != figure_) previous = nullptr;

    const Character& character = figure_->character;
    const bool usesShapes = settings.faceShapes;
    head_ = previous != nullptr ? previous->head_ : std::make_shared<const Head>(*figure_);
    if (previous != nullptr && previous->scene_.mapping == scene_.mapping &&
        previous->settings_.faceShapes == settings.faceShapes)
        mapping_ = previous->mapping_;
    else
        mapping_ = std::make_shared<const UnitMapping>(usesShapes ? UnitMapping(character, scene_.mapping, warn)
                                                                  : UnitMapping());
    eyesTurnedBy_ = gazeInShapes(character, *head_, *mapping_);
    if (track_) capture_ = {*track_, usesShapes ? character.shapes : std::span<const Shape>(), settings.trackMirror};
    perform(scene);
    setUpLips(previous);
    checkUnits(warn, previous);
}

void Face::perform(const Scene& scene) {
    constexpr double kTail = 1;             // after the last clip [s]
    constexpr double kUnstoppedSpeech = 8;  // [s]
    std::vector<int> order(scene_.clips.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int clip) { return scene_.clips[clip].frame; });
    calls_.resize(order.size());
    for (const int c : order) {
        using enum FaceClip::Action;
        const FaceClip& clip = scene_.clips[c];
        const double now = (clip.frame - scene.startFrame) / scene.fps;
        calls_[c] = count(performance_.spans());
        if (clip.action == ShowExpression)
            performance_.showExpression(now, emotionNamed(clip.expression), clip.duration, clip.apex, clip.intensity);
        if (clip.action == StopExpression) performance_.stopExpression(now, clip.duration);
        if (clip.action == StartSpeaking) performance_.startSpeaking(now, clip.duration);
        if (clip.action == StopSpeaking) performance_.stopSpeaking(now, clip.duration);
        if (clip.action == Blink) performance_.blink(now, clip.duration);
    }
    if (track_) duration_ = std::max(track_->duration + settings_.trackDelay, 0.0);
    for (const Performance::Span& span : performance_.spans())
        if (!span.dropped)
            duration_ = std::max(duration_, std::isinf(span.end) ? span.start + kUnstoppedSpeech : span.end + kTail);
    if (settings_.faceLength != kAutomatic) duration_ = std::max(settings_.faceLength - frameTime_, 0.0);
}

void Face::setUpLips(const Face* previous) {
    const FileSpace& space = figure_->character.space;
    const auto fromFile = [&](const std::array<double, 3>& vector) -> Vec3f {
        return space.fromFile(Vec3(vector.data())).cast<float>();
    };
    heldLips_.setZero();
    heldLips_.leftCols<4>().rowwise() =
        Eigen::RowVector4d(settings_.lipWidth, settings_.lipOpening, settings_.lipCorners, settings_.lipPucker)
            .cast<float>()
            .array();
    for (const LipDrag& drag : scene_.lipDrags) drags_.push_back({static_cast<float>(drag.along), fromFile(drag.move)});

    if (previous != nullptr && previous->scene_.lipPoints == scene_.lipPoints &&
        previous->scene_.landmarks == scene_.landmarks)
        lips_ = previous->lips_;
    else
        lips_ = std::async(std::launch::deferred,
                           [figure = figure_, head = head_, landmarks = scene_.landmarks, picked = scene_.lipPoints] {
                               return buildLips(*figure, *head, landmarks, picked);
                           });
    if (!scene_.lipPoints.empty() || !scene_.landmarks.empty()) (void)lips();  // refuses bad ones now

    std::vector<LipZone> zones;
    for (const FaceZone& zone : scene_.zones)
        zones.push_back({fromFile(zone.centre), static_cast<float>(zone.radius * space.metresPerUnit),
                         static_cast<float>(zone.strength)});
    falloff_ =
        std::async(std::launch::deferred, [figure = figure_, lips = lips_, settings = settings_, zones]() mutable {
            const LipRig* rig = lips.get().get();
            if (rig == nullptr) return std::vector<float>();
            if (settings.protectsEyes) zones.insert(zones.end(), rig->eyeZones.begin(), rig->eyeZones.end());
            return rig->falloff(figure->character.surface.points, static_cast<float>(settings.falloffReach), zones);
        });
}

void Face::checkUnits(const Warn& warn, const Face* previous) {
    UnitWeights asked = held_.max(performance_.peaks());
    if (track_) {
        for (const Cue& cue : track_->cues) asked = asked.max(cue.viseme->units);
        const Eigen::Map<const Eigen::ArrayXXf> rows(track_->weights.data(), count(track_->columns),
                                                     count(track_->times));
        if (rows.size() > 0) {
            const Eigen::ArrayXf most = rows.rowwise().maxCoeff();
            asked = asked.max(capture_.pose({most.data(), track_->columns.size()}).units);
        }
    }
    const bool shapesLips = !heldLips_.isZero(0) || !drags_.empty();
    bool wantsLips = shapesLips;
    std::vector<int> lacking;
    for (int u = 0; u < count(actionUnits()); ++u) {
        if (asked.col(u).isZero(0)) continue;
        wantsLips |= leavesToLips(u);
        if (driveOf(u) == Drive::Nothing) lacking.push_back(u);
    }
    usesLips_ = wantsLips && !falloff().empty();
    isStill_ = asked.isZero(0) && !track_ && !usesLips_;
    if (!lacking.empty())
        lacks_ =
            fmt::format(" lacks action unit{} {}. {}", lacking.size() > 1 ? "s" : "", unitList(lacking),
                        !settings_.faceShapes ? "face.shapes is off." : "Give shapes in the scene's face mapping.");
    if (wantsLips && !usesLips_) lacks_ += " No lips were found on it; give --landmarks, or pick them in the window.";
    if (!lacks_.empty() && (previous == nullptr || previous->lacks_ != lacks_))
        warn(figure_->character.source + ":" + lacks_);
}

bool Face::leavesToLips(int unit) const { return mapping_->links(unit).empty() && !actionUnits()[unit].lips.isZero(0); }

Face::Drive Face::driveOf(int unit) const {
    if (!mapping_->links(unit).empty()) return Drive::Shapes;
    if (actionUnits()[unit].region == "gaze" && !head_->eyes.empty()) return Drive::Eyeballs;
    return leavesToLips(unit) && lips() != nullptr ? Drive::LipCurve : Drive::Nothing;
}

FacePose Face::poseAt(double time) const {
    const double trackTime = time - settings_.trackDelay;
    FacePose pose = track_ ? capture_.pose(track_->weightsAt(trackTime)) : FacePose();
    pose.units = (pose.units + held_ + performance_.expressionAt(time)).min(1);

    const FacePose madeUp = performance_.speechAt(time);
    const FacePose cued = track_ ? speechAt(track_->cues, trackTime, frameTime_) : FacePose();
    pose.speaking = std::max(madeUp.speaking, cued.speaking);
    pose.seal = std::max(madeUp.seal, cued.seal);
    const UnitWeights speech = static_cast<float>(settings_.speechStrength) * madeUp.units.max(cued.units);
    for (int u = 0; u < count(actionUnits()); ++u) {
        // An expression gives way to speech as far as it parts the lips, and wholly for a P, B or M.
        const float parts = actionUnits()[u].partsLips;
        pose.units.col(u) =
            (pose.units.col(u) * (1 - 0.5F * parts * pose.speaking) + speech.col(u)).min(1) * (1 - parts * pose.seal);
    }
    return pose;
}

void Face::turnEyes(const UnitWeights& units, std::span<Vec3f> moves) const {
    constexpr double kFullTurn = 30 * kDegree;
    static const std::array kGaze{parseUnit("61").unit, parseUnit("62").unit, parseUnit("63").unit,
                                  parseUnit("64").unit};
    const std::vector<Vec3f>& rest = figure_->character.surface.points;
    for (int side = 0; side < count(head_->eyes); ++side) {
        const auto weight = [&](int way) { return eyesTurnedBy_[kGaze[way]] ? 0 : units(side, kGaze[way]); };
        const Vec3 turn = kFullTurn * Vec3(weight(3) - weight(2), weight(0) - weight(1), 0);
        if (turn.isZero(0)) continue;
        const Mat3f rotation = fromRotationVector(head_->facing.cast<double>() * turn).toRotationMatrix().cast<float>();
        const Eyeball& eye = head_->eyes[side];
        for (const int p : eye.points) moves[p] = rotation * (rest[p] + moves[p] - eye.centre) + eye.centre - rest[p];
    }
}

void Face::addDeltas(const FacePose& pose, std::span<Vec3f> moves) const {
    const std::vector<float> weights = mapping_->shapeWeights(pose.units);
    for (int s = 0; s < count(weights); ++s) {
        const float captured = pose.shapes.empty() ? 0 : pose.shapes[s];
        const float weight = std::min(weights[s] + captured, std::max(weights[s], 1.0F));
        if (weight != 0) figure_->character.shapes[s].raise(weight, moves);
    }
    turnEyes(pose.units, moves);
}

void Face::pullLips(const FacePose& pose, const CentredSkinning& skinning, std::span<Vec3f> points) const {
    if (!usesLips_) return;
    LipControls controls = LipControls::Zero();
    for (int u = 0; u < count(actionUnits()); ++u)
        if (leavesToLips(u)) controls += (pose.units.col(u).matrix() * actionUnits()[u].lips.matrix()).array();
    controls = controls.min(1).max(-1) + heldLips_;
    controls.col(kLipOpening) *= 1 - pose.seal;

    const LipRig& rig = *lips();
    const auto rotationAt = [&](int p) { return skinning.rotationAt(figure_->blockWeights, p); };
    std::vector<Vec3f> changes = rig.curve.changes(controls, drags_);
    for (int k = 0; k < count(changes); ++k) changes[k] = rotationAt(rig.curve.points[k]) * changes[k];
    rig.pull(changes, falloff(), points);
    const Vec3f drop = rotationAt(rig.curve.points.back()) * rig.curve.jawDrop(controls);
    for (const auto& [p, share] : rig.jaw) points[p] += share * drop;
}

}  // namespace sinew
