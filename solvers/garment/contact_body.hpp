/// The body as cloth and hair meet it: a cloud of points with normals, blended into a smooth surface by moving least
/// squares. A plane that jumped from one point to the next would shake the cloth that lies on it.
#pragma once

#include <optional>

#include "solvers/garment/drape_system.hpp"
#include "solvers/garment/point_tree.hpp"

namespace sinew {

class ContactBody {
public:
    struct Pose {
        std::vector<Vec3fs> points, normals;
    };

    /// Triangles much wider than `pointSpacing` [m] are filled with more points. The last two are by point, or empty:
    /// what is worn on it under the cloth [m], and from 0 to 1 how far it only brushes cloth aside.
    ContactBody(const TriangleMesh& mesh, float pointSpacing, std::vector<float> paddings = {},
                std::span<const float> brushing = {});

    /// From the mesh's points.
    [[nodiscard]] Pose pose(std::span<const Vec3f> points) const;

    float spacing;
    Pose rest;
    std::vector<Floats> firmness;  ///< by point of a pose: 0 if it brushes cloth aside, and 1 if it is hard

private:
    struct Sample {
        Triangle corners;
        Vec3f weights;
    };

    std::vector<Triangle> triangles_;
    std::vector<float> paddings_;
    std::vector<Sample> samples_;
};

/// A plane for each particle of a block. Heights are along its normal, which is zero if there is none.
struct WallBlock {
    Vec3fs normal, velocity;
    Floats level;     ///< that the particle stays above, at the stage's start [m]
    Floats recovery;  ///< the speed at which a particle that lies under that level rises [m/s]
    Floats firmness;  ///< as in ContactBody
};

/// For a particle of `thickness` that lies `under` a wall's level [m]. Only by that rise can a wall that stands still
/// put energy into cloth. So it is left out for a little way under, and is no faster than the wall's own motion and the
/// `agitation` [m/s] allow; and it is slow unless the particle lies `deep` [m].
[[nodiscard]] Floats recoveryFrom(const Floats& under, const Floats& thickness, const Vec3fs& wallVelocity, float deep,
                                  float agitation);

/// The walls that a block may meet. Later ones prevail.
struct BlockWalls {
    std::array<WallBlock, 3> walls;
    int size = 0;
};

/// The body over a stretch of time that is short enough for its contacts to be planes.
class BodyStage {
public:
    /// A block of particles at the stage's start.
    struct Probe {
        Vec3fs place, velocity;
        Vec3fs outward;       ///< as DrapeParticle's, turned
        Floats depth;         ///< how far inside the body it may lie [m]
        float agitation = 0;  ///< as in DrapeStage [m/s]
    };

    /// It starts `share` of the way between two poses that are `interval` apart, and lasts `duration` [s]. Only what
    /// comes into `region` is kept.
    void set(const ContactBody& body, const ContactBody::Pose& from, const ContactBody::Pose& to, float share,
             float interval, float duration, const Box3f& region);
    /// Standing still.
    void set(const ContactBody& body, const ContactBody::Pose& pose, const Box3f& region);
    /// Within which a block looks for the body [m].
    [[nodiscard]] static Floats reachOf(const ContactBody& body, const ParticleBlock& block, const Probe& probe,
                                        float duration);

    /// Adds the walls of the nearest part and, for what lies between two parts, of the other. Returns how high the
    /// particles lie over the nearest, as far as that is within their reach [m].
    Floats addWalls(const ParticleBlock& block, const Probe& probe, BlockWalls& walls) const;

private:
    struct Near;
    struct Part;
    [[nodiscard]] Part blend(const Near& near, const Vec3fs& place, const Ints& seeds, const Floats& squared) const;
    /// The other part that each particle lies between with `first`, if any does.
    [[nodiscard]] std::optional<Part> opposite(const Near& near, const Vec3fs& place, const Part& first) const;
    void addWall(const ParticleBlock& block, const Probe& probe, const Part& part, const Floats& standOff,
                 BlockWalls& walls) const;
    void addPinch(const ParticleBlock& block, const Probe& probe, const Part& first, const Part& second,
                  BlockWalls& walls) const;

    const ContactBody* body_ = nullptr;
    float duration_ = 0;
    PointField points_;  ///< with their firmness
    PointField normals_, velocities_;
    PointTree tree_;
};

/// How a point lies over the body at rest.
struct RestGap {
    float height = INFINITY;  ///< over the nearest wall; infinite if there is none [m]
    Vec3f normal = Vec3f::Zero();
};

/// By particle, for those within `reach` [m].
[[nodiscard]] std::vector<RestGap> restGaps(const ContactBody& body, std::span<const DrapeParticle> particles,
                                            float reach);

}  // namespace sinew
