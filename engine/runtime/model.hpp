/// A compiled scene: constant, and shared between threads. A step reads it and advances a separate state.
#pragma once

#include "engine/animation/firing.hpp"
#include "engine/animation/motion.hpp"
#include "engine/core/error.hpp"
#include "engine/rigging/render_surface.hpp"
#include "engine/rigging/skin_maps.hpp"
#include "engine/scene/scene.hpp"

namespace sinew {

class Face;
class WrinkleRig;
struct Tissue;
struct ColliderMotion;

/// Frame numbers, inclusive.
struct FrameRange {
    int first = 1;
    int last = 1;

    [[nodiscard]] int size() const { return last - first + 1; }
};

struct Model {
    Scene scene;
    std::shared_ptr<const Body> body;
    std::shared_ptr<const RenderSurface> surface;
    std::shared_ptr<const Firing> firing;
    std::shared_ptr<const Motion> motion;
    std::shared_ptr<const Face> face;
    std::shared_ptr<const WrinkleRig> wrinkles;
    SceneSettings settings{};
    std::vector<MuscleSettings> muscles;
    std::vector<Vec3f> shapeDeltas;  ///< by surface point, in the bind pose
    SkinMaps maps;
    std::shared_ptr<const Tissue> tissue;
    std::vector<std::shared_ptr<const ColliderMotion>> colliders;
    Vec3 groundVelocity = Vec3::Zero();  ///< as InverseDynamics finds it
    std::optional<double> floor;         ///< the height at which flesh meets it [m]

    /// The frames that the motion covers or, if it is a single pose, that the face does.
    [[nodiscard]] FrameRange shot() const;
    /// [s] from the motion's first frame.
    [[nodiscard]] double timeOf(int frame) const { return (frame - scene.startFrame) / scene.fps; }
    [[nodiscard]] int substeps() const { return settings.substeps; }
    [[nodiscard]] double stepTime() const { return 1 / (scene.fps * settings.substeps); }
    [[nodiscard]] RateStencil stencil() const { return {settings.scheme, stepTime()}; }
    /// Whether the two give the same frames, though they may be drawn differently.
    [[nodiscard]] bool simulatesAs(const Model& other) const;
    /// Whether their settings give the same muscles, on the same body and motion.
    [[nodiscard]] bool movesMusclesAs(const Model& other) const;
};

/// Takes the body and the motion from `previous` where the scene's changes leave them valid.
[[nodiscard]] std::shared_ptr<const Model> compile(const Scene& scene, const Warn& warn,
                                                   const Model* previous = nullptr);

/// For a body and a motion that were made in memory.
[[nodiscard]] std::shared_ptr<const Model> compile(const Scene& scene, std::shared_ptr<const Body> body,
                                                   std::shared_ptr<const Motion> motion,
                                                   const Model* previous = nullptr);

}  // namespace sinew
