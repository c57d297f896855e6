#pragma once

#include <functional>

#include "engine/core/json_document.hpp"
#include "engine/scene/scene.hpp"

namespace sinew {

/// An actor's keys in a scene or a rig file.
using PathSpelling = std::function<std::string(const Path&)>;

/// Writes paths as the file at `path` holds them.
[[nodiscard]] PathSpelling spellingFor(const Path& path);
[[nodiscard]] std::vector<std::string> actorKeys();
/// The keys that `json` gives, over what `actor` has. Paths start from `folder`.
void readActor(const JsonValue& json, const Path& folder, int version, Actor& actor);
/// Every setting is spelt out or, if the actor has a rig file, only what differs from that.
[[nodiscard]] Json actorJson(const Actor& actor, const PathSpelling& spell);
/// Throws if a text in it is not UTF-8, or it would be too large to read again.
[[nodiscard]] std::string documentText(const Json& json, const Path& path);
/// Every file that it reads, but its rig file.
[[nodiscard]] std::vector<Path> inputsOf(const Actor& actor);

inline constexpr int kSceneVersion = 2;
inline constexpr int kMostSceneMegabytes = 100;

}  // namespace sinew
