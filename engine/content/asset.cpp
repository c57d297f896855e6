#include "engine/content/asset.hpp"

#include "engine/core/error.hpp"
#include "engine/core/text.hpp"

namespace sinew {

void AssetLimits::addVertices(double vertices) {
    if ((vertices_ += vertices) > kMostCharacterVertices)
        throw Error("{}: has over {} vertices. Use a lighter model.", source_, kMostCharacterVertices);
}

void AssetLimits::addNumbers(double numbers) {
    constexpr int kMostNumbers = 1'000'000'000;
    if ((numbers_ += numbers) > kMostNumbers)
        throw Error("{}: has over {} numbers once unpacked. Export fewer meshes, shapes or takes.", source_,
                    kMostNumbers);
}

void AssetLimits::requireJoints(double joints) const {
    if (joints > kMostCharacterJoints)
        throw Error("{}: has over {} joints. Export the deforming joints only.", source_, kMostCharacterJoints);
}

void AssetLimits::requireKeys(double keys) const {
    if (keys > kMostCurveKeys)
        throw Error("{}: has a curve of over {} keys. Split or trim it.", source_, kMostCurveKeys);
}

void AssetLimits::requireDepth(int depth) const {
    if (depth > kDeepestAsset)
        throw Error("{}: is nested over {} deep. Flatten its hierarchy.", source_, kDeepestAsset);
}

std::vector<AssetLimits::PlacedNode> AssetLimits::treeOrder(std::span<const int> parents,
                                                            std::span<const int> nodes) const {
    if (parents.size() > kMostAssetNodes)
        throw Error("{}: has over {} nodes. Export only the character.", source_, kMostAssetNodes);
    std::vector<std::vector<int>> children(parents.size() + 1);
    for (const int node : nodes) children[parents[node] + 1].push_back(node);
    std::vector<PlacedNode> order;
    const std::function<void(int, int, int)> visit = [&](int node, int place, int depth) {
        requireDepth(depth);
        for (const int child : children[node + 1]) {
            order.push_back({child, place});
            visit(child, count(order) - 1, depth + 1);
        }
    };
    visit(-1, -1, 0);
    if (order.size() < nodes.size()) requireDepth(kDeepestAsset + 1);
    return order;
}

void AssetNode::setMatrix(const Affine& matrix) {
    const Rigid rigid = rigidPart(matrix);
    shear = rigid.rotation.conjugate().toRotationMatrix() * matrix.linear();
    saved = {rigid.translation, rigid.rotation, shear.diagonal()};
    for (int axis = 0; axis < 3; ++axis) {
        if (saved.scale[axis] != 0) shear.row(axis) /= saved.scale[axis];
        shear(axis, axis) = 1;
    }
}

double numbersIn(const AssetMesh& mesh) {
    std::size_t numbers = 3 * mesh.points.size() + 2 * mesh.weights.items().size() + 32 * mesh.clusters.size() +
                          5 * mesh.polygons.cornerPoints.size() * (1 + mesh.polygons.sets.size());
    for (const Morph& morph : mesh.morphs)
        for (const MorphTarget& target : morph.targets) numbers += 32 + 4 * target.points.size();
    return static_cast<double>(numbers);
}

AssetPose Asset::savedPose() const {
    AssetPose pose{{}, savedWeights};
    for (const AssetNode& node : nodes) pose.nodes.push_back(node.saved);
    return pose;
}

AssetPose Asset::poseAt(const AssetTake& take, double time) const {
    AssetPose pose = savedPose();
    take.evaluate(time, pose);
    return pose;
}

std::vector<Affine> Asset::worldTransforms(std::span<const LocalTransform> locals) const {
    std::vector<Affine> world(nodes.size(), Affine::Identity());
    std::vector<Mat3> unscaled(nodes.size());             // its axes before its own scale
    std::vector<Vec3> taken(nodes.size(), Vec3::Ones());  // the scale that it took by axis
    for (int n = 0; n < count(nodes); ++n) {
        const LocalTransform& local = locals[n];
        const int parent = nodes[n].parent;
        unscaled[n] = local.rotation.toRotationMatrix();
        world[n].translation() = parent < 0 ? local.translation : Vec3(world[parent] * local.translation);
        if (parent >= 0 && nodes[n].inheritance == ScaleInheritance::Whole) {
            unscaled[n] = world[parent].linear() * unscaled[n];
        } else if (parent >= 0) {
            unscaled[n] = unscaled[parent] * unscaled[n];
            taken[n] = taken[parent];
            if (nodes[n].inheritance == ScaleInheritance::ByAxis) taken[n].array() *= locals[parent].scale.array();
        }
        world[n].linear() = unscaled[n] * taken[n].cwiseProduct(local.scale).asDiagonal() * nodes[n].shear;
        if (!(world[n].affine().array().abs() < 1e15).all())
            throw Error("{}: the transform of \"{}\", or a key of it, is not a number. Export it again.", source,
                        excerpt(nodes[n].name));
    }
    return world;
}

const AssetTake* Asset::findTake(const std::string& name) const {
    const auto length = [](const AssetTake& take) { return std::round((take.end - take.start) * 1e4); };
    if (name.empty()) return takes.empty() ? nullptr : &*std::ranges::max_element(takes, {}, length);
    std::vector<std::string> names;
    for (const AssetTake& take : takes) {
        if (take.name == name) return &take;
        names.push_back(take.name);
    }
    const auto endsInName = [&](const AssetTake& take) { return take.name.ends_with('|' + name); };  // as Blender's do
    if (std::ranges::count_if(takes, endsInName) == 1) return &*std::ranges::find_if(takes, endsInName);
    throw Error("{}: has no take named \"{}\".{} {}", source, excerpt(name), didYouMean(name, names),
                names.empty() ? "Export it with its animation." : "Give one of " + joined(names, ", ") + ".");
}

void noteUnused(std::vector<std::string>& unused, const std::string& what, std::string_view remedy) {
    constexpr std::size_t kMostNotes = 50;
    const std::string note = fmt::format("Sinew does not use {}.{}{}", what, remedy.empty() ? "" : " ", remedy);
    if (unused.size() < kMostNotes && std::ranges::count(unused, note) == 0) unused.push_back(note);
}

double bakedRate(std::span<const double> times) {
    if (times.size() < 3) return 0;
    const double mean = (times.back() - times[0]) / (count(times) - 1);
    const auto isUneven = [&](double a, double b) { return std::abs(b - a - mean) > 0.1 * mean; };
    const bool isBaked = mean > 1e-4 && mean < 0.1 && std::ranges::adjacent_find(times, isUneven) == times.end();
    return isBaked ? usualFrameRate(1 / mean) : 0;
}

int keyBefore(std::span<const double> times, double time) {
    const double slack = 1e-6 + 2e-7 * std::abs(time);
    return static_cast<int>(std::upper_bound(times.begin() + 1, times.end(), time + slack) - times.begin()) - 1;
}

Rigid rigidPart(const Affine& transform) {
    return {frameFrom(transform.linear().col(0), transform.linear().col(1)), transform.translation()};
}

}  // namespace sinew
