#include "engine/formats/sound_reader.hpp"

#include <samplerate.h>
#include <sndfile.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "engine/core/error.hpp"

namespace sinew {
namespace {

constexpr float kFullScale = 32767;
constexpr int kSoundBlock = 1 << 14;  // frames

}  // namespace

Sound readSound(const Path& path) {
    constexpr int kMostMegabytes = 2000;
    constexpr int kSlowest = 4000;  // [Hz]
    constexpr int kFastest = 384'000;
    requireFile(path, kMostMegabytes);
    SF_INFO info{};
    const std::unique_ptr<SNDFILE, int (*)(SNDFILE*)> file(sf_open(path.c_str(), SFM_READ, &info), sf_close);
    if (!file)
        throw Error("{}: cannot be read as sound: {} Save it as WAV, FLAC or Ogg.", path.string(),
                    sf_strerror(nullptr));
    if (info.samplerate < kSlowest || info.samplerate > kFastest)
        throw Error("{}: has {} samples a second. Give {} to {}.", path.string(), info.samplerate, kSlowest, kFastest);
    const auto requireShort = [&](std::int64_t frames) {
        if (frames > std::int64_t{60} * kLongestSoundMinutes * info.samplerate)
            throw Error("{}: lasts over {} minutes. Cut it into shots.", path.string(), kLongestSoundMinutes);
    };
    if (info.frames != SF_COUNT_MAX) requireShort(info.frames);  // a stream does not know its length

    Sound mixed{info.samplerate, {}};
    std::vector<std::int16_t> first;
    double mixedPower = 0;
    double firstPower = 0;
    const auto sampleOf = [](float value) {
        return static_cast<std::int16_t>(std::isnan(value) ? 0
                                                           : std::lround(kFullScale * std::clamp(value, -1.0F, 1.0F)));
    };
    std::vector<float> block(static_cast<std::size_t>(kSoundBlock) * info.channels);
    while (const sf_count_t frames = sf_readf_float(file.get(), block.data(), kSoundBlock)) {
        for (sf_count_t f = 0; f < frames; ++f) {
            float sum = 0;
            for (int c = 0; c < info.channels; ++c) sum += block[f * info.channels + c];
            mixedPower += std::pow(mixed.samples.emplace_back(sampleOf(sum / static_cast<float>(info.channels))), 2);
            if (info.channels == 2) firstPower += std::pow(first.emplace_back(sampleOf(block[2 * f])), 2);
        }
        requireShort(std::ssize(mixed.samples));
    }
    if (mixed.samples.empty()) throw Error("{}: holds no sound. Export the recording again.", path.string());
    // Two channels of opposite polarity cancel.
    if (mixedPower < 0.1 * firstPower) mixed.samples = std::move(first);
    return mixed;
}

std::vector<float> resampled(const Sound& sound, int rate) {
    std::vector<float> own(sound.samples.size());
    src_short_to_float_array(sound.samples.data(), own.data(), static_cast<int>(own.size()));
    if (rate == sound.rate) return own;
    std::vector<float> other(static_cast<std::size_t>(sound.duration() * rate) + 1);
    SRC_DATA job{};
    job.data_in = own.data();
    job.data_out = other.data();
    job.input_frames = std::ssize(own);
    job.output_frames = std::ssize(other);
    job.src_ratio = static_cast<double>(rate) / sound.rate;
    if (const int fault = src_simple(&job, SRC_SINC_FASTEST, 1))
        throw Error("the sound cannot be resampled: {}", src_strerror(fault));
    return other;
}

}  // namespace sinew
