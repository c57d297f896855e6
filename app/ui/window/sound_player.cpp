#include "app/ui/window/sound_player.hpp"

#include <SDL2/SDL.h>

#include <utility>

#include "engine/content/sound.hpp"
#include "engine/output/bake/sound_track.hpp"

namespace sinew {

void SoundPlayer::open(int rate) {
    close();
    rate_ = rate;
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_AudioSpec wanted{};
    wanted.freq = rate;
    wanted.format = AUDIO_S16SYS;
    wanted.channels = 1;
    wanted.samples = 512;
    if (SDL_Init(SDL_INIT_AUDIO) == 0) device_ = SDL_OpenAudioDevice(nullptr, 0, &wanted, nullptr, 0);
    if (device_ != 0) SDL_PauseAudioDevice(device_, 0);
}

void SoundPlayer::close() {
    if (device_ != 0) SDL_CloseAudioDevice(std::exchange(device_, 0));
    if (rate_ != 0) SDL_Quit();
}

void SoundPlayer::queueUntil(const Model& model, double end, bool fades) {
    constexpr double kFade = 0.008;  // [s]
    const long length = std::lround((end - queuedUntil_) * rate_);
    if (length <= 0) return;
    std::vector<std::int16_t> samples = soundFrom(model, queuedUntil_, length);
    for (long at = 0; fades && at < length; ++at)
        samples[at] = static_cast<std::int16_t>(
            samples[at] * std::min(static_cast<double>(std::min(at, length - 1 - at)) / (kFade * rate_), 1.0));
    SDL_QueueAudio(device_, samples.data(), static_cast<Uint32>(samples.size() * sizeof(std::int16_t)));
    queuedUntil_ += static_cast<double>(length) / rate_;
}

void SoundPlayer::follow(const Workbench& bench) {
    constexpr double kAhead = 0.25;  // of the playhead, so that a slow picture leaves no gap [s]
    constexpr double kScrub = 0.09;  // [s]
    constexpr double kDrift = 0.05;  // that is not heard, beyond a frame [s]
    const Model& model = bench.model();
    const Sound* sound = soundOf(model);
    const bool hasMoved = std::exchange(frame_, bench.playhead()) != bench.playhead();
    const bool hasToggled = std::exchange(wasPlaying_, bench.playing) != bench.playing;
    if (sound != nullptr && sound->rate != rate_) open(sound->rate);
    if (device_ == 0) return;
    if (hasToggled || sound == nullptr) SDL_ClearQueuedAudio(device_);
    if (sound == nullptr || !hasMoved) return;

    const double time = model.timeOf(frame_);
    const double frameTime = 1 / model.scene.fps;
    const double left = static_cast<double>(SDL_GetQueuedAudioSize(device_)) / sizeof(std::int16_t) / rate_;
    // The playhead waits for frames that are not ready, and the sound then goes back to it.
    if (!bench.playing || left == 0 || std::abs(queuedUntil_ - left - time - frameTime / 2) > kDrift + frameTime / 2) {
        SDL_ClearQueuedAudio(device_);
        queuedUntil_ = time;
    }
    if (bench.playing)
        queueUntil(model, std::min(time + frameTime + kAhead, model.timeOf(bench.playRange().last + 1)), false);
    else
        queueUntil(model, time + std::max(kScrub, frameTime), true);
}

}  // namespace sinew
