#include "engine/rigging/face/lip_rig.hpp"
#include "solvers/geometry/cotangents.hpp"

namespace sinew {
namespace {

constexpr auto kFullTurn = static_cast<float>(2 * kPi);

/// The skin within reach of the mouth, as a mesh of its own.
struct MouthRegion {
    MouthRegion(const Figure& figure, const LipCurve& curve) : indices(figure.isSkin.size(), -1) {
        constexpr float kRadius = 10;  // [half widths of the mouth]
        const TriangleMesh& skin = figure.skin.mesh();
        const std::vector<int> pieces = connectedPieces(figure.neighbours);
        std::vector<bool> hasLips(pieces.size(), false);
        for (const int p : curve.points) hasLips[pieces[p]] = true;
        for (int p = 0; p < count(skin.points); ++p) {
            if (!hasLips[pieces[p]] || curve.local(skin.points[p]).norm() > kRadius) continue;
            indices[p] = count(points);
            points.push_back(p);
            mesh.points.push_back(curve.local(skin.points[p]));
        }
        for (const Triangle& t : skin.triangles)
            if (const Triangle own{indices[t[0]], indices[t[1]], indices[t[2]]}; std::ranges::min(own) >= 0)
                mesh.triangles.push_back(own);
        // Paths that may skip a point follow the surface far more truly than paths along its edges.
        const Ragged<int> neighbours = pointNeighbours(count(points), mesh.triangles);
        for (int i = 0; i < count(points); ++i) {
            std::vector<int> near;
            for (const int j : neighbours[i]) near.insert(near.end(), neighbours[j].begin(), neighbours[j].end());
            std::ranges::sort(near);
            steps.push({near.begin(), std::unique(near.begin(), near.end())});
        }
    }

    [[nodiscard]] std::vector<float> distancesFrom(std::span<const int> sources) const {
        std::vector<float> distances = edgeDistances(mesh.points, steps, sources);
        for (float& distance : distances) distance = std::min(distance, 100.0F);  // on another piece
        return distances;
    }

    std::vector<int> indices;  ///< by surface point, or -1
    std::vector<int> points;   ///< of the surface
    TriangleMesh mesh;         ///< as LipCurve::local() gives it
    Ragged<int> steps;
};

/// One implicit step of diffusion, (M + length^2 L) x = M b, with the cotangent Laplacian, so that the result does not
/// depend on how fine the mesh is.
void diffuse(const TriangleMesh& mesh, float length, std::vector<Vec3f>& field) {
    constexpr int kSweeps = 60;
    std::vector<std::vector<std::pair<int, float>>> edges(field.size());
    forEachCotangent(mesh, [&](int a, int b, float cosine, float sine) {
        const float cotangent = std::clamp(cosine / (sine + 1e-12F), 0.01F, 20.0F);
        edges[a].emplace_back(b, length * length * cotangent / 2);
        edges[b].emplace_back(a, length * length * cotangent / 2);
    });
    const std::vector<float> areas = pointAreas(mesh.points, mesh.triangles);
    const std::vector<Vec3f> source = field;
    for (int sweep = 0; sweep < kSweeps; ++sweep) {
        for (int n = 0; n < count(field); ++n) {
            const int i = sweep % 2 == 0 ? n : count(field) - 1 - n;
            float total = areas[i] + 1e-12F;
            Vec3f sum = total * source[i];
            for (const auto& [other, weight] : edges[i]) {
                sum += weight * field[other];
                total += weight;
            }
            field[i] = sum / total;
        }
    }
}

/// Whether the outline winds round `point`, as seen from the front.
bool isWithinOutline(std::span<const Vec3f> outline, const Vec3f& point) {
    bool inside = false;
    for (std::size_t k = 0; k < outline.size(); ++k) {
        const Vec3f& a = outline[k];
        const Vec3f& b = outline[(k + 1) % outline.size()];
        if ((a.y() > point.y()) != (b.y() > point.y()))
            inside ^= point.x() < mix(a.x(), b.x(), (point.y() - a.y()) / (b.y() - a.y()));
    }
    return inside;
}

/// By point of the region: its sibling as a direction in X and Y, so that it can be averaged round a closed curve, and
/// in Z its distance from the lips.
std::vector<Vec3f> siblingField(const MouthRegion& region, const LipCurve& curve) {
    constexpr float kLipDepth = 0.8F;  // over the lip and into the mouth [half widths]
    const int size = count(curve.points);
    std::vector<std::vector<float>> distances;
    std::vector<Vec3f> outline;
    std::vector<int> lips;
    for (const int p : curve.points) {
        lips.push_back(region.indices[p]);
        distances.push_back(region.distancesFrom(std::array{lips.back()}));
        outline.push_back(region.mesh.points[lips.back()]);
    }
    float spacing = 0;
    for (int k = 0; k < size; ++k) spacing += (outline[k] - outline[(k + 1) % size]).norm() / static_cast<float>(size);

    std::vector<Vec3f> field(region.points.size(), Vec3f::Zero());
    for (int i = 0; i < count(field); ++i) {
        float nearest = distances[0][i];
        for (int k = 1; k < size; ++k) nearest = std::min(nearest, distances[k][i]);
        // Lip points that are almost as near share the say, the more so the farther off they all are.
        const float spread = 0.55F * spacing + 0.3F * nearest;
        float total = 0;
        for (int k = 0; k < size; ++k) {
            const float weight =
                std::exp((nearest * nearest - distances[k][i] * distances[k][i]) / (2 * spread * spread));
            const float angle = kFullTurn * static_cast<float>(k) / static_cast<float>(size);
            field[i] += weight * Vec3f(std::cos(angle), std::sin(angle), 0);
            total += weight;
        }
        field[i] /= total;
        if (nearest < kLipDepth && isWithinOutline(outline, region.mesh.points[i])) lips.push_back(i);
    }
    const std::vector<float> fromLips = region.distancesFrom(lips);
    for (int i = 0; i < count(field); ++i) field[i].z() = fromLips[i];
    diffuse(region.mesh, 0.12F, field);
    return field;
}

/// Without eyeballs, where a human's eyes would be.
std::vector<LipZone> zonesOverEyes(const Figure& figure, const Head& head, const LipCurve& curve) {
    std::vector<LipZone> zones;
    for (const Eyeball& eye : head.eyes) zones.push_back({eye.centre, 3.2F * eye.radius, -1});
    if (!zones.empty()) return zones;
    for (const float side : {1.0F, -1.0F}) {
        const Vec3f usual = curve.centre + curve.facing * Vec3f(1.2F * side, 2.7F, -0.7F) * curve.halfWidth;
        zones.push_back({figure.skin.nearest(usual).position, 1.9F * curve.halfWidth, -1});
    }
    return zones;
}

std::vector<std::pair<int, float>> lowerJaw(std::span<const Vec3f> surface, const Head& head, const LipCurve& curve) {
    const Box3f mouth(Vec3f(-1.8F, -1.6F, -5), Vec3f(1.8F, 1.4F, 0.3F));
    std::vector<std::pair<int, float>> jaw;
    for (const std::vector<int>& piece : head.pieces) {
        Box3f bounds;
        for (const int p : piece) bounds.extend(curve.local(surface[p]));
        if (!mouth.contains(bounds.center())) continue;
        const bool spansBothJaws = bounds.min().y() < -0.5F && bounds.max().y() > 0.6F;
        for (const int p : piece)
            if (const float share = spansBothJaws ? smoothstep(0.25F, 0.0F, curve.local(surface[p]).y())
                                                  : static_cast<float>(bounds.center().y() < 0.1F);
                share > 0)
                jaw.emplace_back(p, share);
    }
    return jaw;
}

}  // namespace

LipRig::LipRig(const Figure& figure, const Head& head, LipCurve lipCurve)
    : curve(std::move(lipCurve)),
      eyeZones(zonesOverEyes(figure, head, curve)),
      jaw(lowerJaw(figure.character.surface.points, head, curve)) {
    const MouthRegion region(figure, curve);
    const std::vector<Vec3f> field = siblingField(region, curve);
    std::vector<Vec3f> upward;
    for (const float along : curve.along) upward.emplace_back(0, std::sin(kFullTurn * along), 0);
    for (int i = 0; i < count(field); ++i) {
        const float turns = std::atan2(field[i].y(), field[i].x()) / kFullTurn;
        const float sibling = (turns - std::floor(turns)) * static_cast<float>(upward.size());
        // The nose is fixed to the skull, and the chin goes with the lower lip.
        const float up = betweenLipPoints(upward, sibling).y();
        const float reach = 2 + (up > 0 ? -1.0F : 1.8F) * up * up;
        const float most =
            smoothstep(0.05F, 0.45F, field[i].head<2>().norm()) * smoothstep(10.0F, 8.0F, region.mesh.points[i].norm());
        followers.push_back({region.points[i], sibling, field[i].z() / reach, most});
    }
    std::ranges::stable_sort(followers, {},
                             [&](const Follower& f) { return figure.character.surface.points[f.point].y(); });
}

std::vector<float> LipRig::falloff(std::span<const Vec3f> surface, float reach, std::span<const LipZone> zones) const {
    std::vector<float> falloffs;
    falloffs.reserve(followers.size());
    for (const Follower& follower : followers) falloffs.push_back(smoothstep(reach, 0.0F, follower.distance));
    const auto height = [&](const Follower& follower) { return surface[follower.point].y(); };
    for (const LipZone& zone : zones) {
        auto follower = std::ranges::lower_bound(followers, zone.centre.y() - zone.radius, {}, height);
        for (; follower != followers.end() && height(*follower) < zone.centre.y() + zone.radius; ++follower) {
            const float within = smoothstep(1.0F, 0.5F, (surface[follower->point] - zone.centre).norm() / zone.radius);
            // A share of the way to 1 or to 0; adding and clamping would leave a crease.
            float& value = falloffs[follower - followers.begin()];
            value += zone.strength * within * (zone.strength > 0 ? 1 - value : value);
        }
    }
    for (int i = 0; i < count(falloffs); ++i) falloffs[i] *= followers[i].most;
    return falloffs;
}

void LipRig::pull(std::span<const Vec3f> changes, std::span<const float> falloffs, std::span<Vec3f> points) const {
    for (int i = 0; i < count(followers); ++i)
        if (falloffs[i] > 0)
            points[followers[i].point] += falloffs[i] * betweenLipPoints(changes, followers[i].sibling);
}

}  // namespace sinew
