#pragma once

#include <functional>

#include "engine/content/character.hpp"
#include "engine/core/error.hpp"
#include "engine/core/files.hpp"

namespace sinew {

/// A camera at one time. It looks along its own -Z.
struct CameraSample {
    Rigid placement;   ///< [m]
    double halfWidth;  ///< of its frame, at unit distance
    double aspect;     ///< width over height
};

/// The shot's camera, from an FBX, glTF or Alembic file.
class ShotCamera {
public:
    /// Alembic declares no units or axes, and takes `usual`. Throws if the file has no perspective camera.
    ShotCamera(const Path& path, const FileSpace& usual, const Warn& warn);

    /// One that is keyed on the shot's own frames, as from 1001, plays on those. Any other starts with the shot.
    [[nodiscard]] CameraSample at(double frame, int startFrame, double fps) const;

private:
    void readAlembic(const Path& path, const FileSpace& space, const Warn& warn);
    void readScene(const Path& path, const Warn& warn);

    std::function<CameraSample(double)> sampleAt_;  ///< given its file's time
    double start_ = 0;                              ///< [s]
    double end_ = 0;
};

}  // namespace sinew
