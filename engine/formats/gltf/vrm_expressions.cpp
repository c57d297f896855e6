#include "engine/formats/gltf/vrm_expressions.hpp"

#include <map>

#include "engine/core/text.hpp"

namespace sinew {
namespace {

struct VrmBind {
    bool isOfNode;  ///< `number` is a node's, and else a mesh's
    std::size_t number;
    std::size_t shape;
    double weight;
};

std::map<std::string, std::vector<VrmBind>> vrmTable(const GltfValue& root) {
    constexpr double kPercent = 100;
    std::map<std::string, std::vector<VrmBind>> table;
    for (const GltfValue& group : root.extension("VRM")["blendShapeMaster"]["blendShapeGroups"].elements()) {
        const std::string preset = group["presetName"].text("unknown");
        for (const GltfValue& bind : group["binds"].elements())
            table[preset == "unknown" ? group["name"].text() : preset].push_back(
                {false, bind["mesh"].whole(), bind["index"].whole(), bind["weight"].number(kPercent) / kPercent});
    }
    for (const std::string_view name : split("happy angry sad relaxed surprised aa ih ou ee oh blink blinkLeft "
                                             "blinkRight lookUp lookDown lookLeft lookRight",
                                             " "))
        for (const GltfValue& bind :
             root.extension("VRMC_vrm")["expressions"]["preset"][std::string(name)]["morphTargetBinds"].elements())
            table[std::string(name)].push_back(
                {true, bind["node"].whole(), bind["index"].whole(), bind["weight"].number(1)});
    return table;
}

}  // namespace

void addVrmExpressions(GltfFile& file, std::span<const int> sources, Asset& asset) {
    const auto table = vrmTable(file.root());
    for (AssetMesh& mesh : asset.meshes) {
        const std::size_t own = mesh.morphs.size();
        const auto node = static_cast<std::size_t>(sources[mesh.node]);
        const std::size_t number = file["nodes"].at(sources[mesh.node])["mesh"].whole();
        for (const auto& [name, binds] : table) {
            std::map<int, Vec3f> sums;
            for (const VrmBind& bind : binds) {
                if (bind.number != (bind.isOfNode ? node : number) || bind.shape >= own) continue;
                const MorphTarget& part = mesh.morphs[bind.shape].targets.back();
                file.limits.addNumbers(4.0 * count(part.points));
                for (int i = 0; i < count(part.points); ++i)
                    sums.try_emplace(part.points[i], Vec3f::Zero()).first->second +=
                        static_cast<float>(bind.weight) * part.deltas[i];
            }
            if (sums.empty()) continue;
            MorphTarget whole;
            for (const auto& [point, delta] : sums) {
                whole.points.push_back(point);
                whole.deltas.push_back(delta);
            }
            mesh.morphs.push_back({"expression." + name, count(asset.savedWeights), {std::move(whole)}});
            asset.savedWeights.push_back(0);
        }
    }
}

}  // namespace sinew
