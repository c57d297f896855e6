#include "engine/formats/export/alembic_writer.hpp"

#include <fmt/core.h>

#include "engine/core/bytes.hpp"
#include "engine/formats/export/alembic_archive.hpp"

namespace sinew {
namespace {

using Kind = AlembicProperty::Kind;
using Type = AlembicProperty::Type;

std::string parameterMetadata(std::string_view scope, std::string_view interpretation, int extent) {
    return fmt::format("arrayExtent=1;geoScope={};{}isGeomParam=true;podExtent={};podName=float32_t", scope,
                       interpretation.empty() ? "" : fmt::format("interpretation={};", interpretation), extent);
}

AlembicProperty& addPointParameter(AlembicProperty& parent, const char* name, std::string_view interpretation,
                                   int extent) {
    return parent.addValues(name, parameterMetadata("vtx", interpretation, extent), Kind::Array, Type::Float32, extent);
}

AlembicProperty& addBox(AlembicProperty& parent, const char* name) {
    return parent.addValues(name, "interpretation=box", Kind::Scalar, Type::Float64, 6);
}

class AlembicWriter final : public CacheWriter {
public:
    AlembicWriter(const StagedPath& path, const CacheLayout& layout)
        : archive_(path, layout.firstFrame, layout.fps, layout.samplesPerFrame),
          layout_(layout),
          bounds_(addBox(archive_.top().properties, ".childBnds")) {}

    void write(std::span<const MeshSample> samples) override {
        Box3f all;
        for (int m = 0; m < count(samples); ++m) {
            const MeshSample& sample = samples[m];
            if (m == count(meshes_)) meshes_.push_back(declareMesh(layout_.meshes[m], !sample.tension.empty()));
            const Animated& mesh = meshes_[m];
            const Box3f bounds = boundsOf(sample.points);
            all.extend(bounds);
            writeBox(*mesh.bounds, bounds);
            archive_.addSample(*mesh.points, bytesOf(sample.points));
            if (mesh.normals != nullptr) archive_.addSample(*mesh.normals, bytesOf(sample.normals));
            archive_.addSample(*mesh.velocities, bytesOf(sample.velocities));
            if (!sample.tension.empty()) writeTension(mesh, sample.tension);
            if (!sample.tension.empty()) archive_.addSample(*mesh.axes, bytesOf(sample.stretchAxes));
        }
        writeBox(bounds_, all);
    }

    void finish() override { archive_.finish(); }

private:
    struct Animated {
        AlembicProperty* bounds = nullptr;
        AlembicProperty* points = nullptr;
        AlembicProperty* normals = nullptr;
        AlembicProperty* velocities = nullptr;
        AlembicProperty* major = nullptr;
        AlembicProperty* minor = nullptr;
        AlembicProperty* axes = nullptr;
        AlembicProperty* colours = nullptr;
    };

    Animated declareCurves(AlembicObject& transform, const CacheMesh& curves) {
        constexpr std::array<std::uint8_t, 4> kOpenPolylines{1, 0, 0, 0};
        const std::string schema = "schema=AbcGeom_Curve_v2;schemaBaseType=AbcGeom_GeomBase_v1";
        AlembicProperty& geometry =
            transform.addChild(curves.name + "Shape", schema + ";schemaObjTitle=AbcGeom_Curve_v2:.geom")
                .properties.addCompound(".geom", schema);
        Animated animated;
        animated.bounds = &addBox(geometry, ".selfBnds");
        animated.points = &geometry.addValues("P", "geoScope=vtx;interpretation=point", Kind::Array, Type::Float32, 3);
        archive_.addSample(geometry.addValues("nVertices", "", Kind::Array, Type::Int32, 1),
                           bytesOf(curves.curveSizes));
        archive_.addSample(geometry.addValues("curveBasisAndType", "", Kind::Scalar, Type::Uint8, 4),
                           bytesOf(kOpenPolylines));
        animated.velocities =
            &geometry.addValues(".velocities", "interpretation=vector", Kind::Array, Type::Float32, 3);
        archive_.addSample(addPointParameter(geometry, "width", "", 1), bytesOf(curves.widths));
        archive_.addSample(addPointParameter(geometry.addCompound(".arbGeomParams", ""), "Pref", "vector", 3),
                           bytesOf(curves.restPoints));
        return animated;
    }

    Animated declareMesh(const CacheMesh& mesh, bool hasTension) {
        // Maya shows nothing for a shape without a transform above it.
        AlembicObject& transform =
            archive_.top().addChild(mesh.name, "schema=AbcGeom_Xform_v3;schemaObjTitle=AbcGeom_Xform_v3:.xform");
        transform.properties.addCompound(".xform", "schema=AbcGeom_Xform_v3");
        if (!mesh.curveSizes.empty()) return declareCurves(transform, mesh);
        const std::string schema = "schema=AbcGeom_PolyMesh_v1;schemaBaseType=AbcGeom_GeomBase_v1";
        AlembicObject& shape =
            transform.addChild(mesh.name + "Shape", schema + ";schemaObjTitle=AbcGeom_PolyMesh_v1:.geom");
        AlembicProperty& geometry = shape.properties.addCompound(".geom", schema);

        Polygons polygons = mesh.polygons;
        polygons.reverse();  // Alembic's faces are clockwise
        const std::vector<int>& corners = polygons.cornerPoints;
        Animated animated;
        animated.bounds = &addBox(geometry, ".selfBnds");
        animated.points = &geometry.addValues("P", "geoScope=vtx;interpretation=point", Kind::Array, Type::Float32, 3);
        archive_.addSample(geometry.addValues(".faceIndices", "", Kind::Array, Type::Int32, 1), bytesOf(corners));
        archive_.addSample(geometry.addValues(".faceCounts", "", Kind::Array, Type::Int32, 1),
                           bytesOf(polygons.faceSizes));
        animated.velocities =
            &geometry.addValues(".velocities", "interpretation=vector", Kind::Array, Type::Float32, 3);
        animated.normals = &addPointParameter(geometry, "N", "normal", 3);
        if (!polygons.cornerUvs.empty()) {
            std::string name = polygons.uvName.empty() ? "map1" : polygons.uvName;
            std::ranges::replace_if(
                name, [](char c) { return c == ';' || c == '='; }, '_');  // they part the metadata
            AlembicProperty& uvs = addIndexed(
                geometry, "uv", parameterMetadata("fvr", "vector", 2) + ";sourceName=" + name, 2, polygons.cornerUvs);
            archive_.addSample(uvs, bytesOf(polygons.uvs));
        }
        AlembicProperty& extras = geometry.addCompound(".arbGeomParams", "");
        for (const char* name : {"Pref", "rest"})  // Blender's name for it, and Houdini's
            archive_.addSample(addPointParameter(extras, name, "vector", 3), bytesOf(mesh.restPoints));
        if (hasTension) {
            animated.major = &addPointParameter(extras, "stretch_major", "", 1);
            animated.minor = &addPointParameter(extras, "stretch_minor", "", 1);
            animated.axes = &addPointParameter(extras, "stretch_axis", "vector", 3);
            animated.colours =
                &addIndexed(extras, "tension", parameterMetadata("fvr", "rgb", 3) + ";mayaColorSet=1", 3, corners);
        }
        std::set<std::string> taken{polygons.uvName};
        for (const AlembicProperty& extra : extras.members) taken.insert(extra.name);
        for (const CornerSet& set : polygons.sets) addCornerSet(extras, uniqueName(exportName(set.name), taken), set);
        for (const FaceSet& set : mesh.faceSets) addFaceSet(shape, set);
        return animated;
    }

    void addCornerSet(AlembicProperty& parent, const std::string& name, const CornerSet& set) {
        const int extent = set.isColour ? 4 : 2;
        std::vector<float> values;
        for (const Vec4f& value : set.values) values.insert(values.end(), value.data(), value.data() + extent);
        const std::string metadata = set.isColour ? parameterMetadata("fvr", "rgba", extent) + ";mayaColorSet=0"
                                                  : parameterMetadata("fvr", "vector", extent);
        archive_.addSample(addIndexed(parent, name.c_str(), metadata, extent, set.corners), bytesOf(values));
    }

    void addFaceSet(AlembicObject& shape, const FaceSet& set) {
        constexpr double kLargest = std::numeric_limits<double>::max();
        const std::string schema = "schema=AbcGeom_FaceSet_v1;schemaBaseType=AbcGeom_GeomBase_v1";
        AlembicProperty& members = shape.addChild(set.name, schema + ";schemaObjTitle=AbcGeom_FaceSet_v1:.faceset")
                                       .properties.addCompound(".faceset", schema);
        const std::array emptyBox{kLargest, kLargest, kLargest, -kLargest, -kLargest, -kLargest};
        archive_.addSample(addBox(members, ".selfBnds"), bytesOf(emptyBox));
        archive_.addSample(members.addValues(".faces", "", Kind::Array, Type::Int32, 1), bytesOf(set.faces));
        archive_.addSample(members.addValues(".facesExclusive", "", Kind::Scalar, Type::Uint32, 1),
                           bytesOf(std::array{1}));
    }

    /// Returns the property of the values.
    AlembicProperty& addIndexed(AlembicProperty& parent, const char* name, const std::string& metadata, int extent,
                                const std::vector<int>& indices) {
        AlembicProperty& parameter = parent.addCompound(name, metadata);
        AlembicProperty& values = parameter.addValues(".vals", metadata, Kind::Array, Type::Float32, extent);
        archive_.addSample(parameter.addValues(".indices", "", Kind::Array, Type::Uint32, 1), bytesOf(indices));
        return values;
    }

    void writeBox(AlembicProperty& property, const Box3f& box) {
        archive_.addSample(property, bytesOf(std::array<Vec3, 2>{box.min().cast<double>(), box.max().cast<double>()}));
    }

    void writeTension(const Animated& mesh, std::span<const PrincipalStretch> tension) {
        constexpr float kFullColour = 0.3F;  // the change in length that saturates a channel
        std::vector<float> major;
        std::vector<float> minor;
        std::vector<Vec3f> colours;
        for (const PrincipalStretch& stretch : tension) {
            major.push_back(stretch.major);
            minor.push_back(stretch.minor);
            colours.emplace_back(
                (Vec3f(stretch.major - 1, 0, 1 - stretch.minor) / kFullColour).cwiseMax(0).cwiseMin(1));
        }
        archive_.addSample(*mesh.major, bytesOf(major));
        archive_.addSample(*mesh.minor, bytesOf(minor));
        archive_.addSample(*mesh.colours, bytesOf(colours));
    }

    AlembicArchive archive_;
    const CacheLayout& layout_;
    AlembicProperty& bounds_;
    std::vector<Animated> meshes_;
};

}  // namespace

std::unique_ptr<CacheWriter> openAlembic(const StagedPath& path, const CacheLayout& layout) {
    return std::make_unique<AlembicWriter>(path, layout);
}

}  // namespace sinew
