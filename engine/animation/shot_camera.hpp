#pragma once

#include <functional>

#include "engine/content/camera_sample.hpp"
#include "engine/content/character.hpp"
#include "engine/core/error.hpp"
#include "engine/core/files.hpp"

namespace sinew {

/// The shot's camera, from an FBX, glTF or Alembic file.
class ShotCamera {
public:
    /// Alembic declares no units or axes, and takes `usual` unless Blender wrote it. Throws if the file has no
    /// perspective camera.
    ShotCamera(const Path& path, const FileSpace& usual, const Warn& warn);

    /// One that is keyed on the shot's own frames, as from 1001, plays on those. Any other starts with the shot.
    /// It is placed in metres, with Y up.
    [[nodiscard]] CameraSample at(double frame, int startFrame, double fps) const;

private:
    void readAlembic(const Path& path, const Warn& warn);
    void readScene(const Path& path, const Warn& warn);

    std::function<CameraSample(double)> sampleAt_;  ///< in its file's time and space
    FileSpace space_;
    double start_ = 0;  ///< [s]
    double end_ = 0;
};

}  // namespace sinew
