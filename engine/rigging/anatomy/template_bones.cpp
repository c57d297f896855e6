#include "engine/rigging/anatomy/template_bones.hpp"

#include "engine/rigging/anatomy/muscle_layout.hpp"

namespace sinew {
namespace {

void keepUnderSkin(const TriangleTree& skin, float margin, TriangleMesh& mesh, bool isOfHead = false) {
    // Neighbouring points lie close in the list, so one deep point clears those that follow it.
    Vec3f cleared = Vec3f::Zero();
    float clearance = 0;
    const Vec3f centre = boundsOf(mesh.points).center();
    for (Vec3f& point : mesh.points) {
        if ((point - cleared).norm() < clearance) continue;
        const SurfaceHit hit = skin.nearest(point);
        cleared = point;
        clearance = -hit.distance - margin;
        if (clearance >= 0) continue;
        // The lining of the mouth is skin too, but there is more of the face beyond it.
        const Vec3f outward = (point - centre).normalized();
        const std::optional<SurfaceHit> beyond = skin.cast(point + 2 * margin * outward, outward);
        if (!(isOfHead && beyond && beyond->distance < 40 * margin)) point = hit.position - margin * hit.normal;
    }
}

std::vector<TubeSection> fitCore(const TemplateFit& fit, const TemplateBone& source) {
    Fibre fibre;
    for (const Eigen::Vector4d& row : source.core) {
        const Vec3 centre = fit.mirrored(row.head<3>());
        const Vec3 placed = fit.place(centre, source.segment);
        const double radius = (fit.place(centre + row.w() * Vec3::UnitZ(), source.segment) - placed).norm();
        fibre.push_back({placed, fit.turn(centre, source.segment) * Vec3::UnitZ(), Vec2::Constant(radius), 0, {}});
    }
    return sectionsOf(fibre);
}

/// Thin sheets may have been fitted within a rib; the rib gives way.
void sinkUnderSheets(const TriangleTree& skin, const TriangleTree& sheets, float size, TriangleMesh& mesh) {
    const std::vector<Vec3f> normals = pointNormals(mesh.points, mesh.triangles);
    for (int p = 0; p < count(normals); ++p) {
        const Vec3f inward = -skin.nearest(mesh.points[p]).normal;
        const std::optional<SurfaceHit> hit = sheets.cast(mesh.points[p] - 0.004F * size * inward, inward);
        if (hit && hit->distance < 0.014F * size && hit->normal.dot(inward) < 0)
            mesh.points[p] = hit->position + (0.004F + 0.0015F * normals[p].dot(inward)) * size * inward;
    }
}

Bone fitBone(const Figure& figure, const TemplateFit& fit, const TemplateBone& source, const TriangleMesh& mesh) {
    Bone bone{source.name + (source.paired ? sideSuffix(fit.side()) : ""), mesh, {}, {}, fitCore(fit, source), {}};
    for (Vec3f& point : bone.mesh.points)
        point = fit.place(fit.mirrored(point.cast<double>()), source.segment).cast<float>();
    if (fit.side() == kRight)
        for (Triangle& triangle : bone.mesh.triangles) std::swap(triangle[1], triangle[2]);
    keepUnderSkin(figure.skin, static_cast<float>(0.002 * fit.scale()), bone.mesh, source.segment == Segment::Head);
    bone.influences = fit.influences(boundsOf(bone.mesh.points).center().cast<double>(), source.segment);
    bindToLimb(figure, bone);
    return bone;
}

/// A rod from each joint of the hand to each of its children, and on from a last joint towards the finger's tip.
void addHand(const Figure& figure, const TemplateFit& fit, std::vector<Bone>& bones) {
    const Skeleton& skeleton = figure.character.skeleton;
    const int wrist = figure.humanoid.arms[fit.side()].end;
    const auto size = static_cast<float>(fit.scale());
    for (int j = wrist; j < count(skeleton); ++j) {
        if (!isWithin(skeleton, j, wrist)) continue;
        const Vec3f start = skeleton[j].position().cast<float>();
        const Vec3f onward = (start - skeleton[skeleton[j].parent].position().cast<float>()).normalized();
        std::vector<Vec3f> ends;
        for (const Joint& child : skeleton)
            if (child.parent == j) ends.emplace_back(child.position().cast<float>());
        const std::optional<SurfaceHit> tip = figure.skin.cast(start, onward);
        if (ends.empty() && tip && tip->normal.dot(onward) > 0)
            ends.emplace_back(start + 0.8F * tip->distance * onward);
        std::vector<SolidPart> parts;
        for (const Vec3f& end : ends) {
            const float gap = std::min(0.004F * size / ((end - start).norm() + 1e-9F), 0.3F);
            const Vec3f middle = (start + end) / 2;
            parts.push_back({SolidPart::Shape::Rod,
                             {middle, mix(start, end, j == wrist ? 0.2F : gap), middle},
                             Vec3f(0.003F, j == wrist ? 0.008F : 0.0048F, 0) * size});
            parts.push_back({SolidPart::Shape::Rod,
                             {middle, mix(end, start, gap), middle},
                             Vec3f(0.003F, j == wrist ? 0.0058F : 0.004F, 0) * size});
        }
        if (parts.empty() || (ends[0] - start).norm() > 0.3F * size) continue;
        const std::string name =
            j == wrist ? std::string("hand_bones") + sideSuffix(fit.side()) : "bone_" + skeleton[j].name;
        bones.push_back({name, meshSolid(parts, 0.003F * size, 0.002F * size), {{j, 1}}, {}, {}, {}});
        keepUnderSkin(figure.skin, 0.001F * size, bones.back().mesh);
    }
}

const std::vector<TriangleMesh>& templateMeshes() {
    static const std::vector<TriangleMesh> kMeshes = [] {
        const std::vector<TemplateBone>& sources = anatomyTemplate().bones;
        std::vector<TriangleMesh> meshes(sources.size());
#pragma omp parallel for schedule(dynamic)
        for (int b = 0; b < count(sources); ++b)
            meshes[b] = meshSolid(sources[b].parts, sources[b].cellSize, sources[b].blend);
        return meshes;
    }();
    return kMeshes;
}

}  // namespace

std::vector<Bone> fitTemplateBones(const Figure& figure, const TemplateFit& fit, const Anatomy& anatomy) {
    TriangleMesh flat;
    for (int m = 0; m < count(anatomy.muscles); ++m)
        if (anatomy.muscles[m].isSheet()) append(anatomy.surfaces[m].rest, flat);
    const std::optional<TriangleTree> sheets =
        flat.triangles.empty() ? std::nullopt : std::optional(TriangleTree(flat));
    const std::vector<TemplateBone>& sources = anatomyTemplate().bones;
    const std::vector<TriangleMesh>& meshes = templateMeshes();
    std::vector<Bone> bones(sources.size());
#pragma omp parallel for schedule(dynamic)
    for (int b = 0; b < count(sources); ++b) {
        const bool wanted =
            (fit.has(Segment::Pelvis) || isOnArm(sources[b].segment)) && (sources[b].paired || fit.side() == kLeft);
        if (!wanted) continue;
        bones[b] = fitBone(figure, fit, sources[b], meshes[b]);
        const bool isRib =
            sources[b].paired && sources[b].segment <= Segment::Chest && sources[b].segment > Segment::Pelvis;
        if (isRib && sheets) sinkUnderSheets(figure.skin, *sheets, static_cast<float>(fit.scale()), bones[b].mesh);
    }
    std::erase_if(bones, [](const Bone& bone) { return bone.name.empty(); });
    addHand(figure, fit, bones);
    return bones;
}

}  // namespace sinew
