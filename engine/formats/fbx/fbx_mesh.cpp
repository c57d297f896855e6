#include "engine/formats/fbx/fbx_mesh.hpp"

#include <fmt/core.h>

#include <utility>

#include "engine/core/text.hpp"

namespace sinew {
namespace {

/// Maya calls the shape "jawOpen" "blendShape1.jawOpen", after its deformer. Any other dot belongs to the name.
std::string shapeNameOf(const FbxObject& channel, const FbxObject& deformer) {
    const auto plain = [](const std::string& name) { return name.substr(name.rfind(':') + 1); };
    const std::size_t dot = channel.name.find('.');
    if (dot == std::string::npos) return channel.name;
    const std::string rest = channel.name.substr(dot + 1);
    bool isPrefixed = plain(channel.name.substr(0, dot)) == plain(deformer.name);
    for (const FbxObject* shape : channel.childrenOf("Geometry")) isPrefixed = isPrefixed || plain(shape->name) == rest;
    return isPrefixed ? rest : channel.name;
}

class GeometryReader {
public:
    GeometryReader(FbxFile& file, const FbxObject& geometry, const std::string& name, std::vector<std::string>& unused)
        : file_(file), name_(excerpt(name)), unused_(unused) {
        mesh.points = vectors(geometry["Vertices"]);
        readFaces(geometry);
        for (const FbxRecord& element : geometry.record->children) {
            if (element.name == "LayerElementUV") readSet(element, false);
            if (element.name == "LayerElementColor") readSet(element, true);
            if (element.name == "LayerElementHole") noteHoles(element);
        }
        const FbxRecord& materials = geometry["LayerElementMaterial"];
        mesh.faceMaterials = file.array<int>(materials["Materials"]);
        if (mesh.faceMaterials.empty() || materials["MappingInformationType"].text() == "AllSame")
            mesh.faceMaterials.resize(1);
        mesh.faceMaterials.resize(mesh.polygons.faceSizes.size(), int{mesh.faceMaterials.back()});
        for (const FbxObject* deformer : geometry.childrenOf("Deformer")) {
            if (deformer->subtype == "Skin" && mesh.clusters.empty())
                readSkin(*deformer);
            else if (deformer->subtype == "BlendShape")
                for (const FbxObject* channel : deformer->childrenOf("Deformer", "BlendShapeChannel"))
                    readMorph(*channel, *deformer);
            else
                note(deformer->subtype == "Skin" ? "the second skin" : "the point cache or other deformer",
                     "Export that motion as an Alembic cache.");
        }
    }

    AssetMesh mesh;

private:
    [[noreturn]] void fail(const char* what) const { file_.fail(fmt::format("mesh \"{}\" {}", name_, what)); }

    void note(const std::string& what, std::string_view remedy = {}) {
        noteUnused(unused_, fmt::format("{} of \"{}\"", what, name_), remedy);
    }

    std::vector<Vec3f> vectors(const FbxRecord& record) {
        const std::vector<float> numbers = file_.array<float>(record);
        std::vector<Vec3f> all;
        for (std::size_t i = 0; i + 2 < numbers.size(); i += 3) all.emplace_back(&numbers[i]);
        return all;
    }

    void readFaces(const FbxObject& geometry) {
        Polygons& polygons = mesh.polygons;
        polygons.cornerPoints = file_.array<int>(geometry["PolygonVertexIndex"]);
        file_.limits.addVertices(std::max(count(mesh.points) - count(polygons.cornerPoints), 0));
        for (int corner = 0, first = 0; int& point : polygons.cornerPoints) {
            if (++corner == count(polygons.cornerPoints) || point < 0)
                polygons.faceSizes.push_back(corner - std::exchange(first, corner));
            if (point < 0) point = ~point;  // which marks a face's last corner
            if (point >= count(mesh.points)) fail("has a face that uses a missing point");
        }
    }

    /// A layer element has a value, or the index of one, for each corner, point or face, or one for all.
    void readSet(const FbxRecord& element, bool isColour) {
        CornerSet set{std::string(element["Name"].text()), isColour, {}, {}};
        const std::size_t width = isColour ? 4 : 2;
        const std::vector<float> numbers = file_.array<float>(element[isColour ? "Colors" : "UV"]);
        for (std::size_t i = 0; i + width <= numbers.size(); i += width)
            std::copy_n(&numbers[i], width, set.values.emplace_back(Vec4f::Zero()).data());
        if (set.values.empty()) return;
        const int missing = count(set.values);  // Maya gives a face without UVs the index -1
        set.values.emplace_back(Vec4f::Constant(isColour ? 1 : 0));
        const std::vector<int> indices = element["ReferenceInformationType"].text() == "Direct"
                                             ? std::vector<int>()
                                             : file_.array<int>(element[isColour ? "ColorIndex" : "UVIndex"]);
        const std::string_view mapping = element["MappingInformationType"].text();
        const bool isByPoint = mapping.starts_with("ByVert") || mapping == "ByControlPoint";
        const Polygons& polygons = mesh.polygons;
        file_.limits.addNumbers(count(polygons.cornerPoints));
        for (int face = 0; face < count(polygons.faceSizes); ++face) {
            for (int c = 0; c < polygons.faceSizes[face]; ++c) {
                const int corner = count(set.corners);
                int index = isByPoint                ? polygons.cornerPoints[corner]
                            : mapping == "ByPolygon" ? face
                            : mapping == "AllSame"   ? 0
                                                     : corner;
                if (!indices.empty()) index = index < count(indices) ? indices[index] : -1;
                set.corners.push_back(index >= 0 && index < missing ? index : missing);
            }
        }
        mesh.polygons.sets.push_back(std::move(set));
    }

    void noteHoles(const FbxRecord& element) {
        if (std::ranges::any_of(file_.array<int>(element["Hole"]), [](int isHole) { return isHole != 0; }))
            note("the holes in the faces", "Triangulate those faces.");
    }

    std::optional<Affine> matrix(const FbxRecord& record) {
        const std::vector<double> numbers = file_.array<double>(record);
        if (numbers.size() < 16) return std::nullopt;
        Affine transform = Affine::Identity();
        transform.affine() = Eigen::Matrix4d(numbers.data()).topRows<3>();
        return transform;
    }

    void readSkin(const FbxObject& skin) {
        const std::string_view type = skin["SkinningType"].text();
        const std::vector<float> blends = file_.array<float>(skin["BlendWeights"]);
        if (type == "DualQuaternion" ||
            (type == "Blend" && std::ranges::any_of(blends, [](float share) { return share > 0; })))
            note("the dual quaternion skinning", "With skin.blend=0 it is skinned linearly.");
        std::vector<std::vector<Influence>> rows(mesh.points.size());
        for (const FbxObject* cluster : skin.childrenOf("Deformer", "Cluster")) {
            const std::vector<const FbxObject*> joints = cluster->childrenOf("Model");
            const std::optional<Affine> fromMesh = matrix((*cluster)["Transform"]);
            const std::vector<int> points = file_.array<int>((*cluster)["Indexes"]);
            const std::vector<float> weights = file_.array<float>((*cluster)["Weights"]);
            if (points.size() != weights.size()) fail("has a joint whose weights do not fit its points");
            if (joints.empty() || !fromMesh) {
                if (!points.empty()) note("the weights that lack a joint or a bind pose");
                continue;
            }
            for (int i = 0; i < count(points); ++i)
                if (points[i] >= 0 && points[i] < count(rows) && weights[i] > 0)
                    rows[points[i]].push_back({count(mesh.clusters), weights[i]});
            mesh.clusters.push_back({joints[0]->number, *fromMesh});
            if (const auto joint = matrix((*cluster)["TransformLink"]); joint && !mesh.boundAt)
                mesh.boundAt = *joint * *fromMesh;
        }
        if (!mesh.clusters.empty()) mesh.weights = Weights(rows);
    }

    void readMorph(const FbxObject& channel, const FbxObject& deformer) {
        Morph morph{shapeNameOf(channel, deformer), channel.number, {}};
        const std::vector<const FbxObject*> shapes = channel.childrenOf("Geometry", "Shape");
        const std::vector<float> percents = file_.array<float>(channel["FullWeights"]);
        file_.limits.addNumbers(32 * (1.0 + count(shapes)));
        for (int s = 0; s < count(shapes); ++s) {
            MorphTarget& target = morph.targets.emplace_back();
            const std::vector<int> points = file_.array<int>((*shapes[s])["Indexes"]);
            const std::vector<Vec3f> deltas = vectors((*shapes[s])["Vertices"]);
            if (points.size() != deltas.size()) fail("has a shape whose moves do not fit its points");
            // Blender writes a percentage for each point instead, from the shape's vertex group.
            const bool isByPoint = shapes.size() == 1 && percents.size() == points.size() && points.size() > 1;
            target.weight = percents.size() == shapes.size()
                                ? percents[s] / 100
                                : static_cast<float>(s + 1) / static_cast<float>(shapes.size());
            for (int i = 0; i < count(points); ++i) {
                if (points[i] < 0 || points[i] >= count(mesh.points) || deltas[i].isZero(0)) continue;
                target.points.push_back(points[i]);
                target.deltas.emplace_back(deltas[i] * (isByPoint ? percents[i] / 100 : 1));
            }
        }
        mesh.morphs.push_back(std::move(morph));
    }

    FbxFile& file_;
    std::string name_;
    std::vector<std::string>& unused_;
};

}  // namespace

AssetMesh readFbxMesh(FbxFile& file, const FbxObject& geometry, const std::string& name,
                      std::vector<std::string>& unused) {
    return std::move(GeometryReader(file, geometry, name, unused).mesh);
}

}  // namespace sinew
