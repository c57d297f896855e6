#include "engine/content/face/speech.hpp"

#include <random>

#include "engine/core/text.hpp"

namespace sinew {
namespace {

/// As far as the pose's seal says.
void closeLips(FacePose& pose) {
    static const int kClosed = visemeNamed("PP").control;
    pose.units *= 1 - pose.seal;
    pose.units.col(kClosed) += pose.seal;
}

}  // namespace

FacePose speechAt(std::span<const Cue> cues, double time, double frameTime) {
    constexpr double kFade = 0.06;  // on either side of a cue's start [s]
    const double reach = 2 * kFade + frameTime;
    const auto after = std::ranges::upper_bound(cues, time - reach, {}, &Cue::start);
    FacePose pose;
    for (auto cue = after == cues.begin() ? after : after - 1; cue != cues.end() && cue->start < time + reach; ++cue) {
        const double end = cue + 1 == cues.end() ? std::max(time, cue->start) + reach : (cue + 1)->start;
        const auto share =
            static_cast<float>(smoothstep(-kFade, kFade, time - cue->start) - smoothstep(-kFade, kFade, time - end));
        pose.units.col(cue->viseme->control) += share * cue->stress;
        if (cue->viseme != &visemes().front()) pose.speaking += share;
        if (!cue->viseme->seals || end == cue->start) continue;
        const double outside = std::abs(time - (cue->start + end) / 2) - std::max(end - cue->start, frameTime) / 2;
        pose.seal = std::max(pose.seal, static_cast<float>(smoothstep(kFade, 0.0, outside)));
    }
    closeLips(pose);
    return pose;
}

FacePose coarticulatedAt(std::span<const Cue> cues, double time, double frameTime) {
    constexpr double kLongestRamp = 0.04;  // of a sound's own time, in which it is not yet at its full strength [s]
    constexpr double kClosing = 0.07;      // [s]
    constexpr double kOpening = 0.05;      // [s]
    constexpr double kWindow = 0.25;       // more than any viseme's reach [s]
    const double ahead = time + kLipLead;
    const double window = kWindow + frameTime;
    const auto after = std::ranges::upper_bound(cues, ahead - window, {}, &Cue::start);
    FacePose pose;
    float total = 0;
    for (auto cue = after == cues.begin() ? after : after - 1; cue != cues.end() && cue->start < ahead + window;
         ++cue) {
        const Viseme& viseme = *cue->viseme;
        const double end = cue + 1 == cues.end() ? std::max(ahead, cue->start) + window : (cue + 1)->start;
        const double ramp = std::min((end - cue->start) / 2, kLongestRamp);
        const double outside = std::max(cue->start + ramp - ahead, ahead - end + ramp);
        const auto nearness = static_cast<float>(smoothstep(viseme.reach + ramp, 0.0, outside));
        const float dominance = viseme.dominance * nearness * nearness;
        pose.units.col(viseme.control) += dominance * cue->stress;
        if (&viseme != &visemes().front()) pose.speaking += dominance;
        total += dominance;
        if (!viseme.seals) continue;
        // The lips meet as the sound begins, and its last part is their release.
        const double shut = cue->start - kLipLead / 2;
        const double opens = std::max(end - kLipLead, shut + frameTime);
        pose.seal = std::max(pose.seal, static_cast<float>(smoothstep(shut - kClosing, shut, time) *
                                                           smoothstep(opens + kOpening, opens, time)));
    }
    if (total == 0) return pose;
    pose.units /= total;
    pose.speaking /= total;
    closeLips(pose);
    return pose;
}

std::vector<Cue> babble(unsigned seed, double syllablesPerSecond, double seconds) {
    // Each appears about as often as its sounds do in English.
    const std::vector<std::string_view> consonants = split("PP PP PP PP DD DD DD nn nn nn SS SS kk kk FF RR CH", " ");
    const std::vector<std::string_view> vowels = split("aa aa aa E E E ih ih ih oh oh ou", " ");
    std::mt19937 dice(seed);  // its raw numbers are the same everywhere; the library's distributions are not
    const auto between = [&](double low, double high) { return mix(low, high, dice() % 1024 / 1023.0); };
    const auto pick = [&](const std::vector<std::string_view>& names) { return names[dice() % names.size()]; };
    std::vector<Cue> cues{{-1, &visemeNamed("sil")}};
    double time = 0;
    const auto say = [&](std::string_view name, double syllables, double stress) {
        cues.push_back({time, &visemeNamed(name), static_cast<float>(stress)});
        time += syllables / syllablesPerSecond;
    };
    while (time < seconds) {
        for (auto left = 5 + dice() % 8; left > 0; --left) {
            const bool isStressed = dice() % 3 == 0;
            say(pick(consonants), between(0.28, 0.38), 1);
            const std::string_view vowel = pick(vowels);
            const double length = isStressed ? between(0.7, 0.95) : between(0.45, 0.65);
            say(vowel, length, isStressed ? between(0.85, 1) : between(0.5, 0.75));
        }
        say("sil", between(1, 2), 1);
    }
    say("sil", 0, 1);
    return cues;
}

}  // namespace sinew
