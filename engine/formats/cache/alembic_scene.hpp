/// The transforms and meshes of an Alembic archive, with instances expanded, in the file's own units and axes.
#pragma once

#include <optional>

#include "engine/content/camera_sample.hpp"
#include "engine/content/character.hpp"
#include "engine/core/error.hpp"
#include "engine/formats/cache/alembic_input.hpp"
#include "engine/formats/cache/cache_reader.hpp"

namespace sinew {

inline constexpr int kMostAlembicObjects = 50'000;
inline constexpr int kDeepestAlembic = 256;

class AlembicScene {
public:
    struct Node {
        std::string name;
        int parent = -1;  ///< parents come first
        bool isTransform = false;
        bool isHidden = false;  ///< throughout, by itself or by a node above it
        std::vector<std::uint8_t> operations;
        std::optional<StoredProperty> values, inherits;
    };
    /// UVs or colours, by corner or by point.
    struct Parameter {
        std::string name;
        StoredProperty values;
        std::optional<StoredProperty> indices;
    };
    /// A polygon mesh, or the cage of a subdivision surface.
    struct Mesh {
        int node = 0;
        bool isSubdivision = false;
        StoredProperty points, faceSizes, corners;
        std::optional<StoredProperty> restPoints;
        std::vector<Parameter> sets;  ///< the main UVs come first
        std::vector<std::pair<std::string, StoredProperty>> faceSets;
    };

    explicit AlembicScene(const Path& path);

    std::vector<Node> nodes;
    std::vector<Mesh> meshes;  ///< depth first
    /// Their `faceSizes` count each curve's points, and their one set, if any, is their widths.
    std::vector<Mesh> curves;

    struct Camera {
        int node = 0;
        StoredProperty core;
        /// Each a letter for its kind, and then a hint of its meaning.
        std::vector<std::string> filmOperations = {};
        std::optional<StoredProperty> filmValues = {};
    };
    std::vector<Camera> cameras;

    [[nodiscard]] CameraSample sampleOf(const Camera& camera, double time) const;
    /// Alembic declares no units or axes, but Blender always writes Y up, and by default metres.
    [[nodiscard]] bool isFromBlender() const {
        return metadataValue(input_.top().metadata, "_ai_Application").starts_with("Blender");
    }
    void requireMeshes() const;
    [[nodiscard]] std::string pathOf(int node) const;
    /// That of its transform, unless it shares one.
    [[nodiscard]] std::string nameOf(const Mesh& mesh) const;
    /// Every time at which a mesh or a transform is sampled, rising [s].
    [[nodiscard]] std::vector<double> times() const;
    /// As the file declares, or else as its samples suggest, or else 24.
    [[nodiscard]] double fps() const;
    /// Whether it declares no rate, and its samples are close enough to be sub-frames.
    [[nodiscard]] bool isRateGuessed() const { return !declaredRate() && couldBeSubframes(sampleRate()); }
    /// Those times as frames, which are whole where they are so but for rounding.
    [[nodiscard]] std::vector<double> frames() const;

    /// By node. Each takes its sample nearest to `time`.
    [[nodiscard]] std::vector<Eigen::Affine3d> worldTransforms(double time) const;
    [[nodiscard]] std::int64_t pointCount(const Mesh& mesh, int sample) const;
    /// In the mesh's own space, straight between samples.
    [[nodiscard]] std::vector<Vec3f> points(const Mesh& mesh, double time) const;
    /// Its `Pref` or `rest`, or else its first sample.
    [[nodiscard]] std::vector<Vec3f> restPoints(const Mesh& mesh) const;
    /// Each face's corners are reversed unless the mesh `isMirrored`. UVs that do not fit are dropped, with a warning.
    [[nodiscard]] Polygons polygons(const Mesh& mesh, double time, bool isMirrored, const Warn& warn) const;
    [[nodiscard]] std::vector<int> facesOf(const StoredProperty& faceSet) const {
        return input_.values<int>(faceSet, 0);
    }

    [[nodiscard]] std::vector<float> widthsOf(const Mesh& strands) const {
        return strands.sets.empty() ? std::vector<float>() : input_.values<float>(strands.sets[0].values, 0);
    }

private:
    [[nodiscard]] std::optional<double> declaredRate() const;
    [[nodiscard]] double sampleRate() const;
    void visit(StoredObject object, int parent, int depth);
    [[nodiscard]] StoredObject sourceOf(StoredObject object, int depth) const;
    void addCamera(const std::vector<StoredProperty>& members);
    [[nodiscard]] Eigen::Affine2d filmTransform(const Camera& camera, double time) const;
    void addCurves(const std::vector<StoredProperty>& members);
    void addMesh(const std::vector<StoredProperty>& members, bool isSubdivision);
    [[nodiscard]] Eigen::Affine3d localTransform(const Node& node, double time) const;
    [[nodiscard]] std::vector<const StoredProperty*> sampledProperties() const;

    AlembicInput input_;
    std::vector<int> childCounts_;  ///< by node
};

}  // namespace sinew
