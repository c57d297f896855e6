/// Takes cloth and hair through a frame, in stages that each find their contacts afresh.
#pragma once

#include <functional>

#include "solvers/garment/drape_solver.hpp"

namespace sinew {

/// What garments see of the body at one time, from an origin that travels with it.
struct DrapeWearer {
    Vec3 origin = Vec3::Zero();
    std::vector<Vec3f> body{};   ///< the points of the ContactBody's mesh
    std::vector<Vec3f> goals{};  ///< by particle
    std::vector<Quatf> turns{};  ///< of those goals, from the bind pose
};

/// The plane of an obstacle, near one particle.
struct DrapeObstacle {
    Vec3f normal = Vec3f::Zero();    ///< zero if there is none
    float distance = 0;              ///< [m]
    Vec3f velocity = Vec3f::Zero();  ///< [m/s]
};

/// The world around the wearer, over one stage.
struct DrapeSurroundings {
    Vec3f wind = Vec3f::Zero();              ///< [m/s]
    float calming = 0;                       ///< further damping [1/s]
    float agitation = 0;                     ///< the least of DrapeStage's, as in a wind [m/s]
    std::vector<DrapeObstacle> obstacles{};  ///< by particle; or empty
};

class Draper {
public:
    /// For the stage that starts at `share` of the frame, with the particles at `positions` from `origin`.
    using Surround =
        std::function<DrapeSurroundings(float share, const Vec3& origin, std::span<const Vec3f> positions)>;

    /// At rest on the wearer's goals, which travel at `velocity`. `body` may be null.
    void reset(const DrapeSystem& system, const ContactBody* body, const DrapeWearer& wearer, const Vec3f& velocity);
    /// On to `wearer`, in `duration` seconds.
    void step(const DrapeSystem& system, const ContactBody* body, const DrapeWearer& wearer, float duration,
              const Surround& surround = {});

    [[nodiscard]] const ContactBody::Pose& bodyPose() const { return last_.body; }

    std::vector<Vec3f> positions;  ///< by particle, from the wearer's origin
    std::vector<Quatf> frames;     ///< of a rod's particles, from the bind pose

private:
    /// A DrapeWearer, by block.
    struct Posture {
        Vec3 origin = Vec3::Zero();
        ContactBody::Pose body;
        std::vector<Vec3fs> goals, anchors, lifts, outwards;
        std::vector<Quatf> turns;  ///< by particle
    };

    [[nodiscard]] static Posture postureOf(const DrapeSystem& system, const ContactBody* body,
                                           const DrapeWearer& wearer);
    /// Each fills in its part of a stage that starts `share` of the way to `next`, which is `duration` [s] after the
    /// last.
    void drive(const DrapeSystem& system, const Posture& next, float share, float duration, DrapeStage& stage) const;
    void turnRodRests(const DrapeSystem& system, const Posture& next, float share, DrapeStage& stage);
    void addBodyWalls(const DrapeSystem& system, const ContactBody& body, const Posture& next, float share,
                      float duration, BodyStage& posed, DrapeStage& stage);
    /// Finds the positions, normals and frames, `share` of the way from the last posture to `next`.
    void orient(const DrapeSystem& system, const Posture& next, float share);

    Posture last_;
    Vec3f velocity_ = Vec3f::Zero();  ///< of the origin, from which the particles' are taken [m/s]
    float refinement_ = 1;            ///< as in DrapeStage
    std::vector<float> agitations_;   ///< as in DrapeStage
    std::vector<Floats> firmness_;    ///< by LinkBatch: 0 where a link is creased, and 1 where it is not
    std::vector<Vec3fs> rodRests_;    ///< as in DrapeStage, but before their goals turn them
    DrapeState state_;
    std::vector<Floats> depths_;  ///< by block, as BodyStage::Probe takes them
    LayerTracker layers_;
};

}  // namespace sinew
