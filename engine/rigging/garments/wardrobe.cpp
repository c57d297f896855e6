#include "engine/rigging/garments/wardrobe.hpp"

#include <queue>
#include <set>

namespace sinew {
namespace {

struct FabricPreset {
    Fabric fabric;
    float friction;
};

/// In the order of FabricKind. Densities and bending are of the order that Kawabata tests give.
constexpr std::array kFabrics{
    FabricPreset{{0.06F, 400, 10, 2e-6F}, 0.15F}, FabricPreset{{0.16F, 1500, 40, 2e-5F}, 0.3F},
    FabricPreset{{0.42F, 5000, 300, 2e-4F}, 0.4F}, FabricPreset{{0.9F, 10000, 3000, 2e-3F}, 0.5F}};

constexpr float kGarmentThickness = 0.005F;  // [adult m]

/// By point: the nearest held one along the cloth, or -1, and how far that is.
std::vector<std::pair<int, float>> nearestHeld(const TriangleMesh& mesh, std::span<const DrapeParticle> particles) {
    const Ragged<int> neighbours = pointNeighbours(count(mesh.points), mesh.triangles);
    std::vector<std::pair<int, float>> nearest(mesh.points.size(), {-1, INFINITY});
    std::priority_queue<std::tuple<float, int, int>, std::vector<std::tuple<float, int, int>>, std::greater<>> front;
    for (int p = 0; p < count(nearest); ++p)
        if (particles[p].isHeld) front.emplace(0, p, p);
    while (!front.empty()) {
        const auto [distance, p, anchor] = front.top();
        front.pop();
        if (nearest[p].first >= 0) continue;
        nearest[p] = {anchor, distance};
        for (const int q : neighbours[p]) front.emplace(distance + (mesh.points[q] - mesh.points[p]).norm(), q, anchor);
    }
    return nearest;
}

void addGarments(const Wardrobe& wardrobe, const GarmentSettings& settings, std::span<const float> holds,
                 std::span<const float> reaches, DrapeModel& model) {
    constexpr float kAirDrag = 0.15F;    // [kg/m^3]: half the air's density, for cloth in the body's lee
    constexpr float kDamping = 2.5F;     // [1/s]
    constexpr float kSnugReach = 0.15F;  // [adult m], of cloth that lies on the skin
    constexpr float kReachOverGap = 15;
    const ClothProxy& proxy = wardrobe.cloth;
    auto [fabric, friction] = kFabrics[static_cast<int>(settings.fabric)];
    fabric.bending *= static_cast<float>(settings.clothBending);
    model.addCloth(proxy.mesh, fabric);
    for (int p = 0; p < count(proxy.sources); ++p)
        model.particles[p].isHeld = holds[proxy.sources[p]] > 0.95F || reaches[proxy.sources[p]] == 0;
    const std::vector<std::pair<int, float>> anchors = nearestHeld(proxy.mesh, model.particles);
    for (int p = 0; p < count(proxy.sources); ++p) {
        DrapeParticle& particle = model.particles[p];
        const int source = proxy.sources[p];
        particle.anchor = anchors[p].first;
        particle.reach = reaches[source] * std::pow(1 - holds[source], 2.0F) *
                         (kSnugReach * wardrobe.size + kReachOverGap * std::max(proxy.gaps[p], 0.0F));
        particle.thickness = kGarmentThickness * wardrobe.size;
        particle.friction = friction * static_cast<float>(settings.clothFriction);
        particle.drag = kAirDrag * static_cast<float>(settings.clothDrag) / fabric.density;
        particle.damping = kDamping;
        particle.lift = 1 - static_cast<float>(settings.clothSettling);
        particle.layer = proxy.layers[p];
    }
}

void addGuides(const Wardrobe& wardrobe, const GarmentSettings& settings, DrapeModel& model) {
    constexpr float kDensity = 0.02F;  // [kg/m], of a lock
    constexpr float kBending = 4e-4F;  // [N m^2]; a lock of 10 cm rings at 8 Hz
    constexpr float kAirDrag = 0.4F;   // [1/m]
    constexpr float kGroomPull = 12;   // [1/s^2]; hairs hold each other in their groomed place
    for (const HairGuides::Guide& guide : wardrobe.hair.guides) {
        const int first = count(model.particles);
        const auto stiffness = static_cast<float>(settings.hairStiffness);
        model.addRod(guide.points, kDensity, kBending * stiffness * std::pow(wardrobe.size, 3.0F));
        for (int p = first; p < count(model.particles); ++p) {
            DrapeParticle& particle = model.particles[p];
            particle.isHeld = p < first + 2;
            particle.anchor = first + 1;
            particle.thickness = guide.radius + kGarmentThickness * wardrobe.size;
            particle.friction = 0.15F;
            particle.drag = kAirDrag;
            particle.damping = static_cast<float>(settings.hairDamping);
            particle.pull = kGroomPull * stiffness;
            particle.layer = std::numeric_limits<int>::max();
        }
    }
}

/// Guides that carry one sheet of hair between them stay about as far apart as they were.
void tieGuides(const Wardrobe& wardrobe, DrapeModel& model) {
    constexpr float kLeastShare = 0.15F;
    constexpr float kTieStiffness = 5;  // [N/m]
    const auto particleOf = [&](const HairGuides::Share& share) {
        return wardrobe.firstParticles[share.guide] + static_cast<int>(std::lround(share.along));
    };
    std::set<std::pair<int, int>> ties;
    for (const HairGuides::Rider& rider : wardrobe.hair.meshRiders)
        for (const HairGuides::Share& other : std::span(rider.shares).subspan(1))
            if (other.weight > kLeastShare) ties.insert(std::minmax(particleOf(rider.shares[0]), particleOf(other)));
    for (const auto& [a, b] : ties) model.links.push_back({{a, b}, kTieStiffness, 0.8F, 1.05F});
}

/// Cloth that was modelled over a follower, as a shirt over shorts, stays over it.
void padWithFollowers(const Figure& figure, const ClothProxy& cloth, ContactBody& body) {
    constexpr float kThickest = 0.03F;  // [adult m]
    std::vector<int> worn;
    for (const MeshPiece& piece : figure.pieces)
        if (piece.role == MeshRole::Follow) std::ranges::copy(piece.triangles, std::back_inserter(worn));
    if (worn.empty() || cloth.sources.empty()) return;
    const TriangleTree followers(subMesh(figure.character.surface, worn));
    const TriangleTree loose(cloth.mesh);
    for (int p = 0; p < count(body.paddings); ++p) {
        const std::optional<SurfaceHit> hit = followers.cast(body.rest.points[p], body.restNormals[p]);
        const std::optional<SurfaceHit> over = loose.cast(body.rest.points[p], body.restNormals[p]);
        if (hit && hit->distance < kThickest * figure.size && (!over || over->distance > hit->distance))
            body.paddings[p] = hit->distance;
    }
}

/// What lies closer to the body than its thickness at rest keeps that gap. Cloth that starts well inside comes out.
void allowRestGaps(const ContactBody& body, float size, DrapeModel& model) {
    constexpr float kBuried = -0.002F;  // [adult m]
    constexpr float kSlack = 0.0003F;
    for (DrapeParticle& particle : model.particles) {
        const int point = body.tree.nearest(particle.rest).triangle;
        const float gap = body.restNormals[point].dot(particle.rest - body.rest.points[point]) - body.paddings[point];
        if (gap > kBuried * size || particle.pull > 0)
            particle.thickness = std::min(particle.thickness, gap - kSlack * size);
    }
}

}  // namespace

Wardrobe::Wardrobe(const Figure& figure, Groom strands, const TriangleMesh& bodyMesh, std::vector<int> bodySources)
    : groom(std::move(strands)),
      cloth(figure),
      hair(figure, groom),
      size(static_cast<float>(figure.size)),
      bodyPoints(std::move(bodySources)),
      roots(cloth.sources),
      loosePoints(cloth.riders) {
    for (const HairGuides::Guide& guide : hair.guides) {
        firstParticles.push_back(count(roots));
        roots.resize(roots.size() + guide.points.size(), guide.root);
    }
    for (const HairGuides::Rider& rider : hair.meshRiders) loosePoints.push_back(rider.root);
    if (isEmpty() || bodyMesh.triangles.empty()) return;
    TriangleMesh rest{{}, bodyMesh.triangles};
    for (const int p : bodyPoints) rest.points.push_back(figure.character.surface.points[p]);
    body.emplace(std::move(rest));
    padWithFollowers(figure, cloth, *body);
}

void Wardrobe::guessHolds(std::span<float> holds) const {
    const std::vector<float> own = guessedHolds(cloth, size);
    for (int r = 0; r < count(cloth.riders); ++r)
        holds[cloth.riders[r]] = std::clamp(cloth.places[r].of(own), 0.0F, 1.0F);
    for (const HairGuides::Rider& rider : hair.meshRiders) holds[rider.root] = rider.hold;
}

std::shared_ptr<const DrapeSystem> tailor(const Wardrobe& wardrobe, const GarmentSettings& settings,
                                          std::span<const float> holds, std::span<const float> reaches) {
    DrapeModel model;
    addGarments(wardrobe, settings, holds, reaches, model);
    addGuides(wardrobe, settings, model);
    tieGuides(wardrobe, model);
    if (wardrobe.body) allowRestGaps(*wardrobe.body, wardrobe.size, model);
    return makeDrapeSystem(std::move(model));
}

}  // namespace sinew
