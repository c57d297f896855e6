#pragma once

#include <optional>

#include "engine/rigging/figure/figure.hpp"
#include "engine/rigging/skinning/skinning.hpp"
#include "solvers/geometry/tube.hpp"

namespace sinew {

/// A rigid bone, in the bind pose.
struct Bone {
    /// Swings the bone about one end so that its other end follows another deform joint, as the radius does around the
    /// ulna.
    struct Aim {
        Vec3 pivot;
        Vec3 end;
        int deformJoint;
        Vec3 hinge = Vec3::Zero();  ///< the unit axis that it swings about, if it has one
    };

    std::string name;
    TriangleMesh mesh;
    std::vector<Influence> influences;
    std::optional<Aim> aim;
    std::vector<TubeSection> core;  ///< what muscles are held off; empty on all but long bones
    Polygons polygons;              ///< as modelled; empty if the mesh's triangles are all there is

    [[nodiscard]] Rigid placement(const Pose& deformJoints, const DualQuaternions& blender) const;
};

/// Makes a long bone of a limb follow its joint without the flesh's spread of twist. The two of a forearm cross as the
/// hand turns. Other bones stay as they are.
void bindToLimb(const Figure& figure, Bone& bone);

}  // namespace sinew
