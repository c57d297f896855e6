#pragma once

#include "engine/scene/scene.hpp"

namespace sinew {

/// A character's tuning, saved apart from any shot; docs/shots.md says what belongs to which.
[[nodiscard]] bool isRigFile(const Path& path);
/// An actor that starts from the rig at `path`, and has no shot of its own yet.
[[nodiscard]] Actor readRig(const Path& path);
/// `text` stands for what that file holds.
[[nodiscard]] Actor parseRig(std::string_view text, const Path& path);
[[nodiscard]] std::string rigText(const Actor& actor, const Path& path);
/// `tuning`, with the motion, the place, the performance and the keys of `shot`.
[[nodiscard]] Actor withShotOf(Actor tuning, const Actor& shot);

}  // namespace sinew
