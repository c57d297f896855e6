#include "engine/content/bind_pose.hpp"

#include <numeric>

#include "engine/core/error.hpp"
#include "engine/core/text.hpp"

namespace sinew {

bool placeAlike(const Affine& a, const Affine& b, double reach) {
    return (a.linear() - b.linear()).norm() * reach + (a.translation() - b.translation()).norm() <=
           1e-3 * a.linear().norm() * reach;
}

double reachOf(const AssetMesh& mesh) {
    double reach = 0;
    for (const Vec3f& point : mesh.points) reach = std::max(reach, (mesh.geometric * point.cast<double>()).norm());
    return reach;
}

BindPose::BindPose(const Asset& asset) {
    AssetPose pose = asset.savedPose();
    for (LocalTransform& local : pose.nodes)  // a part that is scaled to nothing waits for a key to show it
        local.scale = (local.scale.array().abs() < 1e-12).select(1, local.scale);
    const std::vector<Affine> saved = world = asset.worldTransforms(pose.nodes);
    std::vector<bool> isBound(saved.size(), false);
    bindSkins(asset, saved, isBound);
    for (int n = 0; n < count(world); ++n) {
        if (const int parent = asset.nodes[n].parent; !isBound[n] && parent >= 0)
            world[n] = world[parent] * saved[parent].inverse() * saved[n];
        if (!world[n].matrix().allFinite() || !world[n].inverse().matrix().allFinite())
            throw Error("{}: joint \"{}\" has no valid bind pose. Bind the skin again.", asset.source,
                        excerpt(asset.nodes[n].name));
    }
    for (int m = 0; m < count(placements); ++m) {
        const AssetMesh& mesh = asset.meshes[m];
        placements[m] = (mesh.clusters.empty() ? world[mesh.node] : placements[m]) * mesh.geometric;
    }
    collectSkeleton(asset, isBound);
    AssetLimits(asset.source).requireJoints(count(skeleton));  // with the nodes between and below the declared ones
}

/// Where meshes were bound to one joint in different poses, the largest decides.
void BindPose::bindSkins(const Asset& asset, std::span<const Affine> saved, std::vector<bool>& isBound) {
    placements.assign(asset.meshes.size(), Affine::Identity());
    std::vector<int> order(asset.meshes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](int m) { return asset.meshes[m].points.size(); });
    for (const int m : order) {
        const AssetMesh& mesh = asset.meshes[m];
        if (mesh.clusters.empty()) continue;
        const Cluster top = std::ranges::min(mesh.clusters, {}, &Cluster::node);
        const double reach = reachOf(mesh);
        Affine& placement = placements[m] = saved[top.node] * top.fromMesh;
        const bool isSavedBound = std::ranges::all_of(mesh.clusters, [&](const Cluster& cluster) {
            return placeAlike(placement, saved[cluster.node] * cluster.fromMesh, reach);
        });
        if (!isSavedBound && mesh.boundAt) placement = *mesh.boundAt;
        const auto shared = std::ranges::find_if(mesh.clusters, [&](const Cluster& own) { return isBound[own.node]; });
        if (shared != mesh.clusters.end() && !placeAlike(placement, world[shared->node] * shared->fromMesh, reach))
            placement = world[shared->node] * shared->fromMesh;
        for (const Cluster& cluster : mesh.clusters) {
            if (!isBound[cluster.node]) world[cluster.node] = placement * cluster.fromMesh.inverse();
            isBound[cluster.node] = true;
        }
    }
}

/// Joints are the skins' nodes, the nodes that connect them, and the empty nodes below them, such as finger tips.
void BindPose::collectSkeleton(const Asset& asset, const std::vector<bool>& isBound) {
    std::vector<bool> leadsToBone = isBound;
    std::vector<int> branches(isBound.size(), 0);
    for (int n = count(isBound) - 1; n > 0; --n) {
        if (!leadsToBone[n]) continue;
        leadsToBone[asset.nodes[n].parent] = true;
        ++branches[asset.nodes[n].parent];
    }
    std::vector<bool> hasMesh(isBound.size(), false);
    for (const AssetMesh& mesh : asset.meshes) hasMesh[mesh.node] = true;
    for (int n = 0; n < count(isBound); ++n) {
        const int above = n == 0 ? -1 : joints[asset.nodes[n].parent];
        const bool isJoint = isBound[n] || branches[n] > 1 || (above >= 0 && !hasMesh[n]);
        joints.push_back(isJoint ? count(skeleton) : above);
        if (!isJoint) continue;
        jointNodes.push_back(n);
        const Rigid rigid = rigidPart(world[n]);
        skeleton.push_back({asset.nodes[n].name, above, rigid, rigid.rotation.conjugate() * world[n].linear()});
    }
}

}  // namespace sinew
