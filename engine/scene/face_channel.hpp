/// What takes keys on a face, and the edits of a face that the window and the command line share.
#pragma once

#include <array>

#include "engine/scene/face_scene.hpp"
#include "engine/scene/param.hpp"

namespace sinew {

/// The lip curve's sliders, in the order of LipControl.
inline constexpr std::array<std::string_view, 4> kLipSliders{"lip_width", "lip_opening", "lip_corners", "lip_pucker"};

struct FaceChannel {
    enum class Kind { Unit, Shape, LipSlider, LipDrag };

    /// Reads "12L", "shape:jawOpen", "lip_width" or "lip_drag:0.25". Throws an Error that lists the choices.
    [[nodiscard]] static FaceChannel parse(std::string_view text);
    [[nodiscard]] static FaceChannel of(const LipDrag& drag);

    /// What parse() reads back.
    [[nodiscard]] std::string key() const;
    [[nodiscard]] Range range() const;

    Kind kind = Kind::Unit;
    std::string name;
};

/// Replaces a channel's keys by those in `text`, or with "none" removes them. Throws an Error that says what is wrong.
void setKeys(FaceScene& face, const FaceChannel& channel, std::string_view text);

/// Another recording has other words, so the script goes with the last track.
inline void setTrack(FaceScene& face, const Path& track) {
    if (std::error_code fault; !face.track.empty() && !std::filesystem::equivalent(face.track, track, fault))
        face.script.clear();
    face.track = track;
}

}  // namespace sinew
