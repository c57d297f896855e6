#include "engine/animation/face/voice.hpp"

#include <Eigen/Core>
#include <random>
#include <unsupported/Eigen/FFT>
#include <utility>

#include "engine/formats/sound_reader.hpp"
#include "solvers/math.hpp"

namespace sinew {
namespace {

constexpr float kSilentLevel = -70;  // [dB]
constexpr float kAudibleRange = 25;  // below the stressed vowels [dB]

float percentileOf(std::vector<float> values, double share) {
    const auto at = values.begin() + static_cast<int>(share * (count(values) - 1));
    std::nth_element(values.begin(), at, values.end());
    return *at;
}

}  // namespace

Voice::Voice(const Sound& sound) {
    constexpr float kUsualLevel = 5000;  // RMS, of 32767
    std::vector<float> wave = resampled(sound, kSpeechRate);
    wave.resize((wave.size() / kSpeechHop + 1) * kSpeechHop);
    // A high pass at about 50 Hz takes out rumble and any offset.
    float last = wave[0];
    float passed = 0;
    for (float& value : wave) value = passed = 0.98F * (passed + value - std::exchange(last, value));
    for (int at = 0; at < count(wave); at += kSpeechHop)
        levels_.push_back(10 * std::log10(Eigen::Map<Eigen::ArrayXf>(&wave[at], kSpeechHop).square().mean() + 1e-12F));
    // Against what is audible alone, since a take may be mostly silence.
    std::vector<float> heard = levels_;
    std::erase_if(heard, [least = percentileOf(levels_, 0.998) - kAudibleRange](float level) { return level < least; });
    loud_ = std::max(percentileOf(heard, 0.9), kSilentLevel);
    const float gain = kUsualLevel * std::pow(10.0F, -loud_ / 20);
    std::mt19937 dice(1);  // the recogniser takes logarithms, so digital silence is dithered
    samples_.reserve(wave.size());
    for (const float value : wave)
        samples_.push_back(static_cast<std::int16_t>(std::clamp(gain * value, -32000.0F, 32000.0F) +
                                                     static_cast<float>(dice() % 9) - 4));
}

bool Voice::isAudible(int frame) const {
    return frame < count(levels_) && levels_[frame] > std::max(loud_ - kAudibleRange, kSilentLevel);
}

std::vector<Utterance> Voice::utterances() const {
    constexpr int kPause = 60;  // [frames]
    constexpr int kMargin = 30;
    constexpr int kShortest = 6;  // audible frames; fewer are a click
    constexpr int kLongest = 2000;
    constexpr int kDip = 8;
    std::vector<Utterance> all;
    for (int frame = 0; frame < count(levels_); ++frame) {
        if (!isAudible(frame)) continue;
        int start = std::max(frame - kMargin, 0);
        int audible = 0;
        int last = frame;
        for (; frame < count(levels_) && frame <= last + kPause; ++frame) {
            if (!isAudible(frame)) continue;
            last = frame;
            ++audible;
        }
        const int end = std::min(last + kMargin, count(levels_));
        --frame;
        while (end - start > kLongest) {
            const auto level = [&](int at) {
                return Eigen::Map<const Eigen::ArrayXf>(&levels_[at - kDip], 2 * kDip).sum();
            };
            int quietest = start + kLongest / 4;
            for (int at = quietest; at < start + 3 * kLongest / 4; ++at)
                if (level(at) < level(quietest)) quietest = at;
            all.push_back({std::exchange(start, quietest), quietest});
        }
        if (audible >= kShortest) all.push_back({start, end});
    }
    return all;
}

Recogniser::Samples Voice::samplesOf(const Utterance& utterance) const {
    return std::span(samples_).subspan(std::size_t{kSpeechHop} * utterance.start,
                                       std::size_t{kSpeechHop} * (utterance.end - utterance.start));
}

float Voice::steadiness(const Utterance& utterance) const {
    constexpr int kWindow = 1024;  // samples
    constexpr int kHalf = kWindow / kSpeechHop / 2;
    constexpr int kStride = 2;  // [frames]
    constexpr int kLag = 4;     // strides
    constexpr int kLowest = 6;  // bins, from 90 Hz to 4 kHz
    constexpr int kBins = 250;
    Eigen::FFT<float> fft;
    const Eigen::ArrayXf hann = Eigen::ArrayXf::LinSpaced(kWindow, 0, static_cast<float>(kPi)).sin().square();
    std::vector<float> windowed(kWindow);
    std::vector<std::complex<float>> bins;
    std::vector<Eigen::VectorXf> spectra;  // empty where it is quiet
    std::vector<float> likenesses;
    for (int frame = utterance.start; frame * kSpeechHop + kWindow <= utterance.end * kSpeechHop; frame += kStride) {
        spectra.emplace_back();
        if (!isAudible(frame + kHalf)) continue;
        for (int i = 0; i < kWindow; ++i) windowed[i] = hann[i] * static_cast<float>(samples_[frame * kSpeechHop + i]);
        fft.fwd(bins, windowed);
        spectra.back() = Eigen::Map<Eigen::VectorXcf>(&bins[kLowest], kBins).cwiseAbs().normalized();
        if (const int before = count(spectra) - 1 - kLag; before >= 0 && spectra[before].size() > 0)
            likenesses.push_back(spectra.back().dot(spectra[before]));
    }
    return likenesses.empty() ? 1 : percentileOf(likenesses, 0.5);
}

std::vector<float> Voice::loudness() const {
    constexpr int kReach = 5;      // [frames]
    constexpr float kMurmur = 18;  // below the stressed vowels [dB]
    std::vector<float> smooth(levels_.size());
    for (int frame = 0; frame < count(levels_); ++frame) {
        float power = 0;
        for (int other = std::max(frame - kReach, 0); other <= std::min(frame + kReach, count(levels_) - 1); ++other)
            power += std::pow(10.0F, levels_[other] / 10) * static_cast<float>(kReach + 1 - std::abs(other - frame));
        smooth[frame] =
            std::clamp(1 + (10 * std::log10(power / ((kReach + 1) * (kReach + 1))) - loud_) / kMurmur, 0.0F, 1.0F);
    }
    return smooth;
}

}  // namespace sinew
