#include "engine/formats/fbx/fbx_transform.hpp"

namespace sinew {
namespace {

Quat eulerRotation(const Vec3& degrees, const std::array<int, 3>& axes = {0, 1, 2}) {
    Quat rotation = Quat::Identity();
    for (const int axis : axes) rotation = fromRotationVector(Vec3::Unit(axis) * degrees[axis] * kDegree) * rotation;
    return rotation;
}

}  // namespace

FbxTransform::FbxTransform(const FbxObject& model) {
    constexpr std::array<std::array<int, 3>, 6> kOrders{
        {{0, 1, 2}, {0, 2, 1}, {1, 2, 0}, {1, 0, 2}, {2, 0, 1}, {2, 1, 0}}};
    for (int p = 0; p < count(values); ++p) values[p] = model.vector(kNames[p], p == kScaling ? 1 : 0);
    const FbxRecord* isActive = model.property("RotationActive", false);
    if (isActive != nullptr && isActive->value(FbxObject::kFirstValue).whole() == 0)
        values[kPreRotation] = values[kPostRotation] = Vec3::Zero();
    else if (const std::int64_t order = model.whole("RotationOrder", 0); order >= 0 && order < count(kOrders))
        axes = kOrders[order];
}

Quat FbxTransform::rotationOf(const Vec3& angles) const { return eulerRotation(angles, axes); }

Vec3 FbxTransform::anglesOf(const Quat& rotation) const {
    const Vec3 lastFirst = rotation.toRotationMatrix().eulerAngles(axes[2], axes[1], axes[0]) / kDegree;
    Vec3 angles;
    for (int i = 0; i < 3; ++i) angles[axes[i]] = lastFirst[2 - i];
    return angles;
}

LocalTransform FbxTransform::local() const {
    const Quat rotation = eulerRotation(values[kPreRotation]) * rotationOf(values[kRotation]) *
                          eulerRotation(values[kPostRotation]).conjugate();
    const Vec3 scaledOrigin =
        values[kScalingOffset] + values[kScalingPivot] - values[kScaling].cwiseProduct(values[kScalingPivot]);
    return {values[kTranslation] + values[kRotationOffset] + values[kRotationPivot] +
                rotation * (scaledOrigin - values[kRotationPivot]),
            rotation, values[kScaling]};
}

Affine geometricTransform(const FbxObject& model) {
    Affine transform = Affine::Identity();
    transform.translation() = model.vector("GeometricTranslation", 0);
    transform.linear() = eulerRotation(model.vector("GeometricRotation", 0)).toRotationMatrix() *
                         model.vector("GeometricScaling", 1).asDiagonal();
    return transform;
}

}  // namespace sinew
