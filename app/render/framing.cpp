#include "app/render/framing.hpp"

#include "engine/animation/shot_camera.hpp"
#include "engine/rigging/face/face_frame.hpp"
#include "engine/rigging/face/head.hpp"

namespace sinew {
namespace {

/// From the crown to under the chin, in the bind pose.
Box3 portraitBox(const Figure& figure) {
    const Head head(figure);
    const std::optional<Eigen::Affine3f> face = head.eyes.empty() ? findFaceFrame(figure) : std::nullopt;
    return (face ? Box3f(Vec3f(-0.09F, -0.15F, -0.15F), Vec3f(0.09F, 0.12F, 0.05F)).transformed(*face) : head.face())
        .cast<double>();
}

}  // namespace

ShotSpace::ShotSpace(const Model& model) {
    constexpr std::size_t kFewestJoints = 12;  // of a creature
    constexpr int kPoses = 120;
    constexpr int kPoints = 600;
    const Body& body = *model.body;
    const Character& character = body.character();
    const int stride = count(character.surface.points) / kPoints + 1;
    constexpr double kFarthestPartner = 4;  // [adult m]
    Box3 partners;
    Vec3 facing = Vec3::Zero();
    for (int i = 0; i <= kPoses; ++i) {
        const double time = model.duration * i / kPoses;
        const Pose pose = toPose(character.skeleton, model.motion->sample(model.motion->takeAt(time), time));
        const Rigid root = pose.empty() ? Rigid() : pose[body.rootJoint];
        const Vec3 travel =
            pose.empty() ? Vec3::Zero() : across(root * body.figure.jointPosition(body.rootJoint), Vec3::UnitY());
        for (int p = 0; p < count(character.surface.points); p += stride)
            bounds.extend(skinLinearly(pose, character.weights[p], character.surface.points[p].cast<double>()) -
                          travel);
        for (const std::shared_ptr<const Model>& other : model.others) {
            const Skeleton& skeleton = other->body->character().skeleton;
            for (const Vec3& joint :
                 jointPositions(skeleton, toPose(skeleton, other->motion->sample(other->motion->takeAt(time), time))))
                if (const Vec3 near = joint - travel; near.norm() < kFarthestPartner * body.figure.size)
                    partners.extend(near);
        }
        facing += root.rotation * bindFacing(body.figure) * Vec3::UnitZ();
    }
    if (!partners.isEmpty()) bounds.extend(partners);
    heading = std::atan2(facing.x(), facing.z());
    // A lone arm or a bust has nothing to stand on.
    if (!body.figure.tetrapod.isComplete() &&
        (body.figure.tetrapod.hasArm() || character.skeleton.size() < kFewestJoints))
        return;
    const double lowest =
        model.scene.actor().motion.empty() ? boundsOf(character.surface.points).min().y() : bounds.min().y();
    floor = std::abs(lowest) < 0.1 * body.figure.size && !model.scene.actor().motion.empty() ? 0 : lowest;
}

Orbit Orbit::framing(const Body& body, const ShotSpace& space, Subject subject, double aspect) {
    const auto distanceFor = [&](const Vec3& sizes, double margin) {
        const double width = std::max(sizes.x(), sizes.z());
        return margin * std::max(sizes.y(), width / aspect) / Camera::kHalfHeight + width / 5;
    };
    if (subject == Subject::Body)
        return {subject, Vec3::Zero(), space.heading + (body.figure.tetrapod.isOnAllFours ? 68 : 24) * kDegree,
                7 * kDegree, distanceFor(space.bounds.sizes(), 0.53)};
    const Head head(body.figure);
    const Box3 face = portraitBox(body.figure);
    return {subject,    Vec3::Zero(), 16 * kDegree, 2 * kDegree, distanceFor(face.sizes(), 0.49),
            head.joint, face.center()};
}

Camera Orbit::camera(const Body& body, const ShotSpace& space, const Frame& frame) const {
    Rigid mount{Quat::Identity(), space.bounds.center() - frame.origin.y() * Vec3::UnitY()};
    if (subject == Subject::Face)
        mount = (joint >= 0 && joint < count(frame.joints) ? frame.joints[joint] : Rigid()) *
                Rigid{bindFacing(body.figure), focus};
    const Quat turn =
        mount.rotation * fromRotationVector(yaw * Vec3::UnitY()) * fromRotationVector(-pitch * Vec3::UnitX());
    return {mount.translation + pan, turn, distance, {distance / 20, distance + 4 * space.bounds.diagonal().norm()}};
}

Camera shotCameraAt(const Model& model, const ShotSpace& space, const Frame& frame, double aspect) {
    const CameraSample sample = model.camera->at(frame.number, model.scene.startFrame, model.scene.fps);
    const Vec3 eye = sample.placement.translation / model.motion->scale - frame.origin;
    const double size = space.bounds.diagonal().norm();
    const double distance = std::max(eye.norm(), 0.1 * size);
    const Quat& turn = sample.placement.rotation;
    return {eye - turn * Vec3(0, 0, distance), turn,        distance, {distance / 30, distance + 8 * size},
            sample.halfWidth / aspect,         sample.shift};
}

SkinPatch SkinPatch::usual(const Model& model, Subject subject) {
    const Figure& figure = model.body->figure;
    const RenderSurface& surface = *model.surface;
    const Box3 head = portraitBox(figure);
    Vec3 near = head.center() + bindFacing(figure) * Vec3(0.12, 0.23, 0.45).cwiseProduct(head.sizes());
    const DeformJoints::LimbJoints& arm =
        figure.deformJoints.limb(LimbType::Arm, figure.tetrapod.arms[kLeft].exists() ? kLeft : kRight);
    if (subject == Subject::Body && arm.joints.exists())
        near = figure.jointPosition(arm.joints.middle) + arm.frames.upper * Vec3(-0.05, -0.04, 0) * figure.size;
    const SurfaceHit hit = surface.skin.nearest(near.cast<float>());
    return {surface.skinTriangles[hit.triangle], hit.weights};
}

SkinPatch SkinPatch::inRegion(const RenderSurface& surface, const UvRegion& region) {
    const Vec3f centre(static_cast<float>(region.center().x()), static_cast<float>(region.center().y()), 0);
    for (const int t : surface.skinTriangles) {
        if (!surface.character.hasUvs(t)) continue;
        const UvChart chart = surface.tension.chart(t, surface.character.uvsOf(t));
        Mat3f corners = Mat3f::Zero();
        corners.topRows<2>() << chart.uvs[0], chart.uvs[1], chart.uvs[2];
        const Vec3f weights = nearestInTriangle(centre, corners.col(0), corners.col(1), corners.col(2));
        if (!chart.uvPerMetre.isZero(0) && (corners * weights - centre).norm() < 1e-6F)
            return {t, weights, region.sizes().y() / std::sqrt(std::abs(chart.uvPerMetre.determinant()))};
    }
    throw Error("{}: has no skin at the centre of that --map-region. Give a window that lies on its UVs.",
                surface.character.source);
}

Vec3f SkinPatch::centre(const RenderSurface& surface, const Frame& frame) const {
    const Triangle& points = surface.character.surface.triangles[triangle];
    return weights[0] * frame.shown()[points[0]] + weights[1] * frame.shown()[points[1]] +
           weights[2] * frame.shown()[points[2]];
}

PrincipalStretch SkinPatch::stretch(const RenderSurface& surface, const Frame& frame) const {
    const std::vector<Strain> strains = surface.tension.pointStrains(frame.shown());
    const UvChart chart = surface.tension.chart(triangle, {Vec2f::Zero(), Vec2f::UnitX(), Vec2f::UnitY()});
    Strain sum = Strain::Zero();
    for (int c = 0; c < 3; ++c)
        sum += weights[c] * changeFrame(strains[surface.character.surface.triangles[triangle][c]], chart.fromPoint[c]);
    return principalStretch(sum);
}

Camera SkinPatch::camera(const RenderSurface& surface, const Frame& frame) const {
    const Triangle& points = surface.character.surface.triangles[triangle];
    const Vec3 first = (frame.shown()[points[1]] - frame.shown()[points[0]]).cast<double>();
    const Vec3 second = (frame.shown()[points[2]] - frame.shown()[points[0]]).cast<double>();
    Vec3 up = first;
    if (surface.character.hasUvs(triangle)) {
        const std::array<Vec2f, 3> uvs = surface.character.uvsOf(triangle);
        const Vec2f a = uvs[1] - uvs[0];
        const Vec2f b = uvs[2] - uvs[0];
        up = (second * a.x() - first * b.x()) * std::copysign(1.0, a.x() * b.y() - a.y() * b.x());
    }
    const Vec3 normal = first.cross(second).normalized();
    const double distance = width / (2 * Camera::kHalfHeight);
    return {centre(surface, frame).cast<double>(),
            frameFrom(up.cross(normal), up),
            distance,
            {0.8 * distance, 3 * distance}};
}

}  // namespace sinew
