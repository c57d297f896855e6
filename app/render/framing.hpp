/// Cameras that find and follow the figure.
#pragma once

#include "app/render/camera.hpp"
#include "engine/output/maps/texture_maps.hpp"
#include "engine/runtime/frame.hpp"

namespace sinew {

/// The space that a shot fills. It travels over the ground with the figure, and keeps the world's heights.
struct ShotSpace {
    explicit ShotSpace(const Model& model);

    Box3 bounds;
    double heading = 0;  ///< the way that the figure mostly faces, about +Y from +Z [rad]
    std::optional<double> floor;
};

enum class Subject { Body, Face };

/// A turntable camera that keeps its place relative to its subject.
struct Orbit {
    Subject subject = Subject::Body;
    Vec3 pan = Vec3::Zero();
    double yaw = 0;
    double pitch = 0;
    double distance = 1;
    int joint = -1;             ///< that carries the face
    Vec3 focus = Vec3::Zero();  ///< the middle of the face, in the bind pose

    [[nodiscard]] static Orbit framing(const Body& body, const ShotSpace& space, Subject subject, double aspect);
    [[nodiscard]] Camera camera(const Body& body, const ShotSpace& space, const Frame& frame) const;
    bool operator==(const Orbit&) const = default;
};

/// The shot's camera, in a picture of that `aspect`, which its frame fills from side to side.
[[nodiscard]] Camera shotCameraAt(const Model& model, const ShotSpace& space, const Frame& frame, double aspect);

/// A square of skin, for a close-up.
struct SkinPatch {
    int triangle = 0;  ///< of the shown surface
    Vec3f weights = Vec3f::Constant(1.0F / 3);
    double width = 0.005;  ///< [m]

    /// Where the skin is much stretched and squeezed: behind the elbow, or on the forehead.
    [[nodiscard]] static SkinPatch usual(const Model& model, Subject subject);
    /// Throws if the region's centre is off the skin.
    [[nodiscard]] static SkinPatch inRegion(const RenderSurface& surface, const UvRegion& region);

    [[nodiscard]] Vec3f centre(const RenderSurface& surface, const Frame& frame) const;
    [[nodiscard]] PrincipalStretch stretch(const RenderSurface& surface, const Frame& frame) const;
    /// Straight on, with +V up as in a baked map.
    [[nodiscard]] Camera camera(const RenderSurface& surface, const Frame& frame) const;
    bool operator==(const SkinPatch&) const = default;
};

}  // namespace sinew
