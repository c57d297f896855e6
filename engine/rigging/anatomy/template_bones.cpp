#include "engine/rigging/anatomy/template_bones.hpp"

#include <mutex>
#include <numeric>

#include "engine/rigging/anatomy/hand_muscles.hpp"
#include "engine/rigging/anatomy/muscle_layout.hpp"
#include "solvers/geometry/surface_blur.hpp"

namespace sinew {
namespace {

void pressUnderSkin(const TriangleTree& skin, float margin, TriangleMesh& mesh, bool isOfHead) {
    constexpr float kDeepestMouth = 40;  // in margins
    constexpr float kFarthestPush = 30;  // likewise
    // Neighbouring points lie close in the list, so one deep point clears those that follow it.
    Vec3f cleared = Vec3f::Zero();
    float clearance = 0;
    const Vec3f centre = boundsOf(mesh.points).center();
    for (Vec3f& point : mesh.points) {
        if ((point - cleared).norm() < clearance) continue;
        const std::optional<SurfaceHit> hit = skin.nearestOuter(point);
        cleared = point;
        clearance = hit ? -hit->distance - margin : 0;
        if (!hit || clearance >= 0) continue;
        // The lining of the mouth is skin too, but there is more of the face beyond it.
        const Vec3f outward = (point - centre).normalized();
        const std::optional<SurfaceHit> beyond = skin.cast(point + 2 * margin * outward, outward);
        // A point that far from the skin lies where the body has none, and would be dragged to another part of it.
        if (hit->distance > kFarthestPush * margin) continue;
        if (!(isOfHead && beyond && beyond->distance < kDeepestMouth * margin))
            point = hit->position - margin * hit->normal;
    }
}

/// The bone bends away from the skin as a whole. Merely pressed flat, it would take the print of the skin's triangles.
void keepUnderSkin(const TriangleTree& skin, float margin, TriangleMesh& mesh, bool isOfHead = false) {
    constexpr int kRounds = 3;
    constexpr float kBendWidth = 3;  // in margins
    const std::vector<Vec3f> unpressed = mesh.points;
    pressUnderSkin(skin, margin, mesh, isOfHead);
    if (mesh.points == unpressed) return;
    const SurfaceBlur blur({unpressed, mesh.triangles}, kBendWidth * margin);
    std::vector<Vec3f> moves(unpressed.size());
    for (int round = 0; round < kRounds; ++round) {
        std::ranges::transform(mesh.points, unpressed, moves.begin(), std::minus());
        std::ranges::transform(unpressed, blur.blurred(moves), mesh.points.begin(), std::plus());
        pressUnderSkin(skin, margin / 2, mesh, isOfHead);
    }
}

std::vector<TubeSection> fitCore(const TemplateFit& fit, const TemplateBone& source) {
    Fibre fibre;
    for (const Eigen::Vector4d& row : source.core) {
        const Vec3 centre = fit.mirrored(row.head<3>());
        const Vec3 placed = fit.placeOnBone(centre, source.segment);
        const double radius = (fit.placeOnBone(centre + row.w() * Vec3::UnitZ(), source.segment) - placed).norm();
        fibre.push_back({placed, fit.turn(centre, source.segment) * Vec3::UnitZ(), Vec2::Constant(radius), 0, {}});
    }
    return sectionsOf(fibre);
}

/// Two rods from a thin shaft to the bone's ends, short of the joints.
void addHandBone(const Vec3f& start, const Vec3f& end, bool isMetacarpal, float size, std::vector<SolidPart>& parts) {
    constexpr float kJointGap = 0.003F;                      // [m]
    constexpr float kMostGap = 0.3F;                         // of the bone's length
    constexpr float kShaft = 0.0048F;                        // [m], a radius
    constexpr std::array kMetacarpalEnds{0.0068F, 0.0078F};  // [m], the radii of its base and its head
    constexpr std::array kPhalanxEnds{0.007F, 0.0056F};
    const auto [base, head] = isMetacarpal ? kMetacarpalEnds : kPhalanxEnds;
    const float gap = std::min(kJointGap * size / ((end - start).norm() + 1e-9F), kMostGap);
    const Vec3f middle = (start + end) / 2;
    parts.push_back({SolidPart::Shape::Rod, {middle, mix(start, end, gap), middle}, Vec3f(kShaft, base, 0) * size});
    parts.push_back({SolidPart::Shape::Rod, {middle, mix(end, start, gap), middle}, Vec3f(kShaft, head, 0) * size});
}

/// Two rows of carpal bones, and a metacarpal from those to each of the `knuckles`.
void addPalm(const Vec3f& wrist, std::span<const Vec3f> knuckles, float size, std::vector<SolidPart>& parts) {
    constexpr float kCarpal = 0.008F;   // [m], a radius
    constexpr float kNarrowing = 0.7F;  // of the first row
    const Vec3f axis =
        std::accumulate(knuckles.begin(), knuckles.end(), Vec3f(Vec3f::Zero())) / count(knuckles) - wrist;
    for (const Vec3f& knuckle : knuckles) {
        const Vec3f base =
            metacarpalBase(wrist.cast<double>(), axis.cast<double>(), knuckle.cast<double>()).cast<float>();
        const Vec3f level = base - axis * axis.dot(base - wrist) / axis.squaredNorm();
        const Vec3f first = mix(wrist, level, kNarrowing);
        parts.push_back({SolidPart::Shape::Ellipsoid, {first, first, first}, Vec3f::Constant(kCarpal * size)});
        parts.push_back({SolidPart::Shape::Rod,
                         {mix(first, base, 0.45F), mix(first, base, 0.8F), base},
                         Vec3f(kCarpal, kCarpal, 0) * size});
        addHandBone(base, knuckle, true, size, parts);
    }
}

/// Rigs put their toe joints anywhere from the arch to the floor. So the toes' bones bend at the template's own ball,
/// about the slanting line of its joints, and point to where the rig's joint takes their tips.
void hingeToes(const Figure& figure, const TemplateFit& fit, const TemplateBone& source, Bone& bone) {
    const Segment& segment = fit.species().segments[source.segment];
    if (segment.binding != Binding::Digit || !segment.limb) return;
    const LimbChain& chain = fit.species().limbs[*segment.limb];
    const auto* foot = std::get_if<FootShape>(&chain.end);
    if (foot == nullptr || fit.species().level) return;
    const auto placed = [&](const std::string& name) {
        return fit.placeOnBone(fit.mirrored(fit.species().landmarks.at(name)), source.segment);
    };
    const Vec3 ball = placed(foot->ball);
    const Vec3 tip = placed(chain.landmarks[3]);
    bone.aim = Bone::Aim{ball, tip, bone.influences[0].joint, (tip - ball).cross(Vec3::UnitY()).normalized()};
    bone.influences = {{limbJoints(figure, *segment.limb, fit.side()).joints.end, 1}};
}

}  // namespace

const std::vector<TriangleMesh>& boneMeshes(const Species& species) {
    static std::mutex guard;
    static std::map<const Species*, std::vector<TriangleMesh>> meshed;
    const std::scoped_lock lock(guard);
    std::vector<TriangleMesh>& meshes = meshed[&species];
    if (!meshes.empty()) return meshes;
    meshes.resize(species.bones.size());
#pragma omp parallel for schedule(dynamic)
    for (int b = 0; b < count(meshes); ++b)
        meshes[b] = meshSolid(species.bones[b].parts, species.bones[b].cellSize, species.bones[b].blend);
    return meshes;
}

bool hasPlaceFor(const TemplateFit& fit, const TemplateBone& bone) {
    const bool isOnLoneLimb = fit.species().segments[bone.segment].limbRegion.has_value();
    if (!fit.has(bone.segment) || bone.isHoofed == (fit.hoofedness() < 0.5)) return false;
    return (fit.isWholeBody() || isOnLoneLimb) && (bone.paired || fit.side() == kLeft);
}

Bone placeBone(const TemplateFit& fit, const TemplateBone& source, const TriangleMesh& mesh) {
    Bone bone{source.name + (source.paired ? sideSuffix(fit.side()) : ""), mesh, {}, {}, fitCore(fit, source), {}};
    for (Vec3f& point : bone.mesh.points)
        point = fit.placeOnBone(fit.mirrored(point.cast<double>()), source.segment).cast<float>();
    if (fit.side() == kRight)
        for (Triangle& triangle : bone.mesh.triangles) std::swap(triangle[1], triangle[2]);
    return bone;
}

void settleBone(const Figure& figure, const TemplateFit& fit, const TemplateBone& source, Bone& bone) {
    constexpr double kSkinOverBone = 0.002;  // [m]
    keepUnderSkin(figure.skin, static_cast<float>(kSkinOverBone * fit.scale()), bone.mesh,
                  fit.species().segments[source.segment].binding == Binding::Head);
    bone.influences = fit.influences(boundsOf(bone.mesh.points).center().cast<double>(), source.segment);
    bindToLimb(figure, bone);
    hingeToes(figure, fit, source, bone);
}

void sinkRib(const Figure& figure, const TemplateFit& fit, const TemplateBone& source, const TriangleTree& sheets,
             Bone& bone) {
    constexpr float kShallowest = 0.008F;  // [m] under a sheet's outer face
    constexpr float kDeepest = 0.024F;
    constexpr float kProudest = 0.0075F;  // [m]; a point that stands farther out of a sheet is not under it
    constexpr float kThinSheet = 0.012F;  // [m]; lets a rib show. One that is twice as thick hides it, stretched or not
    constexpr float kRoundness = 0.0015F;  // [m]; keeps a sunken rib from going flat
    if (!source.paired || fit.species().segments[source.segment].binding != Binding::Spine) return;
    const auto size = static_cast<float>(fit.scale());
    const auto fat = static_cast<float>(fit.excessFat() / fit.scale());  // hides a rib as a sheet does
    std::vector<Vec3f>& points = bone.mesh.points;
    const std::vector<Vec3f> normals = pointNormals(points, bone.mesh.triangles);
    for (int p = 0; p < count(normals); ++p) {
        const Vec3f inward = -figure.skin.nearest(points[p]).normal;
        const std::optional<SurfaceHit> hit = sheets.cast(points[p] - kDeepest * size * inward, inward);
        if (!hit || hit->distance > (kDeepest + kProudest) * size || hit->normal.dot(inward) > 0) continue;
        const std::optional<SurfaceHit> under = sheets.cast(hit->position + 1e-4F * size * inward, inward);
        const float thickness = under ? under->distance / size : 0;
        const float depth = mix(kShallowest, kDeepest, smoothstep(kThinSheet, 2 * kThinSheet, thickness + fat));
        if (kDeepest - hit->distance / size >= depth) continue;
        points[p] = hit->position + (depth + kRoundness * normals[p].dot(inward)) * size * inward;
    }
}

std::vector<Bone> handBones(const Figure& figure, const TemplateFit& fit, LimbPair pair) {
    constexpr float kTipShare = 0.8F;        // of the way from a finger's last joint to the skin
    constexpr float kLongestBone = 0.3F;     // [m]; a joint farther off holds a prop
    constexpr float kCell = 0.003F;          // [m], as a TemplateBone's
    constexpr float kBlend = 0.002F;         // [m], likewise
    constexpr float kSkinOverBone = 0.001F;  // [m]
    const Skeleton& skeleton = figure.character.skeleton;
    const int wrist = limbJoints(figure, pair, fit.side()).joints.end;
    const auto size = static_cast<float>(fit.scale());
    std::vector<Bone> bones;
    for (int j = wrist; wrist >= 0 && j < count(skeleton); ++j) {
        if (!isWithin(skeleton, j, wrist)) continue;
        const Vec3f start = skeleton[j].position().cast<float>();
        const Vec3f onward = (start - skeleton[skeleton[j].parent].position().cast<float>()).normalized();
        std::vector<Vec3f> ends;
        for (const Joint& child : skeleton)
            if (child.parent == j) ends.emplace_back(child.position().cast<float>());
        const std::optional<SurfaceHit> tip = figure.skin.cast(start, onward);
        if (ends.empty() && tip && tip->normal.dot(onward) > 0)
            ends.emplace_back(start + kTipShare * tip->distance * onward);
        std::vector<SolidPart> parts;
        if (j == wrist && !ends.empty()) addPalm(start, ends, size, parts);
        if (j != wrist)
            for (const Vec3f& end : ends) addHandBone(start, end, false, size, parts);
        if (parts.empty() || (ends[0] - start).norm() > kLongestBone * size) continue;
        const std::string name =
            j == wrist ? std::string("hand_bones") + sideSuffix(fit.side()) : "bone_" + skeleton[j].name;
        bones.push_back({name, meshSolid(parts, kCell * size, kBlend * size), {{j, 1}}, {}, {}, {}});
        keepUnderSkin(figure.skin, kSkinOverBone * size, bones.back().mesh);
    }
    return bones;
}

}  // namespace sinew
