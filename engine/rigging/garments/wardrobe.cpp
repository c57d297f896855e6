#include "engine/rigging/garments/wardrobe.hpp"

#include <set>

#include "solvers/garment/contact_body.hpp"

namespace sinew {
namespace {

struct FabricPreset {
    Fabric fabric;
    float friction;
};

/// In the order of FabricKind. Densities and bending are of the order that Kawabata tests give, and stretch and shear
/// are those of the first few percent, while the yarns lose their crimp.
constexpr std::array kFabrics{
    FabricPreset{{0.06F, 60, 5, 5e-6F}, 0.15F}, FabricPreset{{0.16F, 100, 20, 3.5e-5F}, 0.25F},
    FabricPreset{{0.42F, 1000, 150, 2e-4F}, 0.4F}, FabricPreset{{0.9F, 10000, 3000, 2e-3F}, 0.5F}};

// [adult m]
constexpr float kGarmentThickness = 0.0025F;
constexpr float kLayerGap = 0.004F;
constexpr float kBodySpacing = 0.014F;

void addGarments(const Wardrobe& wardrobe, const GarmentSettings& settings, std::span<const float> holds,
                 std::span<const float> reaches, DrapeModel& model) {
    constexpr float kAirDrag = 0.15F;    // [kg/m^3]: half the air's density, for cloth in the body's lee
    constexpr float kDamping = 4;        // [1/s]
    constexpr float kSnugReach = 0.15F;  // [adult m], of cloth that lies on the skin
    constexpr float kReachOverGap = 15;
    constexpr float kAnchoring = 0.4F;  // the hold from which the rest hangs
    const ClothProxy& proxy = wardrobe.cloth;
    auto [fabric, friction] = kFabrics[static_cast<int>(settings.fabric)];
    fabric.bending *= static_cast<float>(settings.clothBending);
    model.addCloth(proxy.mesh, fabric);
    for (int p = 0; p < count(proxy.sources); ++p) {
        DrapeParticle& particle = model.particles[p];
        const int source = proxy.sources[p];
        particle.isHeld = holds[source] > 0.95F || reaches[source] == 0;
        if (holds[source] > kAnchoring) particle.anchor = p;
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
            particle.thickness = guide.radius / 2 + kGarmentThickness * wardrobe.size;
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
    for (const auto& [a, b] : ties) model.links.push_back({{a, b}, kTieStiffness, 0.2F, 0.05F});
}

/// By point of `body`; or empty. Cloth that was modelled over a follower, as a shirt over shorts, stays over it.
std::vector<float> followerPaddings(const Figure& figure, const ClothProxy& cloth, const TriangleMesh& body) {
    constexpr float kLeastLayer = 0.001F;  // [adult m] between the two
    constexpr float kThickest = 0.03F;     // [adult m]
    std::vector<int> worn;
    for (const MeshPiece& piece : figure.pieces)
        if (piece.role == MeshRole::Follow) std::ranges::copy(piece.triangles, std::back_inserter(worn));
    if (worn.empty() || cloth.sources.empty()) return {};
    const TriangleTree followers(subMesh(figure.character.surface, worn));
    const TriangleTree loose(cloth.mesh);
    const std::vector<Vec3f> normals = pointNormals(body.points, body.triangles);
    std::vector<float> worns(normals.size(), 0.0F);
    std::vector<float> rooms(normals.size(), INFINITY);
    for (int p = 0; p < count(worns); ++p) {
        if (const auto over = loose.cast(body.points[p], normals[p]))
            rooms[p] = std::max<float>(over->distance - kLeastLayer * figure.size, 0);
        const std::optional<SurfaceHit> hit = followers.cast(body.points[p], normals[p]);
        if (hit && hit->distance < std::min<float>(kThickest * figure.size, rooms[p])) worns[p] = hit->distance;
    }
    // A follower's edge lies between two points, so the next ones are padded too.
    const Ragged<int> neighbours = pointNeighbours(count(worns), body.triangles);
    std::vector<float> paddings = worns;
    for (int p = 0; p < count(worns); ++p)
        for (const int q : neighbours[p]) paddings[p] = std::max(paddings[p], std::min(worns[q], rooms[p]));
    return paddings;
}

/// By point of the body. Swinging fingers would hook a skirt and hoist it, which no one lets them do. So hands only
/// brush cloth aside, unless they wear it.
std::vector<float> brushingShares(const Figure& figure, const ClothProxy& cloth, std::span<const int> points) {
    constexpr float kWorn = 0.02F;  // [adult m]
    if (cloth.sources.empty()) return {};
    const Character& character = figure.character;
    std::vector<bool> isHand(character.skeleton.size(), false);
    for (const Limb& limb : figure.tetrapod.arms)
        for (int joint = 0; joint < count(isHand) && limb.end >= 0; ++joint)
            if (isWithin(character.skeleton, joint, limb.end)) isHand[joint] = true;
    const TriangleTree loose(cloth.mesh);
    std::vector<float> shares(points.size(), 0.0F);
    for (int i = 0; i < count(points); ++i) {
        for (const auto& [joint, weight] : character.weights[points[i]]) shares[i] += isHand[joint] ? weight : 0;
        if (shares[i] > 0 && loose.nearestWithin(character.surface.points[points[i]], kWorn * figure.size))
            shares[i] = 0;
    }
    return shares;
}

/// What lies closer to the body than its thickness at rest keeps that gap. Cloth that starts well inside comes out.
void allowRestGaps(const ContactBody& body, float size, int clothCount, DrapeModel& model) {
    constexpr float kBuried = -0.002F;  // [adult m]
    constexpr float kSlack = 0.0003F;
    constexpr float kFarthest = 0.1F;
    for (int p = 0; const RestGap& gap : restGaps(body, model.particles, kFarthest * size)) {
        DrapeParticle& particle = model.particles[p];
        particle.outward = gap.normal;
        if (p++ >= clothCount || gap.height > kBuried * size)
            particle.thickness = std::min(particle.thickness, gap.height - kSlack * size);
    }
}

/// `points` lists the riders, and gains the points that they are joined to.
DrapeModel hairMeshOf(const Figure& figure, std::vector<int>& points) {
    constexpr float kMostStrain = 0.025F;
    constexpr float kClearance = 0.002F;  // [adult m]
    const int riders = count(points);
    std::vector<int> numbers(figure.isSkin.size(), -1);
    for (int i = 0; i < riders; ++i) numbers[points[i]] = i;
    DrapeModel model;
    for (int i = 0; i < riders; ++i) {
        for (const int q : figure.neighbours[points[i]]) {
            if (numbers[q] < 0) {
                numbers[q] = count(points);
                points.push_back(q);
            }
            if (numbers[q] > i) model.links.push_back({{i, numbers[q]}, 0, kMostStrain, kMostStrain});
        }
    }
    const auto clearance = static_cast<float>(kClearance * figure.size);
    for (int i = 0; i < count(points); ++i)
        model.particles.push_back(
            {.rest = figure.character.surface.points[points[i]], .isHeld = i >= riders, .thickness = clearance});
    return model;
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
    for (const HairGuides::Rider& rider : hair.meshRiders) hairPoints.push_back(rider.root);
    loosePoints.insert(loosePoints.end(), hairPoints.begin(), hairPoints.end());
    if (!isEmpty() && !bodyMesh.triangles.empty()) {
        TriangleMesh rest{{}, bodyMesh.triangles};
        for (const int p : bodyPoints) rest.points.push_back(figure.character.surface.points[p]);
        body = std::make_shared<const ContactBody>(rest, kBodySpacing * size, followerPaddings(figure, cloth, rest),
                                                   brushingShares(figure, cloth, bodyPoints));
    }
    if (hairPoints.empty()) return;
    DrapeModel model = hairMeshOf(figure, hairPoints);
    if (body) allowRestGaps(*body, size, 0, model);
    hairMesh = std::make_shared<const DrapeSystem>(std::move(model));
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
    model.tether();
    tieGuides(wardrobe, model);
    model.layerReach = 1.2F * wardrobe.cloth.spacing;
    model.layerGap = kLayerGap * wardrobe.size;
    if (wardrobe.body) allowRestGaps(*wardrobe.body, wardrobe.size, count(wardrobe.cloth.sources), model);
    return std::make_shared<const DrapeSystem>(std::move(model));
}

}  // namespace sinew
