#include "engine/animation/face/performance.hpp"

#include <random>

namespace sinew {
namespace {

/// Lids shut quickly and open slowly. They stay shut for a frame, so that every blink is seen to close.
float lidsAt(double sinceStart, double duration, double frameTime) {
    if (sinceStart <= 0 || duration <= 0) return 0;
    const double shut = 0.3 * duration;
    const double opens = shut + std::min(frameTime, 0.3 * duration);
    return static_cast<float>(smoothstep(0.0, shut, sinceStart) * smoothstep(duration, opens, sinceStart));
}

}  // namespace

Performance::Performance(const FaceSettings& settings, double frameTime, UnitWeights held, const ControlSet& sculpted)
    : settings_(settings), frameTime_(frameTime), held_(std::move(held)), sculpted_(sculpted) {}

template <class Value>
Value Performance::valueAt(const std::vector<Ease<Value>>& eases, double time, const Value& atFirst) const {
    const auto next =
        std::ranges::upper_bound(eases, time, {}, [&](const Ease<Value>& ease) { return spans_[ease.call].start; });
    if (next == eases.begin()) return atFirst;
    const Ease<Value>& ease = *(next - 1);
    const Span& span = spans_[ease.call];
    if (time >= span.eased) return ease.to;
    return mix(ease.from, ease.to, static_cast<float>(smoothstep(span.start, span.eased, time)));
}

void Performance::showExpression(double now, const Emotion& emotion, double duration, double apex, double intensity,
                                 int variant) {
    const double start = expressions_.empty() ? now : std::max(now, spans_[expressions_.back().call].end);
    const UnitWeights from = valueAt(expressions_, start, neutralUnits());
    const auto strength = static_cast<float>(intensity);
    UnitWeights to = neutralUnits();
    if (variant > 0)
        to = strength * emotion.variants.at(variant - 1);
    else if (sculpted_[emotion.control])
        to.col(emotion.control) = strength;
    else
        to = nearestVariant(emotion, strength, (from + held_).min(1));
    spans_.push_back({now, start, start + duration, start + duration + apex});
    expressions_.push_back({count(spans_) - 1, from, to});
}

void Performance::stopExpression(double now, double duration) {
    for (; !expressions_.empty() && spans_[expressions_.back().call].start > now; expressions_.pop_back())
        spans_[expressions_.back().call].dropped = true;
    const UnitWeights from = valueAt(expressions_, now, neutralUnits());
    if (!expressions_.empty()) {
        double& end = spans_[expressions_.back().call].end;
        end = std::min(end, now);
    }
    spans_.push_back({now, now, now + duration, now + duration});
    expressions_.push_back({count(spans_) - 1, from, neutralUnits()});
}

void Performance::easeSpeech(double now, double duration, float level) {
    const float from = valueAt(speech_, now, 0.0F);
    if (!speech_.empty()) {
        double& end = spans_[speech_.back().call].end;
        end = std::min(end, now);
    }
    spans_.push_back({now, now, now + duration, level > 0 ? std::numeric_limits<double>::infinity() : now + duration});
    speech_.push_back({count(spans_) - 1, from, level});
}

void Performance::startSpeaking(double now, double duration) {
    constexpr double kRepeatsAfter = 120;  // [s]
    if (words_.empty())
        words_ = babble(static_cast<unsigned>(settings_.speechSeed), settings_.speechRate, kRepeatsAfter);
    easeSpeech(now, duration, 1);
}

void Performance::stopSpeaking(double now, double duration) { easeSpeech(now, duration, 0); }

void Performance::blink(double now, double duration) {
    spans_.push_back({now, now, now + duration, now + duration});
    blinks_.push_back(count(spans_) - 1);
}

float Performance::blinkAt(double time) const {
    float shut = 0;
    for (const int call : blinks_)
        shut = std::max(shut, lidsAt(time - spans_[call].start, spans_[call].end - spans_[call].start, frameTime_));
    if (settings_.blinkRate == 0) return shut;
    // One blink somewhere in each interval.
    const double interval = 60 / settings_.blinkRate;
    const double number = std::floor(time / interval);
    std::array<unsigned, 1> dice{};
    std::seed_seq{settings_.speechSeed, static_cast<int>(number)}.generate(dice.begin(), dice.end());
    const double start = (number + 0.05 + 0.6 * (dice[0] % 1024) / 1023.0) * interval;
    return std::max(shut, lidsAt(time - start, kUsualBlink, frameTime_));
}

UnitWeights Performance::expressionAt(double time) const {
    static const UnitSide kBlink = parseUnit("blink");
    UnitWeights units = valueAt(expressions_, time, neutralUnits());
    kBlink.set(units, blinkAt(time));
    return units;
}

FacePose Performance::speechAt(double time) const {
    const float level = valueAt(speech_, time, 0.0F);
    if (level == 0) return {};
    // The words start with the utterance, and each later utterance starts on another phrase.
    double began = 0;
    int utterances = 0;
    for (const Ease<float>& ease : speech_) {
        if (spans_[ease.call].start > time || ease.from > 0 || ease.to == 0) continue;
        began = spans_[ease.call].start;
        ++utterances;
    }
    std::vector<double> phrases;
    for (int c = 1; c + 1 < count(words_); ++c)
        if (words_[c - 1].viseme == &visemes().front()) phrases.push_back(words_[c].start);
    constexpr double kLead = 0.1;  // lets the first sound fade in where the words repeat [s]
    const double spoken = time - began + phrases[3 * (utterances - 1) % count(phrases)];
    FacePose pose = sinew::speechAt(words_, std::fmod(spoken, words_.back().start) - kLead, frameTime_);
    pose.units *= level;
    pose.seal *= level;
    pose.speaking = level;
    return pose;
}

UnitWeights Performance::peaks() const {
    UnitWeights most = neutralUnits();
    if (!blinks_.empty() || settings_.blinkRate > 0) parseUnit("blink").set(most, 1);
    for (const Ease<UnitWeights>& ease : expressions_) most = most.max(ease.to);
    for (const Cue& cue : words_) most.col(cue.viseme->control) = 1;
    return most;
}

}  // namespace sinew
