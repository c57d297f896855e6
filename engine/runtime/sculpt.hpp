#pragma once

#include "engine/runtime/frame.hpp"
#include "engine/runtime/model.hpp"

namespace sinew {

enum class SculptMode { Grab, Smooth, Inflate, Erase };

struct SculptBrush {
    SculptMode mode = SculptMode::Grab;
    double radius = 0.08;  ///< [m]
    double strength = 0.5;
    bool mirrors = false;
};

/// One stroke on a fix, over a frame that does not change meanwhile. Its reach is measured in the bind pose, so a
/// stroke on an arm leaves the chest beside it alone.
class SculptStroke {
public:
    /// `frame` is without fixes, and this one has some weight on it.
    SculptStroke(std::shared_ptr<const Model> model, const Frame& frame, int fix, const SculptBrush& brush);

    /// Pulls the skin around `place`, in the bind pose, by `pull` from where the stroke found it [m].
    void grab(const Vec3& place, const Vec3f& pull);
    /// For the other modes. `isInverted` deflates.
    void dab(const Vec3& place, bool isInverted);
    [[nodiscard]] std::vector<std::array<float, 6>> moves() const;

private:
    /// By shown point.
    [[nodiscard]] std::vector<float> sharesAround(const Vec3& place) const;
    [[nodiscard]] std::vector<Vec3f> shown() const;

    std::shared_ptr<const Model> model_;
    SculptBrush brush_;
    float weight_;
    std::vector<Quatf> turns_;
    std::vector<Vec3f> start_, moves_;  ///< the fix's
    std::vector<Vec3f> found_;          ///< the frame, with its fixes as they were
};

}  // namespace sinew
