#include "engine/rigging/anatomy/modelled_muscles.hpp"

#include <map>

#include "engine/rigging/anatomy/armature.hpp"
#include "engine/rigging/anatomy/mesh_slicing.hpp"

namespace sinew {
namespace {

/// A sheet's fibres need not run its longest way. They end where it touches the bone that is farthest through the
/// skeleton from the one that it mostly lies on, and start where it touches others, far from there.
std::optional<std::vector<float>> fractionsByAttachment(const Armature& armature, const TriangleMesh& mesh,
                                                        float size) {
    const float reach = 0.004F * size;
    std::map<int, std::vector<int>> touching;  // points, by deform joint
    for (int p = 0; p < count(mesh.points); ++p)
        if (const Armature::Touch touch = armature.nearest(mesh.points[p]); touch.distance < reach)
            touching[armature.deformJointOf(touch.part)].push_back(p);
    std::erase_if(touching, [](const auto& entry) { return entry.second.size() < 3; });
    if (touching.size() < 2) return std::nullopt;
    const int bed =
        std::ranges::max_element(touching, {}, [](const auto& entry) { return entry.second.size(); })->first;
    const auto insertion = std::ranges::max_element(touching, {}, [&](const auto& entry) {
        return std::pair(armature.route(bed, entry.first).size(), entry.second.size());
    });
    const std::vector<float> distances =
        edgeDistances(mesh.points, pointNeighbours(count(mesh.points), mesh.triangles), insertion->second);
    const float longest = std::ranges::max(distances);
    std::vector<int> origin;
    for (const auto& [deformJoint, points] : touching)
        std::ranges::copy_if(points, std::back_inserter(origin), [&](int p) { return distances[p] > 0.75F * longest; });
    if (origin.empty() || longest < 0.3F * boundsOf(mesh.points).diagonal().norm()) return std::nullopt;
    return fractionsBetween(mesh, origin, insertion->second);
}

/// The quadratic B-spline weights of the nodes around `fraction`, which give a smooth deformation.
std::vector<Influence> splineWeights(float fraction, int nodeCount) {
    const float at = fraction * static_cast<float>(nodeCount - 1);
    const int middle = static_cast<int>(std::lround(at));
    const float t = at - static_cast<float>(middle);
    return tidyInfluences({{std::max(middle - 1, 0), (0.5F - t) * (0.5F - t) / 2},
                           {middle, 0.75F - t * t},
                           {std::min(middle + 1, nodeCount - 1), (0.5F + t) * (0.5F + t) / 2}});
}

MuscleSurface bindSurface(ModelledPart part, const MuscleLayout& layout, std::span<const float> along,
                          std::span<const float> across) {
    MuscleSurface surface;
    const int rows = count(layout.fibres[0]);
    const std::vector<BeamNode> nodes = framesOf(layout.fibres[0]);
    const auto width = static_cast<float>((layout.fibres.back()[rows / 2].position - nodes[rows / 2].position).norm());
    for (int p = 0; p < count(along); ++p) {
        std::vector<Influence> weights;
        Vec2f coordinates(width * across[p], 0);
        for (const auto& [fibre, share] : splineWeights(across[p], count(layout.fibres))) {
            for (const auto& [row, weight] : splineWeights(along[p], rows)) {
                weights.push_back({fibre * rows + row, share * weight});
                const Vec3 offset =
                    nodes[row].frame.conjugate() * (part.mesh.points[p].cast<double>() - nodes[row].position);
                const double around = layout.fibres.size() == 1 ? offset.y() + 0.6 * offset.z() : 0;
                coordinates += share * weight * Vec2(around, layout.fibres[fibre][row].belly).cast<float>();
            }
        }
        surface.weights.push(weights);
        surface.fibreCoordinates.push_back(coordinates);
    }
    surface.polygons = std::move(part.polygons);
    surface.rest = std::move(part.mesh);
    return surface;
}

}  // namespace

void addModelledMuscles(const Figure& figure, std::vector<ModelledPart> parts, Anatomy& anatomy) {
    const Armature armature(figure, anatomy.bones);
    std::vector<MuscleLayout> layouts(parts.size());
    std::vector<MuscleSurface> surfaces(parts.size());
#pragma omp parallel for schedule(dynamic)
    for (int m = 0; m < count(parts); ++m) {
        const TriangleMesh& mesh = parts[m].mesh;
        std::vector<float> along = fractionsAlong(mesh);
        SlicedSheet sliced{{sliceTube(mesh, along, kBeamNodes)}, std::vector(along.size(), 0.0F)};
        if (isFlat(mesh, sliced.fibres[0])) {
            along = fractionsByAttachment(armature, mesh, static_cast<float>(figure.size)).value_or(along);
            sliced = sliceSheet(mesh, along);
        }
        for (Fibre& fibre : sliced.fibres) armature.attach(fibre);
        layouts[m] = {parts[m].name, sliced.fibres};
        surfaces[m] = bindSurface(std::move(parts[m]), layouts[m], along, sliced.across);
    }
    for (int m = 0; m < count(parts); ++m) anatomy.add(figure, std::move(layouts[m]), std::move(surfaces[m]));
}

}  // namespace sinew
