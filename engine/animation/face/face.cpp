#include "engine/animation/face/face.hpp"

#include <numeric>
#include <utility>

#include "engine/animation/face/lip_sync.hpp"
#include "engine/animation/face/take_edits.hpp"
#include "engine/scene/face_channel.hpp"

namespace sinew {
namespace {

UnitWeights heldUnits(const FaceScene& scene) {
    UnitWeights units = neutralUnits();
    for (const auto& [key, weight] : scene.units) parseUnit(key).set(units, static_cast<float>(weight));
    for (const auto& [name, intensity] : scene.expressions)
        units.col(emotionNamed(name).control) += static_cast<float>(intensity);
    return units;
}

Vec3f vectorFromFile(const Character& character, const std::array<double, 3>& vector) {
    return character.space.fromFile(Vec3(vector.data())).cast<float>();
}

auto takeSettingsOf(const FaceSettings& s) {
    return std::tie(s.trackRate, s.trackStart, s.trackEnd, s.trackGain, s.trackSmoothing, s.trackNeutral, s.trackHead);
}

}  // namespace

Face::Face(std::shared_ptr<const Figure> figure, const Scene& scene, const FaceSettings& settings, const Warn& warn,
           const Face* previous)
    : scene_(scene.actor().face),
      settings_(settings),
      fps_(scene.fps),
      startFrame_(scene.startFrame),
      rig_(previous != nullptr && previous->rig_->figure == figure && previous->scene_.lipPoints == scene_.lipPoints &&
                   previous->scene_.landmarks == scene_.landmarks
               ? previous->rig_
               : std::make_shared<const FaceRig>(std::move(figure), scene_)),
      drives_(previous != nullptr && previous->rig_ == rig_ && previous->scene_.mapping == scene_.mapping &&
                      previous->scene_.joints == scene_.joints &&
                      previous->settings_.faceShapes == settings.faceShapes &&
                      previous->settings_.makesUpUnits == settings.makesUpUnits
                  ? previous->drives_
                  : std::make_shared<const FaceDrives>(rig_, scene_, settings, warn)),
      held_(inActionUnits(heldUnits(scene_), drives_->sculpted()).min(1)),
      performance_(settings, 1 / fps_, held_, drives_->sculpted()) {
    if (count(scene_.clips) > kMostFaceClips || count(scene_.zones) > kMostFaceZones)
        throw Error("a face takes at most {} clips and {} zones. Remove some.", kMostFaceClips, kMostFaceZones);
    loadTrack(scene, warn, previous);
    bindKeys();
    perform(scene);
    setUpFalloff();
    checkUnits(warn, previous != nullptr && previous->rig_->figure == rig_->figure ? previous : nullptr);
}

void Face::loadTrack(const Scene& scene, const Warn& warn, const Face* previous) {
    const bool isRead = previous != nullptr && previous->scene_.track == scene_.track &&
                        previous->scene_.script == scene_.script &&
                        (previous->settings_.trackRate == settings_.trackRate || isSoundFile(scene_.track));
    if (!isRead && !scene_.script.empty() && !isSoundFile(scene_.track))
        warn(scene_.script.string() +
             ": a script is the words of a recording, and is not used without one. Give --face line.wav.");
    if (scene_.track.empty()) return;
    source_ = isRead ? previous->source_
                     : std::make_shared<const FaceTrack>(loadFaceTrack(
                           scene_.track, scene_.script,
                           settings_.trackRate == kAutomatic ? std::nullopt : std::optional(settings_.trackRate)));
    for (const std::string& warning : isRead ? std::vector<std::string>() : source_->warnings) warn(warning);
    const bool isEdited = isRead && takeSettingsOf(previous->settings_) == takeSettingsOf(settings_) &&
                          previous->fps_ == fps_ && previous->startFrame_ == startFrame_;
    track_ = isEdited ? previous->track_ : std::make_shared<const FaceTrack>(editedTake(*source_, scene, settings_));
    const auto shapesOfUnit = [&](int unit) {
        std::vector<int> shapes;
        for (const ShapeLink& link : mapping().links(unit)) shapes.push_back(link.shape);
        return shapes;
    };
    capture_ = {*track_, settings_.faceShapes ? rig_->figure->character.shapes : std::span<const Shape>(),
                settings_.trackMirror, shapesOfUnit};
}

Range Face::trackRange() const {
    const double end =
        settings_.trackEnd == kAutomatic ? track_->duration : std::min(settings_.trackEnd, track_->duration);
    return {settings_.trackStart, std::max(end, settings_.trackStart)};
}

void Face::bindKeys() {
    using Kind = FaceChannel::Kind;
    const Character& character = rig_->figure->character;
    for (const auto& entry : scene_.keys) {
        const FaceChannel channel = FaceChannel::parse(entry.first);
        const auto valueAt = [curve = entry.second](double frame) { return static_cast<float>(curve(frame)); };
        if (channel.kind == Kind::Unit) {
            UnitWeights mask = neutralUnits();
            parseUnit(channel.name).set(mask, 1);
            keyedUnits_ = keyedUnits_.max(mask);
            keys_.emplace_back([=](double frame, FacePose& pose) { pose.units += valueAt(frame) * mask; });
        } else if (channel.kind == Kind::LipSlider) {
            const auto slider = std::ranges::find(kLipSliders, channel.name) - kLipSliders.begin();
            hasLipSliders_ = true;
            keys_.emplace_back([=](double frame, FacePose& pose) { pose.lipSliders[slider] += valueAt(frame); });
        } else if (channel.kind == Kind::Shape) {
            const int shape = shapeNamed(character, channel.name);
            const float saved = savedWeightOf(character.shapes[shape]);
            keys_.emplace_back([=](double frame, FacePose& pose) { pose.shapes[shape] += valueAt(frame) - saved; });
        }
    }
    for (const LipDrag& drag : scene_.lipDrags) {
        const auto keys = scene_.keys.find(FaceChannel::of(drag).key());
        const Curve curve = keys == scene_.keys.end() ? Curve("0:1") : keys->second;
        const LipPull pull{static_cast<float>(drag.along), vectorFromFile(character, drag.move)};
        keys_.emplace_back([=](double frame, FacePose& pose) {
            pose.lipPulls.push_back({pull.along, static_cast<float>(curve(frame)) * pull.move});
        });
    }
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
            performance_.showExpression(now, emotionNamed(clip.expression), clip.duration, clip.apex, clip.intensity,
                                        clip.variant);
        if (clip.action == StopExpression) performance_.stopExpression(now, clip.duration);
        if (clip.action == StartSpeaking) performance_.startSpeaking(now, clip.duration);
        if (clip.action == StopSpeaking) performance_.stopSpeaking(now, clip.duration);
        if (clip.action == Blink) performance_.blink(now, clip.duration);
    }
    if (track_) duration_ = std::max(trackRange().high - trackOffset(), 0.0);
    for (const auto& [channel, curve] : scene_.keys)
        duration_ = std::max(duration_, (curve.points().back().first - startFrame_) / fps_);
    for (const Performance::Span& span : performance_.spans())
        if (!span.dropped)
            duration_ = std::max(duration_, std::isinf(span.end) ? span.start + kUnstoppedSpeech : span.end + kTail);
    if (settings_.faceLength != kAutomatic) duration_ = std::max(settings_.faceLength - 1 / fps_, 0.0);
}

void Face::setUpFalloff() {
    const Character& character = rig_->figure->character;
    std::vector<LipZone> zones;
    for (const FaceZone& zone : scene_.zones)
        zones.push_back({vectorFromFile(character, zone.centre),
                         static_cast<float>(zone.radius * character.space.metresPerUnit),
                         static_cast<float>(zone.strength)});
    falloff_ = std::async(std::launch::deferred, [rig = rig_, settings = settings_, zones]() mutable {
        const LipRig* lips = rig->lips();
        if (lips == nullptr) return std::vector<float>();
        if (settings.protectsEyes) zones.insert(zones.end(), lips->eyeZones.begin(), lips->eyeZones.end());
        return lips->falloff(rig->figure->character.surface.points, static_cast<float>(settings.falloffReach), zones);
    });
}

void Face::checkUnits(const Warn& warn, const Face* previous) {
    UnitWeights asked = held_.max(performance_.peaks()).max(keyedUnits_);
    hasLipSliders_ |=
        settings_.lipWidth != 0 || settings_.lipOpening != 0 || settings_.lipCorners != 0 || settings_.lipPucker != 0;
    if (track_) {
        for (const Cue& cue : track_->cues) asked.col(cue.viseme->control) = 1;
        const Eigen::Map<const Eigen::ArrayXXf> rows(track_->weights.data(), count(track_->columns),
                                                     count(track_->times));
        if (rows.size() > 0) {
            const Eigen::ArrayXf most = rows.abs().rowwise().maxCoeff();
            const FacePose peaks = capture_.pose({most.data(), track_->columns.size()});
            asked = asked.max(peaks.units);
            hasHeadAngles_ = !peaks.headAngles.isZero(0);
            hasLipSliders_ |= !peaks.lipSliders.isZero(0);
        }
    }
    asked = inActionUnits(asked, drives_->sculpted());
    bool wantsLips = hasLipSliders_ || !scene_.lipDrags.empty();
    std::vector<int> lacking;
    for (int u = 0; u < count(actionUnits()); ++u) {
        if (asked.col(u).isZero(0)) continue;
        wantsLips |= drives_->leavesToLips(u);
        if (driveOf(u) == Drive::Nothing) lacking.push_back(u);
    }
    isStill_ = asked.isZero(0) && !track_ && keys_.empty() && !hasLipSliders_;
    if (!lacking.empty())
        lacks_ =
            fmt::format(" lacks action unit{} {}. {}", lacking.size() > 1 ? "s" : "", unitList(lacking),
                        !settings_.faceShapes ? "face.shapes is off." : "Give shapes in the scene's face mapping.");
    if (wantsLips && falloff().empty())
        lacks_ += " No lips were found on it; give --landmarks, or pick them in the window.";
    if (!lacks_.empty() && (previous == nullptr || previous->lacks_ != lacks_))
        warn(rig_->figure->character.source + ":" + lacks_);
}

FacePose Face::capturedAt(double time) const {
    if (!track_) return {};
    // Curves may start before the shot, in its handles.
    const double own = std::min(time + trackOffset(), trackRange().high);
    return capture_.pose(track_->weightsAt(settings_.trackStart > 0 ? std::max(own, settings_.trackStart) : own));
}

FacePose Face::spokenAt(double time) const {
    constexpr float kMurmur = 0.35F;  // of the jaw's usual opening
    constexpr float kShout = 1.2F;
    const double own = time + trackOffset();
    FacePose cued;
    if (track_) cued = (track_->sound ? coarticulatedAt : speechAt)(track_->cues, own, 1 / fps_);
    cued.units = inActionUnits(cued.units, drives_->sculpted());
    if (track_ && track_->sound) {
        const float jaw = mix(kMurmur, kShout, track_->loudnessAt(own + kLipLead));
        for (int c = 0; c < count(faceControls()); ++c) {
            if (jawShareOf(c) > 0) cued.units.col(c) *= jaw;
            // A viseme's own shape holds the lips' part too.
            if (drives_->sculpted()[c] && faceControls()[c].partsLips > 0) cued.units.col(c) *= (1 + jaw) / 2;
        }
    }
    const FacePose madeUp = performance_.speechAt(time);
    cued.units =
        static_cast<float>(settings_.speechStrength) * cued.units.max(inActionUnits(madeUp.units, drives_->sculpted()));
    cued.speaking = std::max(madeUp.speaking, cued.speaking);
    cued.seal = std::max(madeUp.seal, cued.seal);
    return cued;
}

FacePose Face::poseAt(double time) const {
    FacePose pose = capturedAt(time);
    const std::size_t shapeCount = rig_->figure->character.shapes.size();
    std::vector<float> captured = std::exchange(pose.shapes, std::vector<float>(shapeCount));
    for (const auto& add : keys_) add(startFrame_ + time * fps_, pose);
    pose.units = (inActionUnits(pose.units, drives_->sculpted()) + held_ + performance_.expressionAt(time)).min(1);

    const FacePose speech = spokenAt(time);
    pose.speaking = speech.speaking;
    pose.seal = speech.seal;
    for (int c = 0; c < count(faceControls()); ++c) {
        // An expression gives way to speech as far as it parts the lips, and wholly for a P, B or M.
        const float parts = faceControls()[c].partsLips;
        pose.units.col(c) = (pose.units.col(c) * (1 - 0.5F * parts * pose.speaking) + speech.units.col(c)).min(1) *
                            (1 - parts * pose.seal);
    }
    pose.lipSliders +=
        Eigen::Array4d(settings_.lipWidth, settings_.lipOpening, settings_.lipCorners, settings_.lipPucker)
            .cast<float>();
    pose.lipSliders[kLipOpening] *= 1 - pose.seal;

    std::vector<float> mapped = mapping().shapeWeights(pose.units);
    mapped.resize(shapeCount);
    captured.resize(shapeCount);
    for (std::size_t s = 0; s < shapeCount; ++s)
        pose.shapes[s] += std::min(mapped[s] + captured[s], std::max({mapped[s], captured[s], 1.0F}));
    pose.units = (pose.units + pose.besideShapes).min(1);
    return pose;
}

void Face::pullLips(const FacePose& pose, LipControls controls, std::span<Vec3f> moves) const {
    controls.leftCols<4>().rowwise() += pose.lipSliders.transpose();
    if ((controls.isZero(0) && pose.lipPulls.empty()) || lips() == nullptr) return;
    lips()->pull(lips()->curve.changes(controls, pose.lipPulls), falloff(), moves);
    const Vec3f drop = lips()->curve.jawDrop(controls);
    for (const auto& [p, share] : lips()->jaw) moves[p] += share * drop;
}

void Face::addDeltas(const FacePose& pose, std::span<Vec3f> moves) const {
    const std::vector<Shape>& shapes = rig_->figure->character.shapes;
    for (int s = 0; s < count(shapes); ++s)
        if (pose.shapes[s] != 0) shapes[s].raise(pose.shapes[s], moves);
    const std::vector<Vec3f> sculpted(moves.begin(), moves.end());
    pullLips(pose, drives_->addDeltas(pose.units, moves), moves);
    if (settings_.lipsPress && !std::ranges::equal(sculpted, moves) && lips() != nullptr)
        rig_->contact()->resolve(*lips(), sculpted, moves);
    if (head().joint < 0 && !pose.headAngles.isZero(0)) turnBust(pose.headAngles, moves);
}

/// The turn fades down the neck, from a plane that passes under the chin and the back of the skull.
void Face::turnBust(const Vec3f& angles, std::span<Vec3f> moves) const {
    const FaceLandmarks* marks = rig_->landmarks();
    if (marks == nullptr) return;
    const std::vector<Vec3f>& rest = rig_->figure->character.surface.points;
    const Vec3f pivot = marks->facing * (marks->hinge() + marks->millimetre * Vec3f(0, -30, -15));
    const Quatf turn = marks->facing * headRotation(angles) * marks->facing.conjugate();
    for (int p = 0; p < count(rest); ++p) {
        const Vec3f at = (marks->local(rest[p]) - marks->chin) / marks->millimetre;
        const float share = smoothstep(-85.0F, -15.0F, at.y() + 0.3F * at.z());
        if (share > 0) moves[p] = Quatf::Identity().slerp(share, turn) * (rest[p] + moves[p] - pivot) + pivot - rest[p];
    }
}

void Face::turnHead(double time, LocalPose& pose) const {
    constexpr double kNeckShare = 0.35;
    if (!hasHeadAngles_ || head().joint < 0) return;
    const Skeleton& skeleton = rig_->figure->character.skeleton;
    const Vec3 turn = toRotationVector(
        (head().facing * headRotation(capturedAt(time).headAngles) * head().facing.conjugate()).cast<double>());
    const int neck = skeleton[head().joint].parent;
    const double share = neck >= 0 && parseJointName(skeleton[neck].name).role == JointRole::Neck ? kNeckShare : 0;
    if (share > 0) pose[neck].rotation *= fromRotationVector(share * turn);
    pose[head().joint].rotation *= fromRotationVector((1 - share) * turn);
}

bool Face::turnsHeadAs(const Face& other) const {
    return (!hasHeadAngles_ && !other.hasHeadAngles_) ||
           (track_ == other.track_ && trackOffset() == other.trackOffset() &&
            settings_.trackMirror == other.settings_.trackMirror);
}

}  // namespace sinew
