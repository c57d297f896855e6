#include "engine/formats/asset_character.hpp"

#include <set>

#include "engine/content/bind_pose.hpp"
#include "engine/core/text.hpp"
#include "engine/formats/welder.hpp"

namespace sinew {
namespace {

/// Equal values become one, so that a set has a seam only where its values part.
CornerSet mergedSet(const CornerSet& source, std::span<const int> corners) {
    CornerSet set{source.name, source.isColour, {}, {}};
    std::vector<int> numbers(source.values.size(), -1);
    for (const int corner : corners) numbers[source.corners[corner]] = 0;
    std::map<std::array<float, 4>, int> known;
    for (int v = 0; v < count(numbers); ++v) {
        if (numbers[v] < 0) continue;
        const Vec4f& value = source.values[v];
        const auto [entry, isNew] = known.try_emplace({value[0], value[1], value[2], value[3]}, count(set.values));
        if (isNew) set.values.push_back(value);
        numbers[v] = entry->second;
    }
    for (const int corner : corners) set.corners.push_back(numbers[source.corners[corner]]);
    return set;
}

/// A morph as a function of its weight, for the points that it moves.
struct MorphTable {
    MorphTable(const Morph& morph, AssetLimits& limits) {
        for (const MorphTarget& target : morph.targets) {
            stops.push_back(target.weight);
            for (const int point : target.points) rows.try_emplace(point, count(rows));
        }
        std::ranges::sort(stops);
        stops.erase(std::unique(stops.begin(), stops.end()), stops.end());
        if (stops.size() == 1) stops.push_back(1);
        limits.addNumbers(3.0 * count(rows) * count(stops));
        deltas.assign(rows.size() * stops.size(), Vec3f::Zero());
        for (const MorphTarget& target : morph.targets) {
            const auto stop = std::ranges::lower_bound(stops, target.weight) - stops.begin();
            for (int i = 0; i < count(target.points) && target.weight != 0; ++i)
                deltas[rows[target.points[i]] * stops.size() + stop] += target.deltas[i];
        }
    }

    [[nodiscard]] std::span<const Vec3f> row(int number) const {
        return {&deltas[number * stops.size()], stops.size()};
    }
    [[nodiscard]] Vec3f at(int number, float weight) const {
        const auto [stop, share] = betweenStops(stops, weight);
        return row(number)[stop] * (1 - share) + row(number)[stop + 1] * share;
    }

    std::vector<float> stops{0};
    std::map<int, int> rows;  ///< by point
    std::vector<Vec3f> deltas;
};

class CharacterBuilder {
public:
    CharacterBuilder(const Asset& asset, const Warn& warn, Tacks tacks)
        : asset_(asset), bind_(asset), warn_(warn), limits_(asset.source), welder_(character, std::move(tacks)) {
        character.source = asset.source;
        character.skeleton = bind_.skeleton;
        character.materials = asset.materials;
        character.unused = asset.unused;
        std::vector<bool> isHidden(asset.nodes.size(), false);
        isKeyed_.resize(asset.nodes.size(), false);
        for (const AssetTake& take : asset.takes)
            for (const int node : take.keyedNodes) isKeyed_[node] = true;
        for (int n = 1; n < count(asset.nodes); ++n) {
            const int parent = asset.nodes[n].parent;
            isHidden[n] = asset.nodes[n].isHidden || isHidden[parent];
            isKeyed_[n] = bind_.joints[n] == bind_.joints[parent] && (isKeyed_[n] || isKeyed_[parent]);
        }
        const bool showsAny =
            std::ranges::any_of(asset.meshes, [&](const AssetMesh& mesh) { return !isHidden[mesh.node]; });
        for (int m = 0; m < count(asset.meshes); ++m) {
            name_ = asset.nodes[asset.meshes[m].node].name;
            if (showsAny && isHidden[asset.meshes[m].node])
                noteUnused(character.unused, fmt::format("the hidden mesh \"{}\"", excerpt(name_)));
            else
                addMesh(asset.meshes[m], bind_.placements[m]);
        }
        if (character.meshes.empty()) throw Error("{}: has no polygons. Export it with its meshes.", asset.source);
    }

    Character character;

private:
    [[noreturn]] void fail(const std::string& what) const {
        throw Error("{}: mesh \"{}\" {}. Mend it and export again.", character.source, name_, what);
    }

    void addMesh(const AssetMesh& source, const Affine& placement) {
        Mesh mesh{name_, {}, {}, {}, !source.clusters.empty(), bind_.world[source.node]};
        addFaces(source, mesh);
        if (mesh.faceMaterials.size() < source.faceMaterials.size())
            noteUnused(character.unused, fmt::format("the lines and loose points of \"{}\"", excerpt(name_)));
        if (mesh.faceMaterials.empty()) return;
        if (placement.linear().determinant() < 0) mesh.polygons.reverse();

        std::vector<LooseVertex> vertices(source.points.size());
        for (int v = 0; v < count(vertices); ++v) {
            vertices[v].position = source.points[v];
            vertices[v].mesh = count(character.meshes);
            if (!mesh.isSkinned && isKeyed_[source.node]) vertices[v].keyedNode = source.node;
        }
        const std::vector<int> shapes = beginShapes(source);
        std::vector<MorphTable> tables;
        for (int m = 0; m < count(shapes); ++m) {
            const MorphTable& table = tables.emplace_back(source.morphs[m], limits_);
            for (const auto& [point, row] : table.rows) {
                vertices[point].position += table.at(row, character.shapes[shapes[m]].parts.back().savedWeight);
                vertices[point].shapeDeltas.emplace_back(shapes[m], table.at(row, 1));
            }
        }
        const std::vector<Mat3f> turns = place(source, placement, vertices, mesh);
        addWeights(source, vertices);

        std::vector<int> firstVertices;  // of the surface's new points
        const int firstNew = count(character.surface.points);
        for (int v = 0; v < count(vertices); ++v) {
            mesh.surfacePoints.push_back(welder_.surfacePoint(vertices[v]));
            if (mesh.surfacePoints.back() == firstNew + count(firstVertices)) firstVertices.push_back(v);
        }
        for (int m = 0; m < count(shapes); ++m) {
            Shape& shape = character.shapes[shapes[m]];
            ShapePart& part = shape.parts.back();
            part.size = count(shape.points) - part.first;
            if (tables[m].stops.size() == 2) continue;
            part.stops = tables[m].stops;
            for (const int point : std::span(shape.points).subspan(part.first)) {
                const int v = firstVertices[point - firstNew];
                for (const Vec3f& delta : tables[m].row(tables[m].rows[v]))
                    part.stopDeltas.emplace_back(turns[v] * delta);
            }
        }
        character.meshes.push_back(source.hasOwnPoints ? std::move(mesh) : mesh.welded());
    }

    void addFaces(const AssetMesh& source, Mesh& mesh) const {
        Polygons& polygons = mesh.polygons;
        std::vector<int> corners;
        for (int face = 0, first = 0; face < count(source.faceMaterials); first += source.polygons.faceSizes[face++]) {
            const int size = source.polygons.faceSizes[face];
            if (size > kMostFaceCorners) fail(fmt::format("has a face with over {} corners", kMostFaceCorners));
            if (size < 3) continue;
            polygons.faceSizes.push_back(size);
            mesh.faceMaterials.push_back(source.faceMaterials[face]);
            for (int corner = first; corner < first + size; ++corner) corners.push_back(corner);
        }
        for (const int corner : corners) polygons.cornerPoints.push_back(source.polygons.cornerPoints[corner]);
        for (const CornerSet& stored : source.polygons.sets) {
            if (!std::ranges::all_of(stored.values, [](const Vec4f& value) { return value.allFinite(); }))
                fail("has a UV or a colour that is not a number");
            polygons.addSet(mergedSet(stored, corners));
        }
    }

    /// Gives each of the mesh's shapes a part for it, and returns their numbers. Meshes share a shape by its name.
    std::vector<int> beginShapes(const AssetMesh& source) {
        std::vector<int> shapes;
        for (const std::string& name : shapeNamesOf(source)) {
            const auto [entry, isNew] = shapesByName_.try_emplace(name, count(character.shapes));
            if (isNew) character.shapes.push_back({name, {}, {}});
            Shape& shape = character.shapes[entry->second];
            const double saved = asset_.savedWeights[source.morphs[shapes.size()].channel];
            if (!(std::abs(saved) < 1e6)) fail("has a shape whose weight is not a number");
            shape.parts.push_back({count(character.meshes), count(shape.points), 0, static_cast<float>(saved), {}, {}});
            shapes.push_back(entry->second);
        }
        return shapes;
    }

    /// Takes the vertices to world space, and returns what that does to a move of each. A mesh that was bound in
    /// another pose than the character's is skinned into it.
    std::vector<Mat3f> place(const AssetMesh& source, const Affine& placement, std::vector<LooseVertex>& vertices,
                             Mesh& mesh) const {
        std::vector<Affine> byJoint;
        for (const Cluster& cluster : source.clusters)
            byJoint.push_back(bind_.world[cluster.node] * cluster.fromMesh * source.geometric);
        const double reach = reachOf(source);
        const bool isPosed = !std::ranges::all_of(byJoint, [&](const Affine& own) {
            return placeAlike(placement * source.geometric.inverse(), own * source.geometric.inverse(), reach);
        });
        if (isPosed) mesh.rebinding.assign(bind_.skeleton.size(), placement);
        for (int c = 0; isPosed && c < count(byJoint); ++c)
            mesh.rebinding[bind_.joints[source.clusters[c].node]] = byJoint[c];
        std::vector<Mat3f> turns;
        for (int v = 0; v < count(vertices); ++v) {
            Affine own = placement;
            double total = 0;
            for (const auto& [cluster, weight] : isPosed ? source.weights[v] : std::span<const Influence>())
                own.affine() += (byJoint[cluster].affine() - own.affine()) * (weight / (total += weight));
            turns.emplace_back(own.linear().cast<float>());
            LooseVertex& vertex = vertices[v];
            vertex.position = (own * vertex.position.cast<double>()).cast<float>();
            if (!(vertex.position.array().abs() < 1e15F).all()) fail("has a point that is not a number");
            for (auto& [shape, delta] : vertex.shapeDeltas)
                if (!(delta = turns[v] * delta).allFinite()) fail("has a shape with a point that is not a number");
            std::ranges::sort(vertex.shapeDeltas, {}, &std::pair<int, Vec3f>::first);
        }
        return turns;
    }

    /// A mesh with no weights follows its parent joint, or else the nearest; a stray point follows the nearest.
    void addWeights(const AssetMesh& source, std::vector<LooseVertex>& vertices) const {
        const Skeleton& skeleton = character.skeleton;
        if (skeleton.empty()) return;
        const auto nearestJoint = [&](const Vec3f& point) {
            const auto distance = [&](const Joint& joint) { return (joint.position() - point.cast<double>()).norm(); };
            return static_cast<int>(std::ranges::min_element(skeleton, {}, distance) - skeleton.begin());
        };
        const bool isRigid = source.weights.items().empty();
        Box3f bounds;
        for (const LooseVertex& vertex : vertices) bounds.extend(vertex.position);
        const int parent = bind_.joints[source.node];
        const int carrier = parent >= 0 ? parent : nearestJoint(bounds.center());
        bool hasStrays = isRigid && parent < 0;
        for (int v = 0; v < count(vertices); ++v) {
            std::vector<Influence>& influences = vertices[v].influences;
            double total = 0;
            for (const auto& [cluster, weight] : isRigid ? std::span<const Influence>() : source.weights[v]) {
                influences.push_back({bind_.joints[source.clusters[cluster].node], weight});
                total += weight;
            }
            std::ranges::sort(influences, {}, &Influence::joint);
            for (Influence& influence : influences) influence.weight = static_cast<float>(influence.weight / total);
            if (!influences.empty()) continue;
            influences = {{isRigid ? carrier : nearestJoint(vertices[v].position), 1}};
            hasStrays = hasStrays || !isRigid;
        }
        if (hasStrays && !isKeyed_[source.node])
            warn_(fmt::format("{}: mesh \"{}\" has points with no weights; they follow the nearest joint.",
                              character.source, name_));
    }

    const Asset& asset_;
    BindPose bind_;
    const Warn& warn_;
    AssetLimits limits_;
    Welder welder_;
    std::vector<bool> isKeyed_;  ///< by node: a take moves it against the joint that carries it
    std::map<std::string, int> shapesByName_;
    std::string name_;  ///< of the present mesh
};

}  // namespace

Character characterOf(const Asset& asset, const Warn& warn) {
    Character character = std::move(CharacterBuilder(asset, warn, {}).character);
    Tacks tacks = findTacks(character);
    if (tacks.empty()) return character;
    const Warn alreadySaid = [](const std::string&) {};
    return std::move(CharacterBuilder(asset, alreadySaid, std::move(tacks)).character);
}

std::vector<std::string> shapeNamesOf(const AssetMesh& mesh) {
    std::vector<std::string> names;
    std::set<std::string> taken;
    for (const Morph& morph : mesh.morphs) {
        std::string name = morph.name;
        for (std::size_t n = names.size(); !taken.insert(name).second; ++n) name = fmt::format("{}_{}", morph.name, n);
        names.push_back(name);
    }
    return names;
}

}  // namespace sinew
