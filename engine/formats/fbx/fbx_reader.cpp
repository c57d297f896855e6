#include "engine/formats/fbx/fbx_reader.hpp"

#include <fmt/core.h>

#include <map>

#include "engine/core/text.hpp"
#include "engine/formats/fbx/fbx_camera.hpp"
#include "engine/formats/fbx/fbx_mesh.hpp"
#include "engine/formats/fbx/fbx_take.hpp"
#include "engine/formats/fbx/fbx_transform.hpp"

namespace sinew {
namespace {

/// 0 if it declares none.
double declaredRate(const FbxObject& settings) {
    constexpr std::int64_t kCustom = 14;
    constexpr std::array kRatesByMode{0.,  120., 100.,  60.,    50., 48., 30., 30.,   29.97, 29.97,
                                      25., 24.,  1000., 23.976, 0.,  96., 72., 59.94, 119.88};
    const std::int64_t mode = settings.whole("TimeMode", 0);
    const double rate = mode == kCustom                          ? settings.real("CustomFrameRate", 0)
                        : mode > 0 && mode < count(kRatesByMode) ? kRatesByMode[mode]
                                                                 : 0;
    return rate >= 1 && rate <= 1000 ? usualFrameRate(rate) : 0;
}

/// What a texture on this property is, in the standard materials and in those of Maya, 3ds Max and Blender.
std::optional<TextureSlot> slotOfProperty(std::string_view property) {
    static const std::map<std::string_view, TextureSlot> kSlots{{"DiffuseColor", kColourTexture},
                                                                {"baseColor", kColourTexture},
                                                                {"TEX_color_map", kColourTexture},
                                                                {"base_color_map", kColourTexture},
                                                                {"baseColorMap", kColourTexture},
                                                                {"NormalMap", kNormalTexture},
                                                                {"Bump", kNormalTexture},
                                                                {"normalCamera", kNormalTexture},
                                                                {"TEX_normal_map", kNormalTexture},
                                                                {"bump_map", kNormalTexture},
                                                                {"ShininessExponent", kRoughnessTexture},
                                                                {"specularRoughness", kRoughnessTexture},
                                                                {"TEX_roughness_map", kRoughnessTexture},
                                                                {"roughness_map", kRoughnessTexture},
                                                                {"TransparentColor", kOpacityTexture},
                                                                {"TransparencyFactor", kOpacityTexture},
                                                                {"opacity", kOpacityTexture},
                                                                {"cutout_map", kOpacityTexture},
                                                                {"DisplacementColor", kHeightTexture},
                                                                {"displacement_map", kHeightTexture}};
    const auto found = kSlots.find(property.substr(property.rfind('|') + 1));
    return found == kSlots.end() ? std::nullopt : std::optional(found->second);
}

class FbxReader {
public:
    FbxReader(std::string_view bytes, const Path& path) : scene_(bytes, path.string()) {
        asset.source = path.string();
        const FbxObject& settings = scene_.settings;
        const double centimetres = settings.real("UnitScaleFactor", 1);
        const Vec3 up = Vec3::Unit(std::clamp<std::int64_t>(settings.whole("UpAxis", 1), 0, 2));
        asset.space = {centimetres > 1e-12 && centimetres < 1e12 ? centimetres / 100 : 0.01,
                       rotationToYUp(settings.whole("UpAxisSign", 1) < 0 ? Vec3(-up) : up)};
        asset.frameRate = declaredRate(settings);
        asset.materials.push_back({"DefaultMaterial", Vec3f::Constant(0.8F)});
        const std::vector<const FbxObject*> models = readNodes();
        for (FbxObject& object : scene_.objects) readObject(object);
        noteConstraints(asset.unused);
        for (const FbxObject* model : models) placeMesh(*model);
        for (const FbxObject* model : models) placeCamera(*model);
        for (const FbxObject& object : scene_.objects) {
            if (object.kind() != "AnimationStack") continue;
            AssetTake take = readFbxTake(scene_, object);
            if (take.evaluate)
                noteConstraints(asset.takes.emplace_back(std::move(take)).unused);
            else
                asset.unused.insert(asset.unused.end(), take.unused.begin(), take.unused.end());
        }
    }

    Asset asset;

private:
    /// Returns the models in the nodes' order.
    std::vector<const FbxObject*> readNodes() {
        std::vector<FbxObject*> models;
        for (FbxObject& object : scene_.objects) {
            if (object.kind() != "Model") continue;
            object.number = count(models);
            models.push_back(&object);
        }
        std::vector<int> parents(models.size(), -1);
        std::vector<int> listed;
        for (const FbxObject* model : models) {
            listed.push_back(model->number);
            for (const FbxObject::Link& link : model->parents)
                if (link.object->kind() == "Model" && link.property.empty())
                    parents[model->number] = link.object->number;
        }
        std::ranges::stable_sort(listed, {}, [&](int model) { return models[model]->rank; });
        std::vector<const FbxObject*> ordered;
        asset.nodes.push_back({"RootNode"});
        for (const auto& [number, parent] : scene_.file.limits.treeOrder(parents, listed)) {
            FbxObject& model = *models[number];
            model.number = count(asset.nodes);
            AssetNode node{model.name.empty() ? fmt::format("node{}", number) : model.name, parent + 1,
                           FbxTransform(model).local()};
            const std::int64_t type = model.whole("InheritType", 1);
            node.inheritance = type == 0   ? ScaleInheritance::ByAxis
                               : type == 2 ? ScaleInheritance::None
                                           : ScaleInheritance::Whole;
            const bool isLowerDetail =
                parent >= 0 && ordered[parent]->subtype == "LodGroup" && parent + 1 < count(ordered);
            node.isHidden = model.real("Visibility", 1) == 0 || isLowerDetail;
            asset.nodes.push_back(std::move(node));
            ordered.push_back(&model);
        }
        return ordered;
    }

    void readObject(FbxObject& object) {
        if (object.kind() == "Deformer" && object.subtype == "BlendShapeChannel") {
            object.number = count(asset.savedWeights);
            asset.savedWeights.push_back(object.real("DeformPercent", object["DeformPercent"].value().number()) / 100);
        } else if (object.kind() == "NodeAttribute" && object.subtype == "Camera") {
            addLensChannels(object, asset.savedWeights);
        } else if (object.kind() == "Video" && !object["Content"].text().empty()) {
            std::string bytes;
            for (const FbxValue& part : object["Content"].values)
                bytes += scene_.file.isText ? decodeBase64(part.bytes) : std::string(part.bytes);
            embedded_[object["RelativeFilename"].text()] = std::make_shared<const std::string>(std::move(bytes));
        } else if (object.kind() == "Constraint" && object.subtype != "Character" && object.whole("Active", 1) != 0) {
            hasConstraints_ = true;
        }
    }

    void readTexture(const FbxObject& texture, Texture& read) {
        const std::string_view relative = texture["RelativeFilename"].text();
        read.file = relative.empty() ? texture["FileName"].text() : relative;
        for (const FbxObject* video : texture.childrenOf("Video"))
            read.bytes = embedded_[(*video)["RelativeFilename"].text()];
        const Eigen::Affine2d transform = Eigen::Translation2d(texture.vector("Translation", 0).head<2>()) *
                                          Eigen::Rotation2Dd(texture.vector("Rotation", 0).z() * kDegree) *
                                          Eigen::Scaling(Vec2(texture.vector("Scaling", 1).head<2>()));
        read.uvTransform = transform.affine().cast<float>();
    }

    int materialNumber(const FbxObject& source) {
        const auto [entry, isNew] = materials_.try_emplace(&source, count(asset.materials));
        if (!isNew) return entry->second;
        const Vec3 colour = source.vector("DiffuseColor", 0.8) * source.real("DiffuseFactor", 1);
        asset.materials.push_back({source.name, colour.allFinite() ? Vec3f(colour.cast<float>()) : Vec3f::Ones()});
        // As Blender writes a roughness.
        if (const double shininess = source.real("ShininessExponent", -1); shininess >= 0)
            asset.materials.back().roughness = static_cast<float>(std::max(1 - std::sqrt(shininess) / 10, 0.0));
        for (const FbxObject::Link& link : source.children) {
            const std::string name = excerpt(source.name);
            if (link.property == "VectorDisplacementColor")
                noteUnused(asset.unused, fmt::format("the vector displacement map of \"{}\"", name));
            const std::optional<TextureSlot> slot = slotOfProperty(link.property);
            if (!slot) continue;
            if (link.object->kind() == "Texture") readTexture(*link.object, asset.materials.back().textures[*slot]);
            if (link.object->kind() != "LayeredTexture") continue;
            const std::vector<const FbxObject*> layers = link.object->childrenOf("Texture");
            if (!layers.empty()) readTexture(*layers[0], asset.materials.back().textures[*slot]);
            if (layers.size() > 1) noteUnused(asset.unused, fmt::format("the further texture layers of \"{}\"", name));
        }
        // A texture takes the colour's place, and what is left there is often black.
        if (asset.materials.back().textures[kColourTexture].exists()) asset.materials.back().colour.setOnes();
        return entry->second;
    }

    void placeCamera(const FbxObject& model) {
        for (const FbxObject* camera : model.childrenOf("NodeAttribute", "Camera")) {
            if (camera->whole("CameraProjectionType", 0) != 0) continue;
            noteConstraints(asset.cameras.emplace_back(readFbxCamera(*camera, model, asset.space)).unused);
        }
    }

    void noteConstraints(std::vector<std::string>& unused) const {
        if (hasConstraints_) noteUnused(unused, "its constraints", "Bake them to keys, if you have not.");
    }

    void placeMesh(const FbxObject& model) {
        const std::string& name = asset.nodes[model.number].name;
        for (const FbxObject* geometry : model.childrenOf("Geometry")) {
            if (geometry->subtype.starts_with("Nurbs")
                    ? geometry->subtype != "NurbsCurve"
                    : geometry->subtype == "Patch" || geometry->subtype == "TrimNurbsSurface")
                noteUnused(asset.unused, fmt::format("the NURBS surface \"{}\"", excerpt(name)),
                           "Convert it to polygons.");
            if (geometry->subtype != "Mesh") continue;
            if (++uses_[geometry] > 1) scene_.file.limits.addVertices((*geometry)["PolygonVertexIndex"].value().length);
            AssetMesh& mesh = asset.meshes.emplace_back(readFbxMesh(scene_.file, *geometry, name, asset.unused));
            mesh.node = model.number;
            mesh.geometric = geometricTransform(model);
            std::vector<int> slots;
            for (const FbxObject* material : model.childrenOf("Material")) slots.push_back(materialNumber(*material));
            for (int& material : mesh.faceMaterials)
                material = material >= 0 && material < count(slots) ? slots[material] : 0;
        }
    }

    FbxScene scene_;
    bool hasConstraints_ = false;
    std::map<const FbxObject*, int> materials_;
    std::map<const FbxObject*, int> uses_;                                     ///< of each geometry
    std::map<std::string_view, std::shared_ptr<const std::string>> embedded_;  ///< by file name
};

}  // namespace

Asset readFbx(std::string_view bytes, const Path& path) { return std::move(FbxReader(bytes, path).asset); }

}  // namespace sinew
