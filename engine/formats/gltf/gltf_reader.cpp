#include "engine/formats/gltf/gltf_reader.hpp"

#include <numeric>

#include "engine/content/key_track.hpp"
#include "engine/core/error.hpp"
#include "engine/core/text.hpp"
#include "engine/formats/gltf/gltf_mesh.hpp"
#include "engine/formats/gltf/gltf_primitive.hpp"
#include "engine/formats/gltf/vrm_expressions.hpp"

namespace sinew {
namespace {

/// Whether an extension is read, or bears only on shading, lights or metadata.
bool isUnderstood(std::string_view extension) {
    constexpr std::array kStems{"KHR_mesh_quantization",
                                "KHR_draco_mesh_compression",
                                "EXT_meshopt_compression",
                                "KHR_node_visibility",
                                "KHR_animation_pointer",
                                "KHR_texture_",
                                "EXT_texture_",
                                "MSFT_texture_",
                                "KHR_materials_",
                                "VRMC_materials_",
                                "KHR_lights_",
                                "EXT_lights_",
                                "KHR_xmp"};
    return extension == "VRM" || extension == "VRMC_vrm" ||
           std::ranges::any_of(kStems, [&](const char* stem) { return extension.starts_with(stem); });
}

/// KHR_texture_transform's, for UVs whose V points up.
Eigen::Matrix<float, 2, 3> uvTransformOf(const GltfValue& transform) {
    const Eigen::Affine2d flip = Eigen::Translation2d(0, 1) * Eigen::Scaling(1.0, -1.0);
    const Eigen::Affine2d own = Eigen::Translation2d(Vec2(transform["offset"].numbers({0, 0}).data())) *
                                Eigen::Rotation2Dd(-transform["rotation"].number(0)) *
                                Eigen::Scaling(Vec2(transform["scale"].numbers({1, 1}).data()));
    return (flip * own * flip).affine().cast<float>();
}

class GltfReader {
public:
    GltfReader(std::string_view bytes, const Path& path) : file_(bytes, path) {
        asset.source = path.string();
        checkExtensions();
        checkSizes();
        readNodes();
        for (const GltfValue& material : file_["materials"].elements()) readMaterial(material);
        asset.materials.push_back({"", Vec3f::Ones()});
        for (int n = 1; n < count(asset.nodes); ++n)
            if (const GltfValue node = file_["nodes"].at(sources_[n]); node["mesh"]) placeMesh(node, n);
        for (int n = 1; n < count(asset.nodes); ++n) placeCamera(file_["nodes"].at(sources_[n])["camera"], n);
        for (int a = 0; a < file_["animations"].size(); ++a) readTake(file_["animations"].at(a), a);
        addVrmExpressions(file_, sources_, asset);
    }

    Asset asset;

private:
    void checkExtensions() {
        for (const GltfValue& name : file_["extensionsRequired"].elements())
            if (!isUnderstood(name.text()))
                throw Error("{}: needs the extension {}, which Sinew does not read. Export it without that.",
                            asset.source, excerpt(name.text()));
        for (const GltfValue& name : file_["extensionsUsed"].elements())
            if (!isUnderstood(name.text())) noteUnused(asset.unused, "the extension " + excerpt(name.text()));
        if (file_.root().extension("VRM")["secondaryAnimation"]["boneGroups"].size() > 0)
            noteUnused(asset.unused, "its spring bones", "Bake them to keys.");
    }

    void checkSizes() {
        const auto countOf = [&](const GltfValue& accessor) {
            return static_cast<double>(file_["accessors"].at(accessor)["count"].whole());
        };
        for (const GltfValue& mesh : file_["meshes"].elements())
            for (const GltfValue& part : mesh["primitives"].elements())
                if (hasTriangles(part)) file_.limits.addVertices(countOf(part["attributes"]["POSITION"]));
        for (const GltfValue& skin : file_["skins"].elements()) file_.limits.requireJoints(skin["joints"].size());
        for (const GltfValue& animation : file_["animations"].elements())
            for (const GltfValue& sampler : animation["samplers"].elements())
                file_.limits.requireKeys(countOf(sampler["input"]));
    }

    /// By node of the file: whether it is in the default scene, or there is none.
    [[nodiscard]] std::vector<bool> findShown(std::span<const AssetLimits::PlacedNode> order) const {
        std::vector<bool> isShown(order.size(), file_["scenes"].size() == 0);
        const GltfValue scene = file_["scene"] ? file_["scenes"].at(file_["scene"]) : file_["scenes"].at(0);
        for (const GltfValue& root : scene["nodes"].elements()) isShown[root.index(count(order))] = true;
        for (const auto& [node, parent] : order)
            if (parent >= 0 && isShown[order[parent].node]) isShown[node] = true;
        return isShown;
    }

    void readNodes() {
        const GltfValue nodes = file_["nodes"];
        std::vector<int> parents(nodes.size(), -1);
        for (int n = 0; n < nodes.size(); ++n)
            for (const GltfValue& child : nodes.at(n)["children"].elements()) parents[child.index(nodes.size())] = n;
        // Brothers come in the order of the list that holds them.
        std::vector<int> listed;
        std::vector<bool> isListed(parents.size(), false);
        const auto list = [&](int node) {
            if (!isListed[node]) listed.push_back(node);
            isListed[node] = true;
        };
        for (const auto& [holders, key] : {std::pair{nodes, "children"}, std::pair{file_["scenes"], "nodes"}})
            for (const GltfValue& holder : holders.elements())
                for (const GltfValue& node : holder[key].elements()) list(node.index(nodes.size()));
        for (int n = 0; n < nodes.size(); ++n) list(n);

        const std::vector<AssetLimits::PlacedNode> order = file_.limits.treeOrder(parents, listed);
        isShown_ = findShown(order);
        asset.nodes.push_back({"RootNode"});
        numbers_.resize(order.size());
        firstChannels_.assign(order.size(), -1);
        for (const auto& [source, parent] : order) {
            const GltfValue json = nodes.at(source);
            numbers_[source] = count(asset.nodes);
            sources_.push_back(source);
            const std::string unnamed = json["mesh"] ? file_["meshes"].at(json["mesh"])["name"].text() : "";
            AssetNode node{json["name"].text(unnamed.empty() ? fmt::format("node{}", source) : unnamed), parent + 1};
            node.saved = {Vec3(json["translation"].numbers({0, 0, 0}).data()),
                          Quat(json["rotation"].numbers({0, 0, 0, 1}).data()).normalized(),
                          Vec3(json["scale"].numbers({1, 1, 1}).data())};
            if (json["matrix"])
                node.setMatrix(Affine(Eigen::Matrix4d(json["matrix"].numbers(std::vector(16, 0.0)).data())));
            node.isHidden = !json.extension("KHR_node_visibility")["visible"].flag(true);
            asset.nodes.push_back(std::move(node));
        }
    }

    void readMaterial(const GltfValue& json) {
        const GltfValue glossy = json.extension("KHR_materials_pbrSpecularGlossiness");
        const GltfValue metallic = json["pbrMetallicRoughness"];
        const GltfValue colour = glossy ? glossy["diffuseFactor"] : metallic["baseColorFactor"];
        const Eigen::Vector4d factors(colour.numbers({1, 1, 1, 1}).data());
        Material material{json["name"].text(), factors.head<3>().cast<float>()};
        const auto read = [&](TextureSlot slot, const char* kind, const GltfValue& use) {
            if (use)
                material.textures[slot] =
                    readTexture(use, fmt::format("the {} texture of \"{}\"", kind, excerpt(material.name)));
        };
        read(kColourTexture, "colour", glossy ? glossy["diffuseTexture"] : metallic["baseColorTexture"]);
        read(kNormalTexture, "normal", json["normalTexture"]);
        read(kRoughnessTexture, "roughness", metallic["metallicRoughnessTexture"]);
        material.textures[kRoughnessTexture].channel = 1;
        material.roughness = static_cast<float>(std::clamp(metallic["roughnessFactor"].number(-1), -1.0, 1.0));
        if (const std::string mode = json["alphaMode"].text(); mode == "MASK" || mode == "BLEND") {
            material.textures[kOpacityTexture] = material.textures[kColourTexture];
            material.textures[kOpacityTexture].channel = 3;
            material.opacity = static_cast<float>(std::clamp(factors.w(), 0.0, 1.0));
        }
        asset.materials.push_back(std::move(material));
    }

    Texture readTexture(const GltfValue& use, const std::string& what) {
        const GltfValue transform = use.extension("KHR_texture_transform");
        const GltfValue texture = file_["textures"].at(use["index"]);
        if (transform["texCoord"].whole(use["texCoord"].whole()) > 0) {
            noteUnused(asset.unused, what + ", which is not on the first UV set");
            return {};
        }
        const GltfValue image = texture["source"] ? file_["images"].at(texture["source"]) : texture["source"];
        if (!image || image["mimeType"].text() == "image/webp") {
            noteUnused(asset.unused, what + ", which is WebP, KTX or the like", "Export it as PNG or JPEG.");
            return {};
        }
        auto& bytes = images_[texture["source"].whole()];
        if (!bytes && image["bufferView"]) bytes = std::make_shared<const std::string>(file_.view(image["bufferView"]));
        if (auto data = bytes ? std::nullopt : file_.embedded(image["uri"]))
            bytes = std::make_shared<const std::string>(*std::move(data));
        return {bytes ? std::string() : std::string(file_.fileOf(image["uri"])), bytes, uvTransformOf(transform)};
    }

    const AssetMesh& meshNumbered(int number) {
        if (const auto known = meshes_.find(number); known != meshes_.end()) {
            file_.limits.addVertices(count(known->second.points));
            file_.limits.addNumbers(numbersIn(known->second));
            return known->second;
        }
        AssetMesh& mesh = meshes_[number] = readGltfMesh(file_, file_["meshes"].at(number));
        for (Morph& morph : mesh.morphs)
            if (morph.name.empty()) morph.name = fmt::format("shape{}", unnamedMorphs_++);
        return mesh;
    }

    void placeMesh(const GltfValue& node, int n) {
        const GltfValue json = file_["meshes"].at(node["mesh"]);
        const std::string name = excerpt(asset.nodes[n].name);
        if (!isShown_[sources_[n]])
            return noteUnused(asset.unused, fmt::format("\"{}\", which is not in the file's default scene", name));
        if (!std::ranges::all_of(json["primitives"].elements(), hasTriangles))
            noteUnused(asset.unused, fmt::format("the lines and loose points of \"{}\"", name));
        AssetMesh& mesh = asset.meshes.emplace_back(meshNumbered(static_cast<int>(node["mesh"].whole())));
        mesh.node = n;
        firstChannels_[sources_[n]] = count(asset.savedWeights);
        for (Morph& morph : mesh.morphs) {
            asset.savedWeights.push_back((node["weights"] ? node : json)["weights"].at(morph.channel).number(0));
            morph.channel += firstChannels_[sources_[n]];
        }
        if (node["skin"] && !mesh.weights.items().empty())
            bindSkin(file_["skins"].at(node["skin"]), mesh);
        else
            mesh.weights = {};
    }

    void placeCamera(const GltfValue& number, int node) {
        if (!number) return;
        const GltfValue lens = file_["cameras"].at(number)["perspective"];
        if (!lens) return;
        const auto [entry, isNew] = lensChannels_.try_emplace(
            fmt::format("/cameras/{}/perspective/yfov", number.whole()), count(asset.savedWeights));
        if (isNew) asset.savedWeights.push_back(lens["yfov"].number(0));
        const int channel = entry->second;
        const double aspect = lens["aspectRatio"].number(16.0 / 9);
        asset.cameras.push_back(
            {{node}, {channel}, [=](std::span<const Affine> world, std::span<const double> weights) {
                 return CameraSample{rigidPart(world[node]), aspect * std::tan(weights[channel] / 2), aspect};
             }});
    }

    void bindSkin(const GltfValue& skin, AssetMesh& mesh) {
        const GltfValue stored = skin["inverseBindMatrices"];
        const GltfArray<float> matrices = stored ? file_.array<float>(stored, 16, 16) : GltfArray<float>();
        if (stored && matrices.size() < skin["joints"].size()) stored.fail("does not have a matrix for each joint");
        file_.limits.addNumbers(32.0 * skin["joints"].size());
        for (const GltfValue& joint : skin["joints"].elements()) {
            Affine fromMesh = Affine::Identity();
            if (stored)
                fromMesh.affine() = Eigen::Matrix4f(matrices.row(count(mesh.clusters))).topRows<3>().cast<double>();
            mesh.clusters.push_back({numbers_[joint.index(count(numbers_))], fromMesh});
        }
        for (const Influence& influence : mesh.weights.items())
            if (influence.joint >= count(mesh.clusters)) skin.fail("lacks a joint that a mesh is bound to");
    }

    /// The file's node and the property that a channel keys, directly or by KHR_animation_pointer. Else no node.
    [[nodiscard]] std::pair<int, std::string> targetOf(const GltfValue& target) const {
        if (target["node"]) return {target["node"].index(count(numbers_)), target["path"].text()};
        const std::string pointer = target.extension("KHR_animation_pointer")["pointer"].text();
        const std::vector<std::string_view> words = split(pointer, "/");
        const double node = words.size() == 3 && words[0] == "nodes" ? parseNumber(words[1]).value_or(-1) : -1;
        if (node < 0 || node >= count(numbers_)) return {-1, pointer};
        return {static_cast<int>(node), std::string(words[2])};
    }

    void readKeys(const GltfValue& sampler, KeyTrack& track) {
        using enum KeyTrack::Interpolation;
        const std::string kind = sampler["interpolation"].text("LINEAR");
        if (kind != "LINEAR" && kind != "STEP" && kind != "CUBICSPLINE") sampler["interpolation"].fail("is unknown");
        track.interpolation = kind == "STEP" ? Step : kind == "LINEAR" ? Linear : CubicSpline;
        const std::vector<float> times = file_.array<float>(sampler["input"], 1, 1).values;
        track.times.assign(times.begin(), times.end());
        track.values = file_.array<float>(sampler["output"], 1, 4).values;
        if (times.empty() || !std::ranges::is_sorted(times)) sampler["input"].fail("has no times, or times that fall");
        if (track.values.size() != times.size() * track.width * (track.interpolation == CubicSpline ? 3 : 1))
            sampler["output"].fail("does not have a value for each time");
    }

    void readTake(const GltfValue& json, int number) {
        constexpr std::array<std::string_view, 4> kPaths{"translation", "rotation", "scale", "weights"};
        std::vector<KeyTrack> tracks;
        std::vector<std::string> unused;
        for (const GltfValue& channel : json["channels"].elements()) {
            const auto [source, property] = targetOf(channel["target"]);
            const auto* const path = std::ranges::find(kPaths, property);
            if (lensChannels_.contains(property)) {
                tracks.push_back({KeyTrack::Path::ShapeWeights, {}, lensChannels_[property], 1, {}, {}});
                readKeys(json["samplers"].at(channel["sampler"]), tracks.back());
                continue;
            }
            if (source < 0 || path == kPaths.end()) {
                noteUnused(unused, fmt::format("the keys of \"{}\"", excerpt(property)));
                continue;
            }
            KeyTrack track;
            track.path = static_cast<KeyTrack::Path>(path - kPaths.begin());
            track.target = numbers_[source];
            if (track.path == KeyTrack::Path::Rotation) track.width = 4;
            if (track.path == KeyTrack::Path::ShapeWeights) {
                if ((track.target = firstChannels_[source]) < 0) continue;
                if ((track.width = morphCount(file_["meshes"].at(file_["nodes"].at(source)["mesh"]))) == 0) continue;
            }
            readKeys(json["samplers"].at(channel["sampler"]), track);
            tracks.push_back(std::move(track));
        }
        if (tracks.empty()) {
            asset.unused.insert(asset.unused.end(), unused.begin(), unused.end());
            return;
        }
        asset.takes.push_back(takeOfTracks(json["name"].text(fmt::format("take{}", number)), std::move(tracks)));
        asset.takes.back().unused = unused;
    }

    GltfFile file_;
    std::vector<int> sources_{-1};  ///< by node: its number in the file
    std::vector<int> numbers_;      ///< by node of the file, as are the next two
    std::vector<int> firstChannels_;
    std::vector<bool> isShown_;
    std::map<int, AssetMesh> meshes_;
    std::map<std::string, int> lensChannels_;  ///< by the pointer that keys them
    std::map<std::size_t, std::shared_ptr<const std::string>> images_;
    int unnamedMorphs_ = 0;
};

}  // namespace

Asset readGltf(std::string_view bytes, const Path& path) { return std::move(GltfReader(bytes, path).asset); }

}  // namespace sinew
