#pragma once

#include "engine/formats/fbx/fbx_scene.hpp"

namespace sinew {

/// The properties that place an FBX model under its parent. Any of them may have keys.
struct FbxTransform {
    enum Property {
        kTranslation,
        kRotation,
        kScaling,
        kPreRotation,
        kPostRotation,
        kRotationOffset,
        kRotationPivot,
        kScalingOffset,
        kScalingPivot
    };
    static constexpr std::array<std::string_view, 9> kNames{"Lcl Translation", "Lcl Rotation",  "Lcl Scaling",
                                                            "PreRotation",     "PostRotation",  "RotationOffset",
                                                            "RotationPivot",   "ScalingOffset", "ScalingPivot"};

    explicit FbxTransform(const FbxObject& model);

    /// T Roff Rp Rpre R Rpost^-1 Rp^-1 Soff Sp S Sp^-1, as the FBX SDK's manual gives it.
    [[nodiscard]] LocalTransform local() const;
    /// Between Euler angles in the model's order [degrees] and a rotation.
    [[nodiscard]] Quat rotationOf(const Vec3& angles) const;
    [[nodiscard]] Vec3 anglesOf(const Quat& rotation) const;

    std::array<Vec3, kNames.size()> values;
    std::array<int, 3> axes{0, 1, 2};  ///< in the order that they turn
};

/// From a model's geometry to the model. Its children do not inherit this.
[[nodiscard]] Affine geometricTransform(const FbxObject& model);

}  // namespace sinew
