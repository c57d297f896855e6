#include "engine/runtime/skin_system.hpp"

namespace sinew {
namespace {

/// Under 6 mm of fat, skin rings at 22 Hz along the normal and at 7 Hz along the surface; under more, slower.
/// Where the skinning stretches it, the anchors are a poor guide, so they hold less.
ClothMaterial skinMaterial(const Model& model, int block, const Floats& areaRatio) {
    const Floats stretched = smoothstep(1.1F, 2.0F, areaRatio);
    constexpr float kFatDensity = 920;  // [kg/m^3]
    constexpr float kDermis = 0.002F;   // [m]
    const SceneSettings& settings = model.settings;
    const auto map = [&](SkinMap which) { return gather(model.maps[which], model.body->skin.blocks[block].points); };
    const Floats stiffness = map(kStiffnessMap);
    const Floats sliding = map(kSlidingMap);
    const auto size = static_cast<float>(model.body->figure.size);
    return {.massPerArea = kFatDensity * (blockOf(model.fat, block) + kDermis * size),
            .springStiffness = static_cast<float>(settings.skinStiffness * size) * stiffness,
            .bendingStiffness = static_cast<float>(0.02F * settings.skinBending * size * size * size) * stiffness,
            .mostBending = static_cast<float>(12 * settings.skinBending),
            .normalAttachment = 1.5e5F / size * (1 - 0.6F * map(kContactMap)) * (1 - 0.8F * stretched),
            .tangentAttachment = 1.5e4F / size / max(sliding, 0.1F),
            .flattening = 0.8F * smoothstep(1.0F, 1.6F, areaRatio),
            .dampingRatio = static_cast<float>(settings.skinDamping) * map(kDampingMap),
            .slideLimit = static_cast<float>(settings.skinSliding * size) * sliding,
            .jiggle = {static_cast<float>(settings.skinJiggle), kHardestPull}};
}

/// The share of the muscles' bulge that comes through the fat. Deep in a fold none shows.
Floats muscleEffect(const Model& model, int block, const Floats& crushed) {
    const Floats depth = blockOf(model.fat, block) * static_cast<float>(1 / (0.025 * model.body->figure.size));
    return static_cast<float>(model.settings.skinMuscles) * (1 - crushed) / (1 + depth * depth);
}

/// What decays is dropped before it gets so small that arithmetic on it crawls.
Floats faded(const Floats& value) { return select(abs(value) < 1e-12F, 0, value); }
Vec3fs faded(const Vec3fs& value) { return {faded(value.x), faded(value.y), faded(value.z)}; }

/// Fat blurs the step from one muscle to the next.
Vec3fs smoothedMoves(const Model& model, const PointField& moves, int block) {
    const Cloth& cloth = model.body->skin.cloth;
    const Floats blur = square(static_cast<float>(0.003 * model.body->figure.size) + 0.7F * blockOf(model.fat, block));
    Vec3fs sum = moves.block(block).xyz;
    Floats total = 1;
    for (const ClothSprings& spring : cloth.springs[block]) {
        const Floats weight = select(spring.other != pointsOf(block), blur / (blur + square(spring.restLength)), 0);
        sum += weight * moves.gather(spring.other).xyz;
        total += weight;
    }
    return sum * select(cloth.blocks[block].isFree, 1 / total, 0);
}

}  // namespace

/// Also leaves the points' contacts, as depths at their skinned positions.
Vec3fs SkinSystem::followMuscles(const Model& model, const MuscleShapes& muscles, int b, const Vec3fs& skinned) {
    Flesh& flesh = flesh_[b];
    ClothAnchor& anchor = anchors_[b];
    const Floats effect = muscleEffect(model, b, flesh.crushed);
    Floats activation = 0;
    Vec3fs sway = Vec3fs::Zero();
    flesh.rise = 0;
    for (int k = 0; const MuscleTie& tie : model.body->skin.ties[b]) {
        ClothContact& contact = anchor.contacts[k++] = {};
        if (!any(tie.weight > 0)) continue;
        const MuscleLift lift =
            liftOf(muscles.sections, tie, skinned, anchor.normal, static_cast<float>(model.body->figure.size));
        const Vec3fs before = gather(muscles.sways, lift.hit.element);
        flesh.rise += tie.weight * lift.nearer;
        activation += tie.weight * lift.facing * gather(muscles.sectionActivations, lift.hit.element);
        sway += tie.weight * mix(before, gather(muscles.sways, lift.hit.element + 1), lift.hit.fraction);
        contact = {mix(anchor.normal, lift.hit.normal, lift.facing / 2).normalized(),
                   effect * lift.nearer * smoothstep(0, 0.15F, tie.weight),
                   select(tie.weight > 0, Floats(static_cast<float>(1e7 * model.settings.skinContact)), 0)};
    }
    flesh.definition = static_cast<float>(model.settings.skinDefinition) * smoothstep(0, 0.6F, activation);
    return effect * flesh.rise * anchor.normal +
           static_cast<float>(model.settings.skinMuscles) * sway.across(anchor.normal);
}

void SkinSystem::startAnchors(const Model& model, const StepPose& pose, const MuscleShapes& muscles,
                              const Vec3f& originAcceleration, int b) {
    const SkinBlock& rest = model.body->skin.blocks[b];
    const Vec3fs skinned = pose.skin.points.block(b).xyz;
    const Floats areaRatio = pose.skin.normals.block(b).w;
    ClothAnchor& anchor = anchors_[b];
    anchor.material = skinMaterial(model, b, areaRatio);
    anchor.rotation = pose.skin.rotations[b];
    anchor.detail = anchor.rotation * gather(pose.shapeDeltas, rest.points);
    anchor.position = skinned + anchor.detail;
    anchor.normal = anchor.rotation * rest.normal;
    anchor.load = anchor.rotation.gravityChange() - Vec3fs::all(originAcceleration);
    const Floats thickening = blockOf(model.fat, b) * (1 / clamp(areaRatio, 0.7F, 1.7F) - 1);
    fields_[0].setBlock(b, followMuscles(model, muscles, b, skinned) + thickening * anchor.normal);
}

void SkinSystem::raiseAnchors(const Model& model, const StepPose& pose, int b) {
    const Body& body = *model.body;
    Flesh& flesh = flesh_[b];
    ClothAnchor& anchor = anchors_[b];
    flesh.move = smoothedMoves(model, fields_[1], b);
    const Floats relief = flesh.definition * prominenceOf(body.skin.ties[b], body.skin.blocks[b].muscleDepth,
                                                          static_cast<float>(body.figure.size));
    flesh.rise += relief;
    for (ClothContact& contact : anchor.contacts) contact.depth -= contact.normal.dot(flesh.move);
    flesh.move += muscleEffect(model, b, flesh.crushed) * relief * anchor.normal;
    anchor.detail += flesh.move;
    // Flesh swells on the side that is squeezed, and is drawn in on the side that is stretched.
    const Floats taut = smoothstep(1.0F, 1.8F, pose.skin.normals.block(b).w);
    const Floats wanted = body.volumes.rises(swellings_, b);
    const Floats swell = wanted * select(wanted > 0, 1 - 0.25F * taut, 1);
    flesh.move += swell * anchor.normal;
    // It answers the cloth's own shape, so it takes the cloth along; with inertia in between, the two would ring.
    state_[b].anchor += (swell - flesh.swell) * anchor.normal;
    flesh.swell = swell;
    pressings_[b] = {pose.skin.points.block(b).xyz + flesh.move,
                     anchor.rotation * state_[b].rotation.conjugate() * state_[b].offset,
                     0,
                     {}};
}

/// By the share `yield` of what the creases ask.
void SkinSystem::pressAnchors(const Model& model, const StepPose& pose, float yield, int b) {
    Flesh& flesh = flesh_[b];
    ClothAnchor& anchor = anchors_[b];
    const Pressing& pressing = pressings_[b];
    const Vec3fs skinned = pose.skin.points.block(b).xyz;
    const Vec3fs press =
        select(model.body->skin.cloth.blocks[b].isFree, pressing.points - (skinned + flesh.move), Vec3fs::Zero());
    flesh.press = faded(mix(flesh.press, anchor.rotation.conjugate() * press, yield));
    flesh.crushed = faded(mix(flesh.crushed, pressing.crushed, yield));
    flesh.move += anchor.rotation * flesh.press;
    anchor.position += flesh.move;
    anchor.material.flattening = max(anchor.material.flattening, flesh.crushed);
    anchor.material.springStiffness *= 1 - flesh.crushed;  // squeezed springs would buckle into pleats
    anchor.wall = pressing.wall;
    anchor.wall.depth -= (1 - yield) * max(anchor.wall.depth - anchor.wall.normal.dot(pressing.offsets), 0);
    // The cloth as it would lie if it kept its offsets, and without the blend shapes, which may change a volume on
    // purpose.
    fields_[0].setBlock(b, skinned + flesh.move + pressing.offsets);
}

/// In a parallel region.
void SkinSystem::placeAnchors(const Model& model, const StepPose& pose, const MuscleShapes& muscles,
                              const Vec3& originAcceleration, float yield) {
    const int blocks = count(anchors_);
    parallelFor(blocks, [&](int b) { startAnchors(model, pose, muscles, originAcceleration.cast<float>(), b); });
    parallelFor(blocks, [&](int b) { fields_[1].setBlock(b, smoothedMoves(model, fields_[0], b)); });
    parallelFor(blocks, [&](int b) { raiseAnchors(model, pose, b); });
    if (model.settings.skinCreases)
        creases_.press(model.body->creases, model.body->skin.cloth, pose.deformJoints, pose.origin, pose.skin,
                       pressings_);
    parallelFor(blocks, [&](int b) { pressAnchors(model, pose, yield, b); });
}

/// In a parallel region.
void SkinSystem::findContacts(const Model& model, const StepPose& pose, bool startsFrame) {
    const Body& body = *model.body;
    const auto firmnessOf = [&](int b) {
        const Floats map = gather(model.maps[kContactMap], body.skin.blocks[b].points);
        return select(body.skin.cloth.blocks[b].isFree, map * static_cast<float>(model.settings.skinBones), 0);
    };
    if (startsFrame) {
        constexpr int kRun = 8;  // blocks; most have nothing to do
        parallelForDynamic((count(anchors_) + kRun - 1) / kRun, [&](int run) {
            for (int b = run * kRun; b < std::min((run + 1) * kRun, count(anchors_)); ++b)
                flesh_[b].boneFaces =
                    body.bones.find(b, firmnessOf(b) > 0, bones_, fields_[0].block(b).xyz, anchors_[b].normal);
        });
    }
    const auto touch = [&](int b) {
        const Vec3fs points = fields_[0].block(b).xyz;
        body.volumes.measure(body.skin, pose.skinning, b, points, body.skin.fans.areaNormals(fields_[0], b), cones_);
        ClothContact& bone = anchors_[b].contacts.back() =
            flesh_[b].boneFaces.contact(bones_, points, anchors_[b].normal);
        if (any(flesh_[b].boneFaces.bone >= 0))
            bone = {bone.normal, bone.depth + bone.normal.dot(pressings_[b].offsets), 2e7F * firmnessOf(b)};
    };
    parallelFor(count(anchors_), touch, false);
}

void SkinSystem::reset(const Model& model, const StepPose& pose, const MuscleShapes& muscles,
                       const Vec3& originVelocity) {
    const Body& body = *model.body;
    anchors_.assign(body.skin.blocks.size(), {});
    flesh_.assign(anchors_.size(), {});
    state_.assign(anchors_.size(), {});
    pressings_.resize(anchors_.size());
    for (PointField& field : fields_) field.resize(count(anchors_));
    creases_.resize(body.creases);
    swellings_.assign(body.volumes.size(), 0);
    cones_.resize(body.volumes.coneCount());
    origin_ = pose.origin;
    originMotion_ = MotionHistory<Vec3>::steady(originVelocity, model.stepTime());
#pragma omp parallel
    placeAnchors(model, pose, muscles, Vec3::Zero(), 1);
    state_ = restOnAnchors(anchors_);
}

void SkinSystem::step(const Model& model, const StepPose& pose, const MuscleShapes& muscles, bool startsFrame) {
    // Flesh takes a moment to give way in a crease. What overlaps meanwhile lies deep in it, out of sight.
    constexpr double kYieldTime = 0.025;  // [s]
    const RateStencil stencil = model.stencil();
    const Vec3 travel = pose.origin - origin_;
    bones_.clear();
    for (const Rigid& bone : pose.bones) bones_.push(bone);
#pragma omp parallel
    {
        placeAnchors(model, pose, muscles, originMotion_.accelerationAfter(travel, stencil),
                     static_cast<float>(-std::expm1(-model.stepTime() / kYieldTime)));
        findContacts(model, pose, startsFrame);
    }
    originMotion_.advance(travel, stencil);
    origin_ = pose.origin;
    model.body->volumes.balance(cones_, swellings_);
    solver_.step(model.body->skin.cloth, anchors_, stencil, model.settings.skinSweeps, state_);
}

std::vector<Vec3f> SkinSystem::surface(const Model& model, const StepPose& pose) const {
    const Figure& figure = model.body->figure;
    const SkinRig& rig = model.body->skin;
    const std::vector<Vec3f>& rest = figure.character.surface.points;
    std::vector<Vec3f> points(rest.size());
#pragma omp parallel
    {
        parallelFor(blocksFor(count(points)), [&](int b) {
            const Vec3fs shaped = blockOf(rest, b) + blockOf(pose.shapeDeltas, b);
            setBlock(points, b, pose.skinning.skin(figure.blockWeights, b, shaped).position);
        });
        parallelFor(count(state_), [&](int b) {
            const Vec3fs move = rig.blocks[b].freedom * (flesh_[b].move + state_[b].offset);
            forEachSet(rig.cloth.blocks[b].isFree, [&](int lane) { points[rig.blocks[b].points[lane]] += move[lane]; });
        });
#pragma omp for nowait
        for (int p = 0; p < count(points); ++p) {
            const auto blend = static_cast<float>(model.settings.skinBlend * model.maps[kBlendMap][p]);
            if (blend == 1) continue;
            const Vec3 linear = skinLinearly(pose.deformJoints, figure.character.weights[p],
                                             (rest[p] + pose.shapeDeltas[p]).cast<double>());
            points[p] = mix(Vec3f((linear - pose.origin).cast<float>()), points[p], blend);
        }
    }
    return points;
}

SkinRelief SkinSystem::relief(const Model& model) const {
    const SkinRig& rig = model.body->skin;
    const std::vector<float> zeros(model.body->character().surface.points.size(), 0.0F);
    SkinRelief relief{std::vector(zeros.size(), Vec3f(Vec3f::Zero())), zeros, zeros, zeros, zeros};
    for (int b = 0; b < count(state_); ++b) {
        const SkinBlock& rest = rig.blocks[b];
        const Flesh& flesh = flesh_[b];
        const Floats shows =
            static_cast<float>(model.settings.skinBlend) * gather(model.maps[kBlendMap], rest.points) * rest.freedom;
        const Vec3fs move = shows * (flesh.move + state_[b].offset);
        const Floats effect = shows * muscleEffect(model, b, flesh.crushed);
        forEachSet(rig.cloth.blocks[b].isFree, [&](int lane) {
            const int p = rest.points[lane];
            relief.moves[p] = move[lane];
            relief.rises[p] = flesh.rise[lane];
            relief.definitions[p] = flesh.definition[lane];
            relief.muscleDepths[p] = rest.muscleDepth[lane];
            relief.effects[p] = effect[lane];
        });
    }
    return relief;
}

}  // namespace sinew
