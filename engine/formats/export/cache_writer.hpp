/// Geometry caches, written a frame at a time. Everything here is in the units and axes of the output.
#pragma once

#include <memory>
#include <set>

#include "engine/content/character.hpp"
#include "engine/core/files.hpp"
#include "solvers/detail/tension.hpp"

namespace sinew {

/// The name as it came, with _ for what would end a path or a line in a cache.
[[nodiscard]] std::string exportName(std::string name);

/// `name`, or with a number if that is taken. Adds it to `taken`.
[[nodiscard]] std::string uniqueName(const std::string& name, std::set<std::string>& taken);

/// The faces of one material.
struct FaceSet {
    std::string name;  ///< as exportName() gives it; the same on every mesh
    Vec3f colour;      ///< linear
    std::vector<int> faces;
};

struct CacheMesh {
    std::string name;  ///< as exportName() gives it; unique
    Polygons polygons;
    std::vector<Vec3f> restPoints;
    std::vector<FaceSet> faceSets;  ///< each face is in exactly one
    /// If it is curves and has no faces: the points of each, and the width at each point.
    std::vector<int> curveSizes = {};
    std::vector<float> widths = {};
};

struct MeshSample {
    std::vector<Vec3f> points;
    std::vector<Vec3f> normals;
    std::vector<Vec3f> velocities;          ///< per second
    std::vector<PrincipalStretch> tension;  ///< empty on muscles and bones
    std::vector<Vec3f> stretchAxes = {};    ///< likewise
};

struct CacheLayout {
    std::vector<CacheMesh> meshes;
    int firstFrame = 1;
    int frameCount = 1;
    double fps = 24;
    int samplesPerFrame = 1;  ///< evenly spaced, from the first frame to the last
    FileSpace space;

    [[nodiscard]] int sampleCount() const { return (frameCount - 1) * samplesPerFrame + 1; }
    [[nodiscard]] double frameOf(int sample) const {
        return firstFrame + static_cast<double>(sample) / samplesPerFrame;
    }
};

class CacheWriter {
public:
    virtual ~CacheWriter() = default;
    /// Called sampleCount() times, with a sample for each mesh.
    virtual void write(std::span<const MeshSample> samples) = 0;
    virtual void finish() = 0;
};

/// Alembic and USD do. The others are applied to the model point by point, and are given its meshes alone.
[[nodiscard]] inline bool holdsCurves(const Path& path) {
    return extensionOf(path) == ".abc" || extensionOf(path) == ".usda";
}

/// The format follows the extension. `layout` and `outputs` must outlive the writer.
[[nodiscard]] std::unique_ptr<CacheWriter> openCache(const Path& path, const CacheLayout& layout, OutputSet& outputs);

}  // namespace sinew
