#include "engine/output/bake/layers.hpp"

#include <numeric>
#include <utility>

#include "engine/core/bytes.hpp"
#include "engine/core/text.hpp"
#include "engine/output/bake/anatomy_stretch.hpp"
#include "engine/output/bake/muscle_meshes.hpp"
#include "engine/rigging/garments/wardrobe.hpp"

namespace sinew {
namespace {

template <class T>
std::vector<T> gathered(const std::vector<T>& values, std::span<const int> indices) {
    std::vector<T> result;
    result.reserve(indices.size());
    for (const int i : indices) result.push_back(values[i]);
    return result;
}

Polygons polygonsOf(const Bone& bone) {
    if (!bone.polygons.faceSizes.empty()) return bone.polygons;
    const TriangleMesh& mesh = bone.mesh;
    Polygons polygons{std::vector(mesh.triangles.size(), 3), {}, {}, {}};
    for (const Triangle& triangle : mesh.triangles)
        polygons.cornerPoints.insert(polygons.cornerPoints.end(), triangle.begin(), triangle.end());
    return polygons;
}

std::vector<FaceSet> faceSetsOf(const Character& character, const Mesh& mesh) {
    std::vector<FaceSet> sets;
    std::set<std::string> taken;
    for (const Material& material : character.materials)
        sets.push_back(
            {uniqueName(exportName(material.name.empty() ? "material" : material.name), taken), material.colour, {}});
    for (int face = 0; face < count(mesh.faceMaterials); ++face) sets[mesh.faceMaterials[face]].faces.push_back(face);
    std::erase_if(sets, [](const FaceSet& set) { return set.faces.empty(); });
    return sets;
}

std::vector<FaceSet> oneFaceSet(const char* name, const Vec3f& colour, const Polygons& polygons) {
    std::vector<int> faces(polygons.faceSizes.size());
    std::iota(faces.begin(), faces.end(), 0);
    return {{name, colour, faces}};
}

}  // namespace

CacheSampler::CacheSampler(const Model& model, Layers layers, FrameRange frames, int samplesPerFrame,
                           const FileSpace& space)
    : model_(model), layers_(layers), layout_{{},   frames.first, frames.size(), model.scene.fps, samplesPerFrame,
                                              space} {
    const Character& character = model_.surface->character;
    const Anatomy& anatomy = model_.body->anatomy;
    if (layers.skin)
        for (const Mesh& mesh : character.meshes)
            addMesh(mesh.name, mesh.polygons, gathered(character.surface.points, mesh.surfacePoints),
                    faceSetsOf(character, mesh));
    for (int m = 0; layers.muscles && m < count(anatomy.muscles); ++m) {
        const Polygons& polygons = anatomy.surfaces[m].polygons;
        addMesh(anatomy.muscles[m].name, polygons, anatomy.surfaces[m].rest.points,
                oneFaceSet("sinew_muscle", {0.4F, 0.05F, 0.04F}, polygons));
        anatomyMeshes_.push_back(&anatomy.surfaces[m].rest);
    }
    for (int b = 0; layers.bones && b < count(anatomy.bones); ++b) {
        const Polygons polygons = polygonsOf(anatomy.bones[b]);
        addMesh(anatomy.bones[b].name, polygons, anatomy.bones[b].mesh.points,
                oneFaceSet("sinew_bone", {0.75F, 0.7F, 0.58F}, polygons));
        anatomyMeshes_.push_back(&anatomy.bones[b].mesh);
    }
    meshLayout_ = layout_;
    if (layers.skin) addCurves(model.body->wardrobe->groom);
}

void CacheSampler::addCurves(const Groom& groom) {
    for (int strand = 0, point = 0; const Groom::Part& part : groom.parts) {
        const std::span sizes =
            std::span(groom.sizes).subspan(std::exchange(strand, strand + part.strands), part.strands);
        const int first = std::exchange(point, point + std::reduce(sizes.begin(), sizes.end()));
        addMesh(part.name, {}, {groom.points.begin() + first, groom.points.begin() + point}, {});
        layout_.meshes.back().curveSizes.assign(sizes.begin(), sizes.end());
        for (int p = first; p < point; ++p)
            layout_.meshes.back().widths.push_back(static_cast<float>(groom.widths[p] / layout_.space.metresPerUnit));
    }
}

void CacheSampler::addMesh(const std::string& name, Polygons polygons, std::vector<Vec3f> restPoints,
                           std::vector<FaceSet> faceSets) {
    for (Vec3f& point : restPoints) point = layout_.space.toFile(point.cast<double>()).cast<float>();
    layout_.meshes.push_back(
        {uniqueName(exportName(name), names_), std::move(polygons), std::move(restPoints), std::move(faceSets)});
}

std::vector<std::vector<Vec3f>> CacheSampler::musclesOf(const Frame& frame, double time) {
    constexpr int kKeptFrames = 8;  // three whole frames, and the solver's steps between them
    for (const KeptMuscles& kept : recent_)
        if (kept.skin == frame.shown() && std::ranges::equal(bytesOf(kept.sections), bytesOf(frame.sections)))
            return kept.meshes;
    if (count(recent_) == kKeptFrames) recent_.pop_front();
    recent_.push_back({frame.shown(), frame.sections, muscleMeshes(model_, frame, time)});
    return recent_.back().meshes;
}

std::vector<std::vector<Vec3f>> CacheSampler::pointsOf(const Frame& frame, double time) {
    const Anatomy& anatomy = model_.body->anatomy;
    std::vector<std::vector<Vec3f>> meshes;
    if (layers_.skin)
        for (const Mesh& mesh : model_.surface->character.meshes)
            meshes.push_back(gathered(frame.shown(), mesh.surfacePoints));
    if (layers_.muscles) std::ranges::move(musclesOf(frame, time), std::back_inserter(meshes));
    if (layers_.bones) {
        const AnatomyStretch stretch(model_, frame, time);
        for (int b = 0; b < count(anatomy.bones); ++b) {
            const Affine placement = stretch.bonePlacement(b);
            for (Vec3f& point : meshes.emplace_back(anatomy.bones[b].mesh.points))
                point = (placement * point.cast<double>()).cast<float>();
        }
    }
    for (auto first = frame.strands.begin(); meshes.size() < layout_.meshes.size(); first += count(meshes.back()))
        meshes.emplace_back(first, first + count(layout_.meshes[meshes.size()].restPoints));
    return meshes;
}

std::vector<MeshSample> CacheSampler::sample(const Frame& before, const Frame& frame, const Frame& after, double time,
                                             double interval) {
    const Character& character = model_.surface->character;
    const FileSpace& space = layout_.space;
    const std::vector<Strain> strains =
        layers_.skin ? model_.surface->tension.pointStrains(frame.shown()) : std::vector<Strain>();
    const std::array points{pointsOf(before, &before == &frame ? time : time - interval), pointsOf(frame, time),
                            pointsOf(after, &after == &frame ? time : time + interval)};
    const double rate = 1 / (&before == &frame || &after == &frame ? interval : 2 * interval);
    const std::vector<Vec3f> skinNormals = pointNormals(frame.shown(), character.surface.triangles);
    const std::vector<Vec3f> axes =
        layers_.skin ? model_.surface->tension.pointAxes(frame.shown(), strains) : std::vector<Vec3f>();
    const Mat3f toFileAxes = space.toYUp.transpose().cast<float>();
    const int skinMeshes = count(meshLayout_.meshes) - count(anatomyMeshes_);
    std::vector<MeshSample> samples(layout_.meshes.size());
#pragma omp parallel for schedule(dynamic)
    for (int m = 0; m < count(samples); ++m) {
        MeshSample& sample = samples[m];
        if (m < skinMeshes) {
            sample.normals = gathered(skinNormals, character.meshes[m].surfacePoints);
            for (const int p : character.meshes[m].surfacePoints) {
                sample.tension.push_back(principalStretch(strains[p]));
                sample.stretchAxes.emplace_back(toFileAxes * axes[p]);
            }
        } else if (m >= count(meshLayout_.meshes)) {
            sample.normals.assign(points[1][m].size(), Vec3f::UnitY());
        } else {
            sample.normals = pointNormals(points[1][m], anatomyMeshes_[m - skinMeshes]->triangles);
        }
        for (int p = 0; p < count(sample.normals); ++p) {
            const Vec3 travel = (points[2][m][p] - points[0][m][p]).cast<double>() + (after.origin - before.origin);
            sample.points.emplace_back(space.toFile(points[1][m][p].cast<double>() + frame.origin).cast<float>());
            sample.velocities.emplace_back(space.toFile(travel * rate).cast<float>());
            sample.normals[p] = toFileAxes * sample.normals[p];
        }
    }
    return samples;
}

std::vector<MeshSample> mixSamples(std::vector<MeshSample> from, std::span<const MeshSample> to, float share) {
    for (int m = 0; m < count(from); ++m) {
        MeshSample& own = from[m];
        for (int p = 0; p < count(own.points); ++p) {
            own.points[p] = mix(own.points[p], to[m].points[p], share);
            own.normals[p] = mix(own.normals[p], to[m].normals[p], share).normalized();
            own.velocities[p] = mix(own.velocities[p], to[m].velocities[p], share);
        }
        if (share <= 0.5F) continue;
        own.tension = to[m].tension;
        own.stretchAxes = to[m].stretchAxes;
    }
    return from;
}

}  // namespace sinew
