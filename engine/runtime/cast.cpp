#include "engine/runtime/cast.hpp"

#include "engine/animation/collider_motion.hpp"
#include "engine/animation/shot_camera.hpp"
#include "engine/core/text.hpp"
#include "engine/rigging/flesh/flesh_rig.hpp"
#include "engine/rigging/skinning/skinning.hpp"

namespace sinew {
namespace {

using ColliderPointer = std::shared_ptr<const ColliderMotion>;

Pose skeletonAt(const Body& body, const Motion& motion, double time) {
    return toPose(body.character().skeleton, motion.sample(motion.takeAt(time), time));
}

/// The flesh's boundary, by plain skinning.
ColliderPointer presenceOf(const Model& model) {
    const FleshRig& flesh = *model.body->flesh;
    if (flesh.isEmpty()) return nullptr;
    const auto pointsAt = [body = model.body, motion = model.motion](double time) {
        const Character& character = body->character();
        const Pose pose = skeletonAt(*body, *motion, time);
        std::vector<Vec3f> points;
        for (const int p : body->flesh->boundary.sources)
            points.emplace_back(
                skinLinearly(pose, character.weights[p], character.surface.points[p].cast<double>()).cast<float>());
        return points;
    };
    return std::make_shared<const ColliderMotion>(
        ColliderMotion{TriangleTree({pointsAt(0), flesh.boundary.mesh.triangles}), pointsAt, flesh.onBoundary.freedom});
}

/// The number of the actor whose joint carries the prop.
int carrierOf(const Scene& scene, const Collider& prop) {
    const int actor = prop.actor.empty() ? 0 : scene.findActor(prop.actor);
    if (actor < 0)
        throw Error("{}: is attached to \"{}\", which is no actor. Give one of {}.", prop.file.string(),
                    excerpt(prop.actor), joined(scene.actorLabels(), ", "));
    return actor;
}

ColliderPointer placedProp(const ColliderPointer& raw, const Collider& prop, const Model& carrier) {
    if (prop == Collider{prop.file}) return raw;
    Eigen::Affine3d local(Eigen::Translation3d(Vec3(prop.position.data())));
    for (int axis = 2; axis >= 0; --axis)
        local.rotate(fromRotationVector(prop.turn[axis] * kDegree * Vec3::Unit(axis)));
    local.scale(prop.scale);
    int joint = -1;
    if (!prop.joint.empty()) {
        std::vector<std::string> names;
        for (const Joint& each : carrier.body->character().skeleton) names.push_back(each.name);
        joint = static_cast<int>(std::ranges::find(names, prop.joint) - names.begin());
        if (joint == count(names))
            throw Error("{}: is attached to \"{}\", which is no joint of {}.{} `sinew info` lists them.",
                        prop.file.string(), excerpt(prop.joint), carrier.scene.actor().label(),
                        didYouMean(prop.joint, names));
        local.pretranslate(carrier.body->figure.jointPosition(joint));
    }
    const auto pointsAt = [raw, local, joint, body = carrier.body, motion = carrier.motion](double time) {
        const Rigid carried = joint < 0 ? Rigid() : skeletonAt(*body, *motion, time)[joint];
        std::vector<Vec3f> points = raw->pointsAt ? raw->pointsAt(time) : raw->rest.mesh().points;
        for (Vec3f& point : points) point = (carried * Vec3(local * point.cast<double>())).cast<float>();
        return points;
    };
    ColliderMotion placed{TriangleTree({pointsAt(0), raw->rest.mesh().triangles}), nullptr};
    if (joint >= 0 || raw->pointsAt) placed.pointsAt = pointsAt;
    return std::make_shared<const ColliderMotion>(std::move(placed));
}

bool movesAsBefore(const Model& model, const Model* before) {
    return before != nullptr && before->body == model.body && before->motion == model.motion;
}

/// Props and the camera take their units from the first actor, if their files declare none.
void furnish(std::span<const std::shared_ptr<Model>> cast, std::span<const Model* const> before, const Warn& warn) {
    Model& first = *cast[0];
    const Scene& scene = first.scene;
    const Model* last = before[0] != nullptr && before[0]->body == first.body ? before[0] : nullptr;
    for (int c = 0; c < count(scene.colliders); ++c) {
        const Collider& prop = scene.colliders[c];
        const int carrier = carrierOf(scene, prop);
        const bool isRead = last != nullptr && c < count(last->props) && last->scene.colliders[c].file == prop.file;
        first.props.push_back(
            isRead ? last->props[c]
                   : std::make_shared<const ColliderMotion>(readCollider(prop.file, first.body->character(), warn)));
        const bool isPlaced = isRead && last->scene.colliders[c] == prop &&
                              (prop.joint.empty() || movesAsBefore(*cast[carrier], before[carrier]));
        first.colliders.push_back(isPlaced ? last->colliders[c] : placedProp(first.props[c], prop, *cast[carrier]));
    }
    if (last != nullptr && last->scene.camera == scene.camera)
        first.camera = last->camera;
    else if (!scene.camera.empty())
        first.camera = std::make_shared<const ShotCamera>(scene.camera, first.body->character().space, warn);
}

}  // namespace

void joinCast(std::span<const std::shared_ptr<Model>> cast, std::span<const Model* const> before, const Warn& warn) {
    furnish(cast, before, warn);
    if (cast.size() == 1) return;
    double duration = 0;
    for (int a = 0; a < count(cast); ++a) {
        cast[a]->presence =
            movesAsBefore(*cast[a], before[a]) && before[a]->presence ? before[a]->presence : presenceOf(*cast[a]);
        duration = std::max(duration, cast[a]->duration);
    }
    for (const std::shared_ptr<Model>& model : cast) {
        model->duration = duration;
        model->props = cast[0]->props;
        model->colliders = cast[0]->colliders;
        model->camera = cast[0]->camera;
        for (const std::shared_ptr<Model>& other : cast)
            if (other != model && other->presence) model->partners.push_back(other->presence);
    }
}

}  // namespace sinew
