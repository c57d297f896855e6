#include "engine/runtime/flesh_system.hpp"

#include <utility>

#include "engine/rigging/flesh/underlay.hpp"
#include "engine/rigging/tissue.hpp"
#include "engine/runtime/bone_slips.hpp"

namespace sinew {
namespace {

/// Full activation makes the flesh in a muscle this many times stiffer.
constexpr float kFiringFirmness = 4;
/// A capture's harder jolts are its noise; this is approached smoothly [m/s^2].
constexpr float kHardestJolt = 60;
/// About critical, so that the flesh is still when the shot starts [1/s].
constexpr float kLeadInDrag = 50;

/// A row has some thirty nodes, and one running sum would wait on itself at each.
Vec4f interleavedSum(std::span<const Influence> row, std::span<const Vec4f> nodes) {
    Vec4f even = Vec4f::Zero();
    Vec4f odd = row.size() % 2 == 0 ? even : Vec4f(row.back().weight * nodes[row.back().joint]);
    for (std::size_t k = 1; k < row.size(); k += 2) {
        even += row[k - 1].weight * nodes[row[k - 1].joint];
        odd += row[k].weight * nodes[row[k].joint];
    }
    return even + odd;
}

}  // namespace

/// Poses the guide and the boundary, and measures the anatomy under that.
void FleshSystem::follow(const Model& model, const StepPose& pose, const MuscleShapes& muscles) {
    const FleshRig& rig = *model.body->flesh;
    const Tissue& tissue = *model.tissue;
    rig.guide.skin(pose.skinning, drive_.guide, nodeRotations_);
    rig.boundaryPoints.skin(pose.skinning, skinned_, boundaryRotations_);
    push_.measure(model, pose, muscles, skinned_, boundaryRotations_);
    drive_.bulge.resize(drive_.guide.size());
    drive_.firmness.resize(drive_.guide.size());
    paddedGuide_.resize(drive_.guide.size());
#pragma omp parallel for
    for (int n = 0; n < count(drive_.guide); ++n) {
        const int above = rig.nodeBoundaryPoints[n];
        paddedGuide_[n] = padded(drive_.guide[n] *= rig.scale);
        drive_.bulge[n] = rig.scale * tissue.bulgeShares[n] * (1 - rig.heldShares[n]) * push_.bulges[above];
        drive_.firmness[n] = 1 + (kFiringFirmness - 1) * tissue.muscleShares[n] * push_.efforts[above];
    }
}

/// The model already carries gravity, so flesh feels only its change of direction, and the guide's acceleration.
void FleshSystem::findLoads(const Model& model, const StepPose& pose) {
    const FleshRig& rig = *model.body->flesh;
    const Vec3 travel = pose.origin - origin_;
    const Vec3f originChange = (travel - originTravel_).cast<float>() * rig.scale;
    const auto step = static_cast<float>(model.stepTime()) / rig.timeScale;
    const auto jiggle = static_cast<float>(model.settings.skinJiggle);
    drive_.calming = kLeadInDrag * (1 - pose.arrival);
    drive_.load.resize(lastGuide_.size());
    drive_.kick.resize(lastGuide_.size());
#pragma omp parallel for
    for (int n = 0; n < count(lastGuide_); ++n) {
        const Vec3f own = drive_.guide[n] - lastGuide_[n];
        const Vec3f jolt = (own - guideTravels_[n] + originChange) * (pose.arrival / (step * step));
        const Vec3f gravity = static_cast<float>(kGravity) * (nodeRotations_[n] * Vec3f::UnitY() - Vec3f::UnitY());
        const Vec3f felt = jolt / std::sqrt(1 + jolt.squaredNorm() / (kHardestJolt * kHardestJolt));
        drive_.load[n] = jiggle * gravity;
        // The guide runs straight through a step, so all of that comes at the start.
        drive_.kick[n] = -jiggle * step * felt;
        guideTravels_[n] = own;
        lastGuide_[n] = drive_.guide[n];
    }
    originTravel_ = travel;
}

void FleshSystem::embed(const Model& model, const EmbeddedPoints& embedded, std::span<Vec3f> points) const {
    const float size = 1 / model.body->flesh->scale;
    const std::span<const Vec4f> nodes = solver_.positions();
#pragma omp parallel for
    for (int p = 0; p < count(embedded.freedom); ++p) {
        if (embedded.freedom[p] == 0) continue;
        const float detail = embedded.skinningDetail[p];
        Vec4f carried = interleavedSum(embedded.weights[p], nodes);
        if (detail > 0) carried -= detail * interleavedSum(embedded.weights[p], paddedGuide_);
        const Vec3f move = size * carried.head<3>() - (1 - detail) * points[p];
        points[p] += embedded.freedom[p] * move;
    }
}

void FleshSystem::squash(const Model& model, std::span<TubeSection> sections) const {
    const FleshRig& rig = *model.body->flesh;
    if (rig.isEmpty()) return;
    const std::span<const Vec4f> nodes = solver_.positions();
    const float gain = static_cast<float>(model.settings.skinBlend) / rig.scale;
    std::vector<Vec3f> moves(drive_.guide.size());
    for (int n = 0; n < count(moves); ++n) moves[n] = gain * (nodes[n].head<3>() - drive_.guide[n] - drive_.bulge[n]);
    model.body->underlay->squash.apply(model.body->anatomy, rig.lattice, moves, sections);
}

void FleshSystem::placeBoundary(const Model& model, const StepPose& pose) {
    const FleshRig& rig = *model.body->flesh;
    boundary_ = skinned_;
    embed(model, rig.onBoundary, boundary_);
    moves_.resize(boundary_.size());
#pragma omp parallel for
    for (int p = 0; p < count(boundary_); ++p) {
        moves_[p] = boundary_[p] - skinned_[p];
        if (const Vec3f& delta = pose.shapeDeltas[rig.boundary.sources[p]]; !delta.isZero(0))
            boundary_[p] += boundaryRotations_[p] * delta;
        if (!pose.slips.empty())
            boundary_[p] +=
                slipOf(model.body->figure, pose.slips, model.body->character().weights[rig.boundary.sources[p]])
                    .cast<float>();
        boundary_[p] *= rig.scale;
    }
    touch_.measureHeadroom(boundary_, headroom_);
    origin_ = pose.origin;
    contactOrigin_ = pose.contactOrigin;
}

void FleshSystem::reset(const Model& model, const StepPose& pose, const MuscleShapes& muscles,
                        const Vec3& originVelocity) {
    *this = {};
    if (model.body->flesh->isEmpty()) return;
    follow(model, pose, muscles);
    solver_.reset(*model.tissue->flesh, drive_);
    lastGuide_ = drive_.guide;
    guideTravels_.assign(lastGuide_.size(), Vec3f::Zero());
    originTravel_ = originVelocity * model.stepTime();
    placeBoundary(model, pose);
}

void FleshSystem::step(const Model& model, const StepPose& pose, const MuscleShapes& muscles) {
    const FleshRig& rig = *model.body->flesh;
    if (rig.isEmpty()) return;
    std::vector<Vec3f> travels = std::exchange(skinned_, {});
    follow(model, pose, muscles);
    findLoads(model, pose);

    const auto duration = static_cast<float>(model.stepTime()) / rig.timeScale;
    std::vector<Vec3f> foreseen(boundary_.size());
    std::vector<float> soundness(boundary_.size(), 1.0F);
    const std::span<const Vec4f> velocities = solver_.velocities();
#pragma omp parallel for
    for (int p = 0; p < count(boundary_); ++p) {
        const Vec3f travel = (skinned_[p] - travels[p]) * rig.scale;
        foreseen[p] = boundary_[p] + travel;
        travels[p] = (1 - rig.onBoundary.freedom[p]) * travel;
        if (rig.onBoundary.freedom[p] == 0) continue;
        const SurfaceBinding& binding = rig.bindings[p];
        for (int k = 0; k < kCorners; ++k)
            foreseen[p] += duration * binding.weights[k] * velocities[binding.nodes[k]].head<3>();
        soundness[p] = smoothstep(-0.15F, 0.05F, solver_.soundness(rig.lattice.places[rig.boundary.sources[p]].cell));
    }
    contacts_.start(touch_.find(model, pose, {boundary_, foreseen, skinned_, soundness, contactOrigin_}), rig.bindings,
                    boundary_, travels, solver_.positions(), static_cast<float>(model.settings.skinFriction));
    const int steps = static_cast<int>(std::ceil(duration * static_cast<float>(model.settings.fleshRate) - 0.01F));
    solver_.step(*model.tissue->flesh, drive_, duration, std::max(steps, 1), &contacts_);
    placeBoundary(model, pose);
}

std::vector<int> FleshSystem::tangledJoints(const Model& model) const {
    const FleshRig& rig = *model.body->flesh;
    std::vector<int> joints;
    for (const int cell : solver_.tangledCells()) joints.push_back(rig.nodeJoints[rig.lattice.cells[cell][0]]);
    return joints;
}

}  // namespace sinew
