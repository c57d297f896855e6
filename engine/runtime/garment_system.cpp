#include "engine/runtime/garment_system.hpp"

#include <utility>

#include "engine/rigging/garments/wardrobe.hpp"
#include "engine/rigging/skinning/skinning.hpp"
#include "engine/runtime/obstacles.hpp"
#include "solvers/garment/drape_finish.hpp"

namespace sinew {
namespace {

Quatf blendedTurn(std::span<const Rigid> joints, std::span<const Influence> weights) {
    Eigen::Vector4d sum = Eigen::Vector4d::Zero();
    for (const auto& [joint, weight] : weights)
        sum += std::copysign(weight, sum.dot(joints[joint].rotation.coeffs())) * joints[joint].rotation.coeffs();
    return weights.empty() ? Quatf::Identity() : Quatf(sum.normalized().cast<float>());
}

/// Sines of unrelated periods, which do not repeat within a shot.
Vec3 windAt(const Model& model, double time) {
    const SceneSettings& settings = model.settings;
    const double gust =
        settings.windGusts * (std::sin(1.7 * time) + 0.6 * std::sin(4.3 * time + 1) + 0.4 * std::sin(11.3 * time)) / 2;
    const double angle = settings.windDirection * kDegree + settings.windGusts * 0.4 * std::sin(2.9 * time + 2);
    return model.groundVelocity - settings.windSpeed * (1 + gust) * Vec3(std::sin(angle), 0, std::cos(angle));
}

/// The nearest to each of `positions`, as they stand at `time`.
std::vector<DrapeObstacle> obstaclesNear(const Model& model, double time, const Vec3& origin,
                                         std::span<const Vec3f> positions) {
    constexpr float kReach = 0.06F;  // [adult m]
    const Obstacles obstacles(model, time + model.stepTime(), 0);
    std::vector<DrapeObstacle> near(obstacles.size() > 0 ? positions.size() : 0);
#pragma omp parallel for
    for (int p = 0; p < count(near); ++p) {
        float nearest = kReach * model.body->wardrobe->size;
        for (int obstacle = 0; obstacle < obstacles.size(); ++obstacle) {
            const auto hit = obstacles.nearest(obstacle, origin + positions[p].cast<double>(), nearest);
            if (!hit || hit->distance >= nearest) continue;
            nearest = std::max(hit->distance, 0.0F);
            near[p] = {hit->normal, hit->distance, hit->travel / model.stepTime()};
        }
    }
    return near;
}

/// Where the skin alone puts the groom's points.
std::vector<Vec3f> rootedStrands(const Model& model, const Frame& frame) {
    const Wardrobe& wardrobe = *model.body->wardrobe;
    const Character& character = model.body->character();
    std::vector<Vec3f> points;
    for (int first = 0; const int size : wardrobe.groom.sizes) {
        const int root = wardrobe.hair.strandRiders[first].root;
        const Quatf turn = blendedTurn(frame.joints, character.weights[root]);
        for (const int end = first + size; first < end; ++first)
            points.emplace_back(frame.skin[root] +
                                turn * (wardrobe.groom.points[first] - character.surface.points[root]));
    }
    return points;
}

/// Sets the loose points and the strands to the body's places for them, plus `moves`.
void applyMoves(const Model& model, std::span<const Vec3f> moves, Frame& frame) {
    const std::vector<int>& loose = model.body->wardrobe->loosePoints;
    const std::vector<Vec3f> before = frame.refined.empty() ? std::vector<Vec3f>() : model.surface->deform(frame.skin);
    frame.strands = rootedStrands(model, frame);
    frame.unswung.clear();
    for (int i = 0; i < count(loose); ++i)
        frame.skin[loose[i]] = frame.unswung.emplace_back(frame.skin[loose[i]]) + moves[i];
    for (int i = 0; i < count(frame.strands); ++i) frame.strands[i] += moves[loose.size() + i];
    const std::vector<Vec3f> after = before.empty() ? before : model.surface->deform(frame.skin);
    for (int p = 0; p < count(after); ++p) frame.refined[p] += after[p] - before[p];
}

void takeBackMoves(const Model& model, Frame& frame) {
    const std::vector<int>& loose = model.body->wardrobe->loosePoints;
    std::vector<Vec3f> back(loose.size() + frame.strands.size(), Vec3f::Zero());
    const std::vector<Vec3f> unswung = frame.unswung;
    for (int i = 0; i < count(loose); ++i) back[i] = unswung[i] - frame.skin[loose[i]];
    applyMoves(model, back, frame);
    for (int i = 0; i < count(loose); ++i) frame.skin[loose[i]] = unswung[i];
}

}  // namespace

GarmentSystem::Wearer GarmentSystem::wearerOf(const Model& model, std::span<const Vec3f> skin,
                                              std::span<const Rigid> joints, const Vec3& origin, double time) {
    const Wardrobe& wardrobe = *model.body->wardrobe;
    const Character& character = model.body->character();
    const std::vector<DrapeParticle>& particles = model.drape->model.particles;
    Wearer wearer{{origin}, time};
    for (const int p : wardrobe.bodyPoints) wearer.body.push_back(skin[p]);
    for (int i = 0; i < count(particles); ++i) {
        const int root = wardrobe.roots[i];
        wearer.turns.push_back(i > 0 && wardrobe.roots[i - 1] == root ? wearer.turns[i - 1]
                                                                      : blendedTurn(joints, character.weights[root]));
        wearer.goals.emplace_back(skin[root] + wearer.turns[i] * (particles[i].rest - character.surface.points[root]));
    }
    return wearer;
}

/// The body leads in by plain skinning, and takes on what the simulation adds to that as it arrives.
void GarmentSystem::leadIn(const Model& model, const ShotSegment& segment, const Frame& frame) {
    const Body& body = *model.body;
    const Character& character = body.character();
    const double start = model.timeOf(frame.number);
    const int frames = static_cast<int>(std::ceil(model.preroll() * model.scene.fps));
    std::vector<Vec3f> skin(frame.skin.size());
    const auto wearerAt = [&](int before, std::span<const Vec3f> added) {
        const double time = start - before / model.scene.fps;
        const Pose pose = segment.pose(model, time);
        const Vec3 origin =
            pose.empty() ? Vec3::Zero() : pose[body.rootJoint] * body.figure.jointPosition(body.rootJoint);
        const auto share = static_cast<float>(smoothstep(1.0, 0.4, static_cast<double>(before) / frames));
        for (const std::vector<int>* points : {&body.wardrobe->bodyPoints, &body.wardrobe->roots})
            for (const int p : *points)
                skin[p] =
                    (skinLinearly(pose, character.weights[p], character.surface.points[p].cast<double>()) - origin)
                        .cast<float>() +
                    (added.empty() ? Vec3f::Zero() : Vec3f(share * added[p]));
        return wearerOf(model, skin, pose, origin, time);
    };
    *this = {};
    (void)wearerAt(0, {});
    std::vector<Vec3f> added = frame.skin;
    for (int p = 0; p < count(added); ++p) added[p] -= skin[p];
    const Wearer first = wearerAt(frames, added);
    time_ = first.time;
    draper_.reset(*model.drape, body.wardrobe->body.get(), first,
                  ((wearerAt(frames - 1, added).origin - first.origin) * model.scene.fps).cast<float>());
    for (int before = frames - 1; before > 0; --before)
        stepTo(model, wearerAt(before, added), segment.arrival(model, start - before / model.scene.fps));
}

void GarmentSystem::stepTo(const Model& model, const Wearer& next, float arrival) {
    constexpr float kLeadInDamping = 15;  // [1/s]
    draper_.step(*model.drape, model.body->wardrobe->body.get(), next, static_cast<float>(1 / model.scene.fps),
                 [&](float share, const Vec3& origin, std::span<const Vec3f> positions) {
                     const double time = mix(time_, next.time, share);
                     // Obstacles appear on arrival, and cloth must then be free to come out of them.
                     DrapeSurroundings around{
                         windAt(model, time).cast<float>(), kLeadInDamping * (1 - arrival),
                         arrival < 1 ? kFullAgitation : static_cast<float>(model.settings.windSpeed)};
                     if (arrival == 1) around.obstacles = obstaclesNear(model, time, origin, positions);
                     return around;
                 });
    time_ = next.time;
}

/// The least move can bring pinched hair out on another side. So a point that has hardly moved keeps its correction.
void GarmentSystem::relaxHair(const Wardrobe& wardrobe, std::span<Vec3f> places) {
    constexpr float kTolerance = 0.0005F;  // [adult m]
    if (hairStarts_.empty()) hairStarts_.assign(places.begin(), places.end());
    for (int p = 0; p < count(places); ++p)
        if ((places[p] - hairStarts_[p]).norm() > kTolerance * wardrobe.size) hairStarts_[p] = places[p];
    std::vector<Vec3f> relaxed = hairStarts_;
    relaxOntoBody(*wardrobe.hairMesh, wardrobe.body.get(), draper_.bodyPose(), relaxed);
    for (int p = 0; p < count(places); ++p) places[p] += relaxed[p] - hairStarts_[p];
}

void GarmentSystem::findMoves(const Model& model, const Frame& frame) {
    const Wardrobe& wardrobe = *model.body->wardrobe;
    const std::vector<DrapeParticle>& particles = model.drape->model.particles;
    const std::vector<float>& holds = model.maps[kHoldMap];
    const auto blend = static_cast<float>(model.settings.garmentBlend * model.settings.skinBlend);
    std::vector<Vec3f>& moves = moves_[1];
    moves.clear();
    if (wardrobe.cloth.wrap) {
        if (!proxy_) proxy_.emplace(wardrobe.cloth.mesh);
        proxy_->move({draper_.positions.begin(), draper_.positions.begin() + count(wardrobe.cloth.sources)});
        moves = wardrobe.cloth.wrap->deform(wardrobe.body ? coverBody(*proxy_, *wardrobe.body, draper_.bodyPose())
                                                          : proxy_->mesh().points);
        // Held cloth keeps all that following the skin gives it, and the proxy does the rest.
        for (int r = 0; r < count(moves); ++r) {
            const int p = wardrobe.cloth.riders[r];
            moves[r] = blend * smoothstep(1.0F, 0.9F, holds[p]) * (moves[r] - frame.skin[p]);
        }
    }
    const auto ride = [&](const HairGuides::Rider& rider, const Vec3f& rest, const Vec3f& rooted, float hold) -> Vec3f {
        const auto carried = [&](int p) -> Vec3f {
            return draper_.positions[p] + draper_.frames[p] * (rest - particles[p].rest);
        };
        Vec3f move = Vec3f::Zero();
        for (const auto& [guide, along, weight] : rider.shares) {
            if (guide < 0) break;
            const int span = std::min(static_cast<int>(along), count(wardrobe.hair.guides[guide].points) - 2);
            const int first = wardrobe.firstParticles[guide] + span;
            move += weight * (mix(carried(first), carried(first + 1), along - static_cast<float>(span)) - rooted);
        }
        return (1 - hold) * move;
    };
    if (wardrobe.hairMesh) {
        std::vector<Vec3f> places;
        for (const int p : wardrobe.hairPoints) places.push_back(frame.skin[p]);
        for (int i = 0; const HairGuides::Rider& rider : wardrobe.hair.meshRiders)
            places[i++] += ride(rider, model.body->character().surface.points[rider.root], frame.skin[rider.root],
                                holds[rider.root]);
        relaxHair(wardrobe, places);
        for (int i = 0; const HairGuides::Rider& rider : wardrobe.hair.meshRiders)
            moves.emplace_back(blend * smoothstep(1.0F, 0.9F, holds[rider.root]) *
                               (places[i++] - frame.skin[rider.root]));
    }
    const std::vector<Vec3f> rooted = rootedStrands(model, frame);
    const std::vector<Vec3f>& groomed = wardrobe.groom.points;
    for (int p = 0; const int size : wardrobe.groom.sizes) {
        for (const int first = p; p < first + size; ++p) {
            const HairGuides::Rider& rider = wardrobe.hair.strandRiders[p];
            Vec3f place = rooted[p] + blend * ride(rider, groomed[p], rooted[p], rider.hold);
            // A strand on the outside of its guide's bend falls short of it, and does not stretch.
            if (p > first) {
                const Vec3f before = rooted[p - 1] + moves.back();
                place = before + (place - before).normalized() * (groomed[p] - groomed[p - 1]).norm();
            }
            moves.emplace_back(place - rooted[p]);
        }
    }
}

void GarmentSystem::dress(const Model& model, const ShotSegment& segment, bool leadsIn, Frame& frame) {
    if (!frame.unswung.empty()) takeBackMoves(model, frame);
    if (leadsIn) leadIn(model, segment, frame);
    stepTo(model, wearerOf(model, frame.skin, frame.joints, frame.origin, model.timeOf(frame.number)), 1);
    moves_[0] = moves_[1];
    findMoves(model, frame);
    applyMoves(model, moves_[1], frame);
}

void GarmentSystem::dressBetween(const Model& model, float share, Frame& frame) const {
    std::vector<Vec3f> moves = moves_[1];
    for (int i = 0; i < count(moves_[0]); ++i) moves[i] = mix(moves_[0][i], moves[i], share);
    applyMoves(model, moves, frame);
}

}  // namespace sinew
