/// Simulates ahead of a playhead on its own thread, and keeps the frames. Every call returns at once.
#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "engine/runtime/simulator.hpp"

namespace sinew {

class Playback {
public:
    struct Cached {
        std::shared_ptr<const Frame> frame;  ///< null if it has not been simulated
        bool stale = false;                  ///< it was simulated before the last edit
        bool musclesAreStale = false;        ///< and that edit reached its muscles too
        bool bodyIsStale = false;            ///< or more than its cloth and hair
    };

    /// With `sharers`, as many playbacks run side by side, and share the threads and the budget.
    Playback(std::shared_ptr<const Model> model, std::size_t budgetBytes, int sharers = 1);
    Playback(const Playback&) = delete;
    Playback& operator=(const Playback&) = delete;
    ~Playback();

    /// The simulation goes on from the playhead with the new settings.
    void setModel(std::shared_ptr<const Model> model);
    /// While the playhead moves, a frame that it has reached is not simulated again.
    void setPlayhead(int frame, bool moving);
    /// The frames that the playhead goes round; nothing for the whole shot.
    void setLoop(const std::optional<FrameRange>& loop);
    /// Simulates nothing meanwhile.
    void setPaused(bool paused);
    /// Whether a moving playhead may go on to `frame`: it is fresh, or the newest that there is.
    [[nodiscard]] bool isPlayable(int frame) const;

    [[nodiscard]] Cached at(int frame) const;
    [[nodiscard]] std::map<int, Cached> frames() const;
    /// Why the simulation has stopped, or nothing. An edit or a frame that needs simulating elsewhere resumes it.
    [[nodiscard]] std::string failure() const;

private:
    using Clock = std::chrono::steady_clock;

    void work();
    [[nodiscard]] std::optional<int> wantedFrame() const;
    [[nodiscard]] FrameRange range() const;
    /// The frame, if its muscles still hold.
    [[nodiscard]] std::shared_ptr<const Frame> keptMuscles(int frame) const;
    /// Likewise, if all of it but its cloth and hair does.
    [[nodiscard]] std::shared_ptr<const Frame> keptBody(int frame) const;
    void resumeNear(int wanted, Simulator& simulator) const;
    /// Steps a checkpoint on by one frame towards a playhead at rest, so that the first edit there takes one frame.
    /// Returns whether there was one to step. It unlocks meanwhile.
    bool approachPlayhead(std::unique_lock<std::mutex>& lock);
    /// Of those over the budget.
    void dropLastNeeded();
    void keep(Frame frame, const Simulator& simulator);
    /// Frames from the playhead to `frame`, going round the end of the loop.
    [[nodiscard]] int ahead(int frame) const;
    [[nodiscard]] int capacity() const;

    const std::size_t budgetBytes_;
    mutable std::mutex mutex_;
    std::condition_variable wake_;
    std::shared_ptr<const Model> model_;
    int playhead_;
    std::optional<FrameRange> loop_;
    bool moving_ = false;
    bool paused_ = false;
    std::optional<int> newest_;
    std::map<int, Cached> frames_;
    std::map<int, Simulator> checkpoints_;  ///< by the frame that each would simulate next
    Clock::time_point lastEdit_;
    std::optional<std::pair<int, std::string>> failure_;  ///< the frame that was wanted, and the message
    bool stopping_ = false;
    std::thread worker_;
};

}  // namespace sinew
