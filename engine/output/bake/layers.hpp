/// A frame's skin, muscles and bones as the meshes of a cache, in the units and axes of the export.
#pragma once

#include <deque>
#include <set>

#include "engine/formats/export/cache_writer.hpp"
#include "engine/runtime/frame.hpp"
#include "engine/runtime/model.hpp"

namespace sinew {

struct Layers {
    bool skin = true;
    bool muscles = false;
    bool bones = false;

    bool operator==(const Layers&) const = default;
};

class CacheSampler {
public:
    CacheSampler(const Model& model, Layers layers, FrameRange frames, int samplesPerFrame, const FileSpace& space);

    [[nodiscard]] const CacheLayout& layout() const { return layout_; }

    /// The same without the curves, which come last.
    [[nodiscard]] const CacheLayout& meshLayout() const { return meshLayout_; }
    /// Velocities are the difference between `before` and `after`, either of which may be `frame` itself.
    /// Those that are not lie `interval` from its `time`, which is as in Model::timeOf() [s].
    [[nodiscard]] std::vector<MeshSample> sample(const Frame& before, const Frame& frame, const Frame& after,
                                                 double time, double interval);

private:
    struct KeptMuscles {
        std::vector<Vec3f> skin;
        std::vector<TubeSection> sections;
        std::vector<std::vector<Vec3f>> meshes;
    };

    /// Pressing them under the skin is slow, and each frame is asked for again for its neighbours' velocities.
    [[nodiscard]] std::vector<std::vector<Vec3f>> musclesOf(const Frame& frame, double time);
    /// By mesh, in metres from the frame's origin.
    [[nodiscard]] std::vector<std::vector<Vec3f>> pointsOf(const Frame& frame, double time);
    void addCurves(const Groom& groom);
    void addMesh(const std::string& name, Polygons polygons, std::vector<Vec3f> restPoints,
                 std::vector<FaceSet> faceSets);

    const Model& model_;
    Layers layers_;
    CacheLayout layout_, meshLayout_;
    std::vector<const TriangleMesh*> anatomyMeshes_;
    std::set<std::string> names_;
    std::deque<KeptMuscles> recent_;
};

/// Straight from `from` to `to`.
[[nodiscard]] std::vector<MeshSample> mixSamples(std::vector<MeshSample> from, std::span<const MeshSample> to,
                                                 float share);

}  // namespace sinew
