/// Plays the face's recording with the playhead, and a moment of it for each frame of a scrub. Without a sound device
/// it does nothing.
#pragma once

#include "app/ui/workbench.hpp"

namespace sinew {

class SoundPlayer {
public:
    SoundPlayer() = default;
    SoundPlayer(const SoundPlayer&) = delete;
    SoundPlayer& operator=(const SoundPlayer&) = delete;
    ~SoundPlayer() { close(); }

    void follow(const Workbench& bench);

private:
    void open(int rate);
    void close();
    /// Queues the sound up to the shot's time `end` [s].
    void queueUntil(const Model& model, double end, bool fades);

    int rate_ = 0;         ///< that was last asked for [Hz]
    unsigned device_ = 0;  ///< 0 without one
    int frame_ = 0;        ///< where the playhead was
    bool wasPlaying_ = false;
    double queuedUntil_ = 0;  ///< in the shot [s]
};

}  // namespace sinew
