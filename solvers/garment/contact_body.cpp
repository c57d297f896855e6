#include "solvers/garment/contact_body.hpp"

#include <numeric>

namespace sinew {
namespace {

constexpr float kNoneNear = 1e12F;  // [m^2]

SINEW_INLINE Vec3fs everyLane(const Vec4f& point) { return {point.x(), point.y(), point.z()}; }

}  // namespace

Floats recoveryFrom(const Floats& under, const Floats& thickness, const Vec3fs& wallVelocity, float deep,
                    float agitation) {
    constexpr float kRate = 50;     // [1/s]
    constexpr float kCreep = 0.1F;  // of the agitation
    const Floats sunk = max(under - max(thickness / 2, 0.15F * deep), 0);
    return min(kRate * sunk, kCreep * agitation + 2 * wallVelocity.norm()) +
           clamp(kRate / 2 * (sunk - deep), 0, agitation);
}

ContactBody::ContactBody(const TriangleMesh& mesh, float pointSpacing, std::vector<float> paddings,
                         std::span<const float> brushing)
    : spacing(pointSpacing), triangles_(mesh.triangles), paddings_(std::move(paddings)) {
    constexpr float kMostCuts = 24;
    const std::vector<float> areas = pointAreas(mesh.points, mesh.triangles);
    for (int p = 0; p < count(areas); ++p)
        if (areas[p] > 0) samples_.push_back({{p, p, p}, Vec3f::UnitX()});
    for (Triangle t : mesh.triangles) {
        const auto side = [&](int k) { return (mesh.points[t[(k + 1) % 3]] - mesh.points[t[(k + 2) % 3]]).norm(); };
        while (side(0) > std::min(side(1), side(2))) std::rotate(t.begin(), t.begin() + 1, t.end());
        // In rows from the corner that faces the shortest side.
        const auto cuts = [&](float length) {
            return static_cast<int>(std::min(length / (2 * spacing), kMostCuts)) + 1;
        };
        const int rows = cuts(std::max(side(1), side(2)));
        for (int row = 0; row < rows && rows > 1; ++row) {
            const float down = (static_cast<float>(row) + 0.5F) / static_cast<float>(rows);
            for (int i = 0, columns = cuts(down * side(0)); i < columns; ++i) {
                const float along = (static_cast<float>(i) + 0.5F) / static_cast<float>(columns);
                samples_.push_back({t, {1 - down, down * along, down * (1 - along)}});
            }
        }
    }
    rest = pose(mesh.points);
    std::vector<Vec3f> places;
    std::vector<Vec3f> normals;
    for (int s = 0; s < count(samples_); ++s) {
        places.push_back(rest.points[s / kBlock][s % kBlock]);
        normals.push_back(rest.normals[s / kBlock][s % kBlock]);
    }
    std::vector<int> order(samples_.size());
    std::iota(order.begin(), order.end(), 0);
    sortForPointTree(order, places, normals);
    const std::vector<Sample> unsorted = samples_;
    for (int s = 0; s < count(order); ++s) samples_[s] = unsorted[order[s]];
    rest = pose(mesh.points);
    firmness.assign(rest.points.size(), 1);
    for (int s = 0; s < kBlock * count(firmness) && !brushing.empty(); ++s)
        firmness[s / kBlock].set(s % kBlock, 1 - brushing[samples_[std::min(s, count(samples_) - 1)].corners[0]]);
}

ContactBody::Pose ContactBody::pose(std::span<const Vec3f> points) const {
    std::vector<Vec3f> normals = areaNormals(points, triangles_);
    std::vector<Vec3f> raised(paddings_.size());
    if (!raised.empty()) {
        for (int p = 0; p < count(raised); ++p) raised[p] = points[p] + paddings_[p] * normals[p].normalized();
        points = raised;
        normals = areaNormals(points, triangles_);
    }
    Pose posed{std::vector<Vec3fs>(blocksFor(count(samples_))), std::vector<Vec3fs>(blocksFor(count(samples_)))};
    inlined([&] {
        for (int b = 0; b < count(posed.points); ++b) {
            const auto sampled = [&](std::span<const Vec3f> values) {
                return Vec3fs::of([&](int lane) -> Vec3f {
                    const auto& [corners, weights] = samples_[std::min(b * kBlock + lane, count(samples_) - 1)];
                    if (corners[0] == corners[1]) return values[corners[0]];
                    return weights[0] * values[corners[0]] + weights[1] * values[corners[1]] +
                           weights[2] * values[corners[2]];
                });
            };
            posed.points[b] = sampled(points);
            posed.normals[b] = sampled(normals).normalized();
        }
    });
    return posed;
}

void BodyStage::set(const ContactBody& body, const ContactBody::Pose& from, const ContactBody::Pose& to, float share,
                    float interval, float duration, const Box3f& region) {
    body_ = &body;
    duration_ = duration;
    for (PointField* field : {&points_, &normals_, &velocities_}) field->resize(count(from.points));
    std::vector<Vec3fs> places;
    std::vector<Floats> radii;
    places.reserve(from.points.size());
    radii.reserve(from.points.size());
    inlined([&] {
        for (int b = 0; b < count(from.points); ++b) {
            const Vec3fs travel = to.points[b] - from.points[b];
            const Vec3fs place = from.points[b] + share * travel;
            const Floats squared = std::pow(duration / interval, 2.0F) * travel.squaredNorm();
            if (!any(squaredGap(place, place, Vec3fs::all(region.min()), Vec3fs::all(region.max())) <= squared))
                continue;
            points_.setBlock(count(places), place, body.firmness[b]);
            normals_.setBlock(count(places), mix(from.normals[b], to.normals[b], share).normalized());
            velocities_.setBlock(count(places), travel * (1 / interval));
            places.push_back(place);
            radii.push_back(sqrt(squared));
        }
    });
    tree_.fit(places, radii);
}

void BodyStage::set(const ContactBody& body, const ContactBody::Pose& pose, const Box3f& region) {
    set(body, pose, pose, 0, 1, 0, region);
}

Floats BodyStage::reachOf(const ContactBody& body, const ParticleBlock& block, const Probe& probe, float duration) {
    return max(max(block.thickness, 0), probe.depth) + body.spacing + duration * probe.velocity.norm();
}

/// The points around a block, and how far each is from its particles [m^2].
struct BodyStage::Near {
    std::span<const int> points;
    std::vector<Floats> squared;
};

/// The surface of one part of the body, under each particle of a block.
struct BodyStage::Part {
    Vec3fs normal, velocity;
    Floats height;  ///< [m]
    Floats firmness;
    Floats::Mask isUnder;  ///< and not merely beside it, as past an open edge
};

/// Over the points that are nearly as close as the seed, which is `squared` away, and that face as it does.
BodyStage::Part BodyStage::blend(const Near& near, const Vec3fs& place, const Ints& seeds,
                                 const Floats& squared) const {
    const Vec3fs facing = normals_.gather(seeds).xyz;
    const float sharpness = 1 / (body_->spacing * body_->spacing);
    const Floats base = select(squared < kNoneNear, 1 + sharpness * squared, -1);
    Vec3fs normal = Vec3fs::Zero();
    Vec3fs velocity = Vec3fs::Zero();
    Vec3fs offset = Vec3fs::Zero();
    Floats height = 0;
    Floats firmness = 0;
    Floats total = 1e-20F;
    for (int i = 0; i < count(near.points); ++i) {
        const Floats closeness = clamp(base - sharpness * near.squared[i], 0, 1);
        if (!any(closeness > 0)) continue;
        const Vec4f& point = points_.values()[near.points[i]];
        const Vec3fs own = everyLane(normals_.values()[near.points[i]]);
        const Floats weight = square(closeness) * clamp(2 * own.dot(facing), 0, 1);
        const Vec3fs weighted = weight * (place - everyLane(point));
        normal += weight * own;
        velocity += weight * everyLane(velocities_.values()[near.points[i]]);
        offset += weighted;
        height += weighted.dot(own);
        firmness += weight * point.w();
        total += weight;
    }
    const Floats each = 1 / total;
    normal = normal.normalized();
    // Over the points' planes it lies too low, and over their centre too high, by as much on a sphere.
    height = (height + normal.dot(offset)) * each / 2;
    return {normal, velocity * each, height, firmness * each,
            (total > 1e-10F) & (offset.across(normal).norm() * each < body_->spacing + abs(height))};
}

std::optional<BodyStage::Part> BodyStage::opposite(const Near& near, const Vec3fs& place, const Part& first) const {
    constexpr float kFacingApart = 0.3F;  // the cosine between the two
    constexpr float kFarthestBehind =
        0.6F;  // spacings that a particle may lie behind it; the far side of a limb is more
    const Floats apart = select(first.isUnder, Floats(kFacingApart), -2);
    Floats nearest = kNoneNear;
    Ints seeds = 0;
    for (int i = 0; i < count(near.points); ++i) {
        const Vec3fs normal = everyLane(normals_.values()[near.points[i]]);
        const Floats::Mask facesApart = normal.dot(first.normal) < apart;
        if (!any(facesApart)) continue;
        const Floats height = normal.dot(place - everyLane(points_.values()[near.points[i]]));
        const Floats::Mask isBetter =
            facesApart & (near.squared[i] < nearest) & (height > -kFarthestBehind * body_->spacing);
        seeds = select(isBetter, Ints(near.points[i]), seeds);
        nearest = select(isBetter, near.squared[i], nearest);
    }
    if (!any(nearest < kNoneNear)) return std::nullopt;
    Part second = blend(near, place, seeds, nearest);
    // Blended far from its points, its plane can cut through open air.
    second.isUnder &= second.height > -kFarthestBehind * body_->spacing;
    return second;
}

void BodyStage::addWall(const ParticleBlock& block, const Probe& probe, const Part& part, const Floats& standOff,
                        BlockWalls& walls) const {
    constexpr float kBrushing = 0.6F;  // [m/s]
    constexpr float kResting = 0.1F;   // [m/s]; what is slower is always firm
    const Floats lowest = part.height - max(duration_ * part.normal.dot(part.velocity - probe.velocity), 0);
    const Floats::Mask touches = part.isUnder & (lowest < max(block.thickness, probe.depth) + body_->spacing);
    if (!any(touches)) return;
    walls.walls[walls.size++] = {
        select(touches, part.normal, Vec3fs::Zero()), part.velocity,
        select(touches, part.normal.dot(probe.place) - part.height + standOff, -1),
        recoveryFrom(standOff - part.height, block.thickness, part.velocity, 0.7F * body_->spacing, probe.agitation),
        max(part.firmness, smoothstep(Floats(kBrushing), kResting, part.velocity.norm()))};
}

/// Pinched cloth keeps to the part that wears it, and the other gives way: between two hard walls it would shake, or be
/// squeezed out (Baraff, Witkin and Kass 2003).
void BodyStage::addPinch(const ParticleBlock& block, const Probe& probe, const Part& first, const Part& second,
                         BlockWalls& walls) const {
    constexpr float kSunk = 0.25F;      // spacings that it may lie in its own part, and still keep to that
    constexpr float kYielding = 1.25F;  // times the room that it lacks, by which the other gives way
    const auto wearing = [&](const Part& part) { return part.normal.dot(probe.outward) + 2 * part.firmness; };
    const auto closing = [&](const Part& part) { return duration_ * part.normal.dot(part.velocity - probe.velocity); };
    const Floats::Mask swaps =
        second.isUnder & (second.height > -kSunk * body_->spacing) & (wearing(second) > wearing(first));
    const auto pick = [&](const Part& a, const Part& b) -> Part {
        return {select(swaps, a.normal, b.normal), select(swaps, a.velocity, b.velocity),
                select(swaps, a.height, b.height), select(swaps, a.firmness, b.firmness),
                select(swaps, a.isUnder, b.isUnder)};
    };
    const Floats pinch = select(second.isUnder, smoothstep(Floats(0), -0.7F, first.normal.dot(second.normal)), 0);
    const Floats room = first.height + second.height - max(closing(first) + closing(second), 0);
    const Floats lack = pinch * max(2 * block.thickness - room, 0);
    const Floats given = min(lack / 2, max(block.thickness, 0));
    addWall(block, probe, pick(first, second), block.thickness + given - kYielding * lack, walls);
    addWall(block, probe, pick(second, first), block.thickness - given, walls);
}

Floats BodyStage::addWalls(const ParticleBlock& block, const Probe& probe, BlockWalls& walls) const {
    static thread_local Near near;
    const Floats::Mask isFree = block.inverseMass > 0;
    const Floats reach = reachOf(*body_, block, probe, duration_);
    near.points = tree_.findNear(probe.place, select(isFree, reach, -1));
    if (near.points.empty()) return reach;
    near.squared.resize(std::max(near.squared.size(), near.points.size()));
    Floats heights = reach;
    inlined([&, &found = near] {
        Floats nearest = kNoneNear;
        Ints seeds = 0;
        for (int i = 0; i < count(found.points); ++i) {
            found.squared[i] = (probe.place - everyLane(points_.values()[found.points[i]])).squaredNorm();
            seeds = select(found.squared[i] < nearest, Ints(found.points[i]), seeds);
            nearest = min(nearest, found.squared[i]);
        }
        Part first = blend(found, probe.place, seeds, nearest);
        // Past its reach, the nearest of the points that were found may be on the far side of a limb.
        first.isUnder &= isFree & ((first.height > 0) | (nearest < square(reach)));
        heights = select(first.isUnder, first.height, reach);
        if (const std::optional<Part> second = opposite(found, probe.place, first))
            addPinch(block, probe, first, *second, walls);
        else
            addWall(block, probe, first, block.thickness, walls);
    });
    return heights;
}

std::vector<RestGap> restGaps(const ContactBody& body, std::span<const DrapeParticle> particles, float reach) {
    BodyStage stage;
    stage.set(body, body.rest, regionAround(body.rest.points, 0));
    std::vector<RestGap> gaps(particles.size());
#pragma omp parallel for schedule(dynamic, 64)
    for (int p = 0; p < count(gaps); ++p) {
        const Vec3fs place = Vec3fs::all(particles[p].rest);
        BlockWalls walls;
        stage.addWalls({.inverseMass = 1}, {place, Vec3fs::Zero(), Vec3fs::Zero(), reach}, walls);
        for (const WallBlock& wall : std::span(walls.walls).first(walls.size))
            gaps[p] = {std::min(gaps[p].height, (wall.normal.dot(place) - wall.level)[0]), wall.normal[0]};
    }
    return gaps;
}

}  // namespace sinew
