#include "engine/rigging/flesh/flesh_rig.hpp"

#include <numeric>

#include "engine/content/joint_segments.hpp"
#include "engine/rigging/anatomy/segment_joints.hpp"
#include "engine/rigging/skinning/skinning.hpp"
#include "solvers/geometry/surface_blur.hpp"

namespace sinew {
namespace {

constexpr float kCellSize = 0.025F;  // [adult m]

/// What the skin hands inward to each node.
struct NodeSkinning {
    Weights weights;  ///< over the skeleton's joints
    std::vector<Vec3f> centres;
    std::vector<float> held;
};

NodeSkinning spreadSkinning(const Figure& figure, const Lattice& lattice, const TriangleMesh& skin) {
    constexpr float kLeastWeight = 0.01F;
    const Character& character = figure.character;
    std::vector<int> joints;
    std::vector<int> rows(character.skeleton.size(), -1);
    for (int p = 0; p < count(skin.points); ++p)
        for (const Influence& influence : character.weights[p])
            if (lattice.places[p].cell >= 0 && rows[influence.joint] < 0) {
                rows[influence.joint] = count(joints);
                joints.push_back(influence.joint);
            }
    Eigen::MatrixXf values = Eigen::MatrixXf::Zero(count(joints) + 3, count(skin.points));
    for (int p = 0; p < count(skin.points); ++p) {
        if (lattice.places[p].cell < 0) continue;
        for (const auto& [joint, weight] : character.weights[p]) values(rows[joint], p) += weight;
        values.col(p).tail<3>() = figure.centres[p];
    }
    const Eigen::MatrixXf spread = spreadInward(lattice, skin, values);
    const std::vector<bool> isHeld = heldJoints(figure);
    NodeSkinning nodes;
    for (int n = 0; n < spread.cols(); ++n) {
        std::vector<Influence> influences;
        for (int row = 0; row < count(joints); ++row)
            if (spread(row, n) > kLeastWeight) influences.push_back({joints[row], spread(row, n) - kLeastWeight});
        nodes.centres.emplace_back(spread.col(n).tail<3>());
        if (influences.empty()) influences.push_back({0, 1});  // flesh that no skin reaches
        nodes.weights.push(tidyInfluences(influences));
        float& held = nodes.held.emplace_back(0);
        for (const Influence& each : nodes.weights[n])
            if (isHeld[each.joint]) held += each.weight;
    }
    return nodes;
}

/// Gives each cell its nearest joint, and how near that is in the joint's own distance from the skin.
void findJointRegions(const Figure& figure, const NodeSkinning& nodes, const TriangleTree& skin, FleshRig& rig) {
    constexpr float kLeastRadius = 0.02F;  // [adult m]
    constexpr float kJointCore = 1.2F;     // radii
    constexpr float kJointEnd = 2.2F;
    const Skeleton& skeleton = figure.character.skeleton;
    const Lattice& lattice = rig.lattice;
    std::vector<bool> movesFlesh(skeleton.size(), false);
    for (const Influence& influence : nodes.weights.items()) movesFlesh[influence.joint] = true;
    std::vector<std::pair<float, int>> nearest(lattice.cells.size(), {std::numeric_limits<float>::max(), 0});
    for (int j = 0; j < count(skeleton); ++j) {
        if (!movesFlesh[j] || skeleton[j].parent < 0) continue;
        const Vec3f joint = skeleton[j].position().cast<float>() * rig.scale;
        const float radius = std::max(1.15F * std::abs(skin.nearest(joint).distance), kLeastRadius);
        for (int c = 0; c < count(nearest); ++c)
            nearest[c] =
                std::min(nearest[c], {(lattice.positionOf({c, Vec3f::Constant(0.5F)}) - joint).norm() / radius, j});
    }
    for (const auto& [distance, joint] : nearest) {
        rig.jointShares.push_back(smoothstep(kJointEnd, kJointCore, distance));
        rig.regions.push_back(joint);
    }
}

/// `tree` is the boundary's.
int nearestPoint(const TriangleTree& tree, const SurfaceHit& hit) {
    Eigen::Index corner = 0;
    hit.weights.maxCoeff(&corner);
    return tree.mesh().triangles[hit.triangle][corner];
}

void locateSamples(const Figure& figure, const NodeSkinning& nodes, const TriangleTree& boundary, FleshRig& rig) {
    const Lattice& lattice = rig.lattice;
    std::vector<Vec3f> places = lattice.nodes;
    for (Vec3f& place : places) place /= rig.scale;
    // A joint that only moves flesh has no bone, and neither has the stretch that leads to it.
    Skeleton bones = figure.character.skeleton;
    std::vector<int> boneOf(bones.size());
    for (int j = 0; j < count(bones); ++j) {
        const bool isHelper = bones[j].parent >= 0 && figure.tetrapod.isFleshHelper(bones, j);
        boneOf[j] = isHelper ? boneOf[bones[j].parent] : j;
        bones[j].bind = bones[boneOf[j]].bind;
    }
    const JointSegments segments(bones, places, nodes.weights);
    rig.sites.resize(lattice.samples.size());
#pragma omp parallel for schedule(dynamic, 256)
    for (int s = 0; s < count(rig.sites); ++s) {
        const LatticePlace& place = lattice.samples[s].place;
        const Vec3f position = lattice.positionOf(place);
        const SurfaceHit hit = boundary.nearest(position);
        double distance = std::numeric_limits<float>::max();
        for (const auto& [joint, weight] : nodes.weights[lattice.cells[place.cell][0]])
            distance = std::min(distance, segments.distance(boneOf[joint], position.cast<double>() / rig.scale));
        rig.sites[s] = {std::abs(hit.distance), static_cast<float>(distance) * rig.scale, nearestPoint(boundary, hit)};
    }
    // A node may lie outside the skin, and nearer to another limb's, so it asks its own flesh.
    std::vector<float> weights(lattice.nodes.size(), -1);
    rig.nodeBoundaryPoints.resize(lattice.nodes.size());
    for (int s = 0; s < count(rig.sites); ++s) {
        const LatticePlace& place = lattice.samples[s].place;
        for (int k = 0; k < kCorners; ++k) {
            const int node = lattice.cells[place.cell][k];
            if (place.weight(k) <= weights[node]) continue;
            weights[node] = place.weight(k);
            rig.nodeBoundaryPoints[node] = rig.sites[s].boundaryPoint;
        }
    }
}

/// By boundary point: 1 where the flesh is thinner than a cell, a half in a limb of a few cells, and 0 in the trunk.
std::vector<float> thinness(const FleshRig& rig, const TriangleTree& boundary) {
    const float h = rig.lattice.cellSize;
    std::vector<float> thin;
    for (int p = 0; p < count(rig.boundaryNormals); ++p) {
        const Vec3f inward = -rig.boundaryNormals[p];
        const auto hit = boundary.cast(rig.boundary.mesh.points[p] + h / 10 * inward, inward);
        thin.push_back(hit ? (smoothstep(2 * h, h, hit->distance) + smoothstep(7 * h, 4 * h, hit->distance)) / 2 : 0);
    }
    return SurfaceBlur(rig.boundary.mesh, h / 2).blurred(std::move(thin));
}

/// Clothes that stand for the body have hems and laces, which lie in the same cells as what they cover. No contact
/// could part those. They are known by an inner side, which faces the back of other skin.
std::vector<float> leastDistances(const FleshRig& rig, const TriangleTree& boundary) {
    const float h = rig.lattice.cellSize;
    const std::vector<Vec3f>& points = rig.boundary.mesh.points;
    std::vector<float> distances(points.size(), 0.0F);
    const std::vector<int> pieces = connectedPieces(pointNeighbours(count(points), rig.boundary.mesh.triangles));
    std::vector<Vec3f> inner;
    bool hasLayers = false;  // a skin in one piece only overlaps itself in a fold
    for (int p = 0; p < count(points); ++p) {
        const Vec3f& normal = rig.boundaryNormals[p];
        const auto hit = boundary.cast(points[p] + h / 100 * normal, normal);
        if (!hit || hit->normal.dot(normal) < 0) continue;
        hasLayers |=
            rig.lattice.places[rig.boundary.sources[p]].cell >= 0 && pieces[nearestPoint(boundary, *hit)] != pieces[p];
        distances[p] = std::numeric_limits<float>::max();
        inner.push_back(points[p]);
    }
    if (!hasLayers) return std::vector(points.size(), 0.0F);
    const TriangleTree tree = TriangleTree::ofPoints(std::move(inner));
    for (int p = 0; p < count(points); ++p)
        if (tree.nearestWithin(points[p], 2 * h)) distances[p] = std::max(distances[p], 3 * h);
    return distances;
}

/// Points too far from any flesh borrow their neighbours' cells, and take only the flesh's displacement from them.
void adoptThinParts(const Figure& figure, const TriangleMesh& skin, Lattice& lattice, std::vector<float>& detail) {
    std::vector<int> front;
    for (int p = 0; p < count(skin.points); ++p)
        if (lattice.places[p].cell >= 0) front.push_back(p);
    for (int i = 0; i < count(front); ++i) {
        for (const int q : figure.neighbours[front[i]]) {
            if (lattice.places[q].cell >= 0) continue;
            lattice.places[q] = lattice.placeIn(lattice.places[front[i]].cell, skin.points[q]).clamped();
            detail[q] = 1;
            front.push_back(q);
        }
    }
}

EmbeddedPoints embedPoints(const Lattice& lattice, std::span<const int> points, std::span<const float> freedom,
                           std::span<const float> detail) {
    EmbeddedPoints embedded;
    std::vector<LatticePlace> places;
    for (const int p : points) {
        places.push_back(freedom[p] > 0 ? lattice.places[p] : LatticePlace());
        embedded.freedom.push_back(places.back().cell >= 0 ? freedom[p] : 0);
        embedded.skinningDetail.push_back(std::max(detail[p], 1 - freedom[p]));
    }
    embedded.weights = embed(lattice, places);
    return embedded;
}

}  // namespace

FleshRig::FleshRig(const Figure& figure, const SkinRig& skin)
    : scale(static_cast<float>(1 / figure.size)), timeScale(static_cast<float>(std::sqrt(std::max(figure.size, 1.0)))) {
    TriangleMesh adult = figure.skin.mesh();
    std::vector<bool> isFree;
    for (int p = 0; p < count(adult.points); ++p) {
        adult.points[p] *= scale;
        isFree.push_back(skin.freedom[p] > 0);
    }
    lattice = buildLattice(adult, isFree, kCellSize);
    if (!isEmpty()) boundary = skin.coarse;
    if (boundary.mesh.triangles.empty()) {
        lattice.cells.clear();
        return;
    }
    const TriangleTree& tree = boundaryTree.emplace(boundary.mesh);
    boundaryPoints = BoundPoints(figure.character.surface.points, figure.weights, figure.centres, boundary.sources);
    boundaryNormals = pointNormals(boundary.mesh.points, boundary.mesh.triangles);
    boundaryFans = TriangleFans(boundary.mesh);
    boundaryAreas = pointAreas(boundary.mesh.points, boundary.mesh.triangles);
    for (int p = 0; const Vec3f& area : boundaryFans.areaNormals(boundary.mesh.points))
        facingAreas.push_back(area.dot(boundaryNormals[p++]));

    const NodeSkinning nodes = spreadSkinning(figure, lattice, adult);
    heldShares = nodes.held;
    std::vector<Vec3f> positions;
    Weights weights;
    for (int n = 0; n < count(lattice.nodes); ++n) {
        positions.emplace_back(lattice.nodes[n] / scale);
        weights.push(figure.deformJoints.spreadTwist(positions[n].cast<double>(), nodes.weights[n]));
        nodeJoints.push_back(nodes.weights[n][0].joint);
    }
    std::vector<int> all(positions.size());
    std::iota(all.begin(), all.end(), 0);
    guide = BoundPoints(positions, weights, nodes.centres, all);
    findJointRegions(figure, nodes, tree, *this);
    locateSamples(figure, nodes, tree, *this);

    const std::vector<float> thin = thinness(*this, tree);
    std::vector<float> detail(adult.points.size(), 1.0F);
    for (int p = 0; p < count(detail); ++p)
        if (!boundary.interpolation[p].empty()) detail[p] = weightedSum(boundary.interpolation[p], thin);
    adoptThinParts(figure, adult, lattice, detail);
    leastApart = leastDistances(*this, tree);
    onBoundary = embedPoints(lattice, boundary.sources, skin.freedom, detail);
    onRiders = embedPoints(lattice, skin.riders, skin.freedom, detail);

    isFree.clear();
    for (int i = 0; i < count(boundary.sources); ++i) {
        const LatticePlace place = lattice.places[boundary.sources[i]].clamped();
        isFree.push_back(onBoundary.freedom[i] > 0);
        SurfaceBinding& binding = bindings.emplace_back();
        for (int k = 0; k < kCorners && isFree[i]; ++k) {
            binding.nodes[k] = lattice.cells[place.cell][k];
            binding.weights[k] = onBoundary.freedom[i] * place.weight(k);
        }
    }
    search.emplace(boundary.mesh, isFree);
}

}  // namespace sinew
