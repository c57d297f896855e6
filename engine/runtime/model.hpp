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
struct ReliefProbe;
struct Tissue;
struct DrapeSystem;
struct ColliderMotion;
struct BoundFix;
class ShotCamera;

/// Frame numbers, inclusive.
struct FrameRange {
    int first = 1;
    int last = 1;

    [[nodiscard]] int size() const { return last - first + 1; }
};

/// What a keyed layer adds to a map, by surface point.
struct MapFade {
    int map;
    Curve keys;
    std::vector<float> added;

    bool operator==(const MapFade&) const = default;
};

struct Model {
    Scene scene;
    std::shared_ptr<const Body> body;
    std::shared_ptr<const RenderSurface> surface;    ///< outlasts an edit of the muscles' layout
    std::shared_ptr<const ReliefProbe> reliefProbe;  ///< null if that surface has no relief
    std::shared_ptr<const Firing> firing;
    std::shared_ptr<const Motion> clip;    ///< as its file gives it
    std::shared_ptr<const Motion> motion;  ///< that clip, cycled and placed
    std::shared_ptr<const Face> face;
    std::shared_ptr<const WrinkleRig> wrinkles;
    SceneSettings settings{};
    std::vector<MuscleSettings> muscles;
    std::vector<Vec3f> shapeDeltas;  ///< by surface point, in the bind pose
    SkinMaps maps;                   ///< with every layer in full, until keyedAt() fades some
    std::vector<MapFade> fades;
    std::vector<std::shared_ptr<const BoundFix>> fixes;  ///< as in the actor
    std::shared_ptr<const Tissue> tissue;
    std::shared_ptr<const DrapeSystem> drape;  ///< null without loose cloth or hair
    std::vector<std::shared_ptr<const ColliderMotion>> colliders;
    std::vector<std::shared_ptr<const ColliderMotion>> props;  ///< those, before they are placed
    std::shared_ptr<const ColliderMotion> presence;            ///< what other actors press on; null if there are none
    std::vector<std::shared_ptr<const ColliderMotion>> partners;  ///< the others' presences
    std::shared_ptr<const ShotCamera> camera;
    /// The other actors' models, in the scene's order. Only the model of the actor in hand has them.
    std::vector<std::shared_ptr<const Model>> others;
    double duration = 0;                 ///< of the shot [s]
    Vec3 groundVelocity = Vec3::Zero();  ///< as InverseDynamics finds it
    std::optional<double> floor;         ///< the height at which flesh meets it [m]

    /// The frames that the longest motion covers or, for a single pose, that the face does.
    [[nodiscard]] FrameRange shot() const;
    /// [s] from the motion's first frame.
    [[nodiscard]] double timeOf(int frame) const { return (frame - scene.startFrame) / scene.fps; }
    [[nodiscard]] int substeps() const { return settings.substeps; }
    [[nodiscard]] double stepTime() const { return 1 / (scene.fps * settings.substeps); }
    /// [s]; a giant's flesh is slower, and takes longer to settle.
    [[nodiscard]] double preroll() const;
    [[nodiscard]] RateStencil stencil() const { return {settings.scheme, stepTime()}; }
    /// Whether a frame of the one can be drawn with the other.
    [[nodiscard]] bool hasPointsOf(const Model& other) const { return body == other.body && surface == other.surface; }
    /// Whether it can go on from the flesh and the skin that `other` has simulated.
    [[nodiscard]] bool continues(const Model& other) const {
        return body->flesh == other.body->flesh && motion == other.motion && stepTime() == other.stepTime() &&
               timeOf(0) == other.timeOf(0);
    }
    /// Whether the two give the same frames, though they may be drawn differently.
    [[nodiscard]] bool simulatesAs(const Model& other) const;
    /// Whether they give the same frames but for cloth and hair.
    [[nodiscard]] bool movesBodyAs(const Model& other) const;
    /// Whether their settings give the same muscles, on the same body and motion.
    [[nodiscard]] bool movesMusclesAs(const Model& other) const;
};

/// Takes the body and the motion from `previous` where the scene's changes leave them valid.
[[nodiscard]] std::shared_ptr<const Model> compile(const Scene& scene, const Warn& warn,
                                                   const Model* previous = nullptr);

/// Every actor's model, in the scene's order.
[[nodiscard]] std::vector<std::shared_ptr<const Model>> castOf(const std::shared_ptr<const Model>& model);
/// With its keyed settings as they are on that frame. `previous`, an earlier result, spares it work.
[[nodiscard]] std::shared_ptr<const Model> keyedAt(const std::shared_ptr<const Model>& model, int frame,
                                                   const Model* previous = nullptr);
/// Likewise, but only for drawing a finished frame or baking its maps. It may point at `model`, and not own it.
[[nodiscard]] std::shared_ptr<const Model> lookAt(const Model& model, int frame);

/// For a body and a motion that were made in memory.
[[nodiscard]] std::shared_ptr<const Model> compile(const Scene& scene, std::shared_ptr<const Body> body,
                                                   std::shared_ptr<const Motion> motion,
                                                   const Model* previous = nullptr);

}  // namespace sinew
