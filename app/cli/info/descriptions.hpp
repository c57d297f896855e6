/// What `sinew info` says of each kind of file, in the file's own units and axes.
#pragma once

#include "app/cli/info/info_command.hpp"
#include "engine/content/character.hpp"
#include "engine/content/humanoid.hpp"
#include "engine/core/json_document.hpp"
#include "engine/formats/bvh.hpp"

namespace sinew {

[[nodiscard]] Json describeClip(const BvhClip& clip, int sample);
[[nodiscard]] Json describeCache(const Path& path, int sample);
[[nodiscard]] Json describeFaceTrack(const Path& path);
/// A character or a scene, with a list of its "problems"; or a file of animation alone.
[[nodiscard]] Json describeCharacter(const InfoArguments& arguments);

void requireSample(const std::string& file, int sample, int samples);
[[nodiscard]] Json numbersOf(const Vec3& vector);
/// Null for an empty box.
[[nodiscard]] Json numbersOf(const Box3& bounds);
/// The UDIM numbers of the faces' centres, rising. Faces outside the grid count as tile 0.
[[nodiscard]] Json uvTilesOf(const Polygons& polygons);
[[nodiscard]] Json rolesOf(const Skeleton& skeleton, const Tetrapod& rig);

}  // namespace sinew
