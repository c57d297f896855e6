#include "engine/rigging/subdivision.hpp"

#include <opensubdiv/far/stencilTableFactory.h>
#include <opensubdiv/far/topologyDescriptor.h>

#include <map>
#include <memory>

#include "engine/core/error.hpp"

namespace sinew {
namespace {

namespace far = OpenSubdiv::Far;
// Not far::StencilTableFactory, which casts its tables to a type that they are not.
using StencilFactory = far::StencilTableFactoryReal<float>;

Weights stencilsOf(const far::TopologyRefiner& refiner, StencilFactory::Mode mode, std::span<const int> sources,
                   int channel = 0) {
    StencilFactory::Options options;
    options.interpolationMode = mode;
    options.generateIntermediateLevels = false;
    options.fvarChannel = channel;
    options.generateOffsets = true;
    const std::unique_ptr<const far::StencilTableReal<float>> table(StencilFactory::Create(refiner, options));
    Weights stencils;
    std::vector<Influence> row;
    for (int i = 0; i < table->GetNumStencils(); ++i) {
        const far::Stencil stencil = table->GetStencil(i);
        row.clear();
        for (int k = 0; k < stencil.GetSize(); ++k) {
            const int index = stencil.GetVertexIndices()[k];
            row.push_back({sources.empty() ? index : sources[index], stencil.GetWeights()[k]});
        }
        stencils.push(row);
    }
    return stencils;
}

/// Adds the mesh's new points to `stencils`. It is smoothed as welded, so that it does not part along its seams.
Mesh subdivideMesh(const Mesh& mesh, const std::string& source, Weights& stencils) {
    const Polygons& polygons = mesh.polygons;
    if (polygons.faceSizes.empty()) return {mesh.name, {}, {}, {}};
    std::map<int, int> numbers;
    std::vector<int> welded;
    std::vector<int> corners;
    for (const int point : polygons.cornerPoints) {
        const auto [entry, isNew] = numbers.try_emplace(mesh.surfacePoints[point], count(welded));
        if (isNew) welded.push_back(entry->first);
        corners.push_back(entry->second);
    }
    const std::vector<CornerSet> sets = polygons.allSets();
    std::vector<far::TopologyDescriptor::FVarChannel> channels(sets.size());
    for (int s = 0; s < count(sets); ++s) {
        channels[s].numValues = count(sets[s].values);
        channels[s].valueIndices = sets[s].corners.data();
    }
    far::TopologyDescriptor topology;
    topology.numVertices = count(welded);
    topology.numFaces = count(polygons.faceSizes);
    topology.numVertsPerFace = polygons.faceSizes.data();
    topology.vertIndicesPerFace = corners.data();
    topology.numFVarChannels = count(channels);
    topology.fvarChannels = channels.data();
    OpenSubdiv::Sdc::Options rules;
    rules.SetVtxBoundaryInterpolation(OpenSubdiv::Sdc::Options::VTX_BOUNDARY_EDGE_AND_CORNER);
    rules.SetFVarLinearInterpolation(OpenSubdiv::Sdc::Options::FVAR_LINEAR_BOUNDARIES);
    using Factory = far::TopologyRefinerFactory<far::TopologyDescriptor>;
    const std::unique_ptr<far::TopologyRefiner> refiner(
        Factory::Create(topology, Factory::Options(OpenSubdiv::Sdc::SCHEME_CATMARK, rules)));
    if (!refiner)
        throw Error("{}: mesh \"{}\" cannot be subdivided. Mend it, or set surface.subdivision=0.", source, mesh.name);
    far::TopologyRefiner::UniformOptions once(1);
    once.fullTopologyInLastLevel = true;
    refiner->RefineUniform(once);

    Mesh fine{mesh.name, {}, {}, {}};
    const Weights own = stencilsOf(*refiner, StencilFactory::INTERPOLATE_VERTEX, welded);
    for (int p = 0; p < own.size(); ++p) {
        fine.surfacePoints.push_back(stencils.size());
        stencils.push(own[p]);
    }
    const far::TopologyLevel& level = refiner->GetLevel(1);
    for (int face = 0; face < level.GetNumFaces(); ++face) {
        fine.polygons.faceSizes.push_back(4);
        fine.faceMaterials.push_back(mesh.faceMaterials[level.GetFaceParentFace(face)]);
        for (const int point : level.GetFaceVertices(face)) fine.polygons.cornerPoints.push_back(point);
    }
    for (int s = 0; s < count(sets); ++s) {
        const Weights shares = stencilsOf(*refiner, StencilFactory::INTERPOLATE_FACE_VARYING, {}, s);
        CornerSet set{sets[s].name, sets[s].isColour, std::vector<Vec4f>(shares.size(), Vec4f::Zero()), {}};
        for (int i = 0; i < shares.size(); ++i)
            for (const auto& [value, weight] : shares[i]) set.values[i] += weight * sets[s].values[value];
        for (int face = 0; face < level.GetNumFaces(); ++face)
            for (const int value : level.GetFaceFVarValues(face, s)) set.corners.push_back(value);
        fine.polygons.addSet(std::move(set));
    }
    return fine;
}

}  // namespace

Subdivided subdivide(const Character& coarse) {
    constexpr int kMostTriangles = 2'000'000;
    if (count(coarse.surface.triangles) > kMostTriangles)
        throw Error("{}: would have over {} triangles once smoothed. Lower surface.subdivision.", coarse.source,
                    4 * kMostTriangles);
    Subdivided fine;
    fine.character.source = coarse.source;
    fine.character.materials = coarse.materials;
    for (const Mesh& mesh : coarse.meshes)
        fine.character.meshes.push_back(subdivideMesh(mesh, coarse.source, fine.stencils));
    fine.character.surface.points = applyStencils(fine.stencils, coarse.surface.points);
    fine.character.triangulate();
    return fine;
}

std::vector<Vec3f> applyStencils(const Weights& stencils, std::span<const Vec3f> points) {
    std::vector<Vec3f> result(stencils.size(), Vec3f::Zero());
#pragma omp parallel for
    for (int p = 0; p < stencils.size(); ++p)
        for (const auto& [source, weight] : stencils[p]) result[p] += weight * points[source];
    return result;
}

}  // namespace sinew
