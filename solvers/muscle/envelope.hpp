/// The deep fascia, which keeps a muscle's path inside the body at any bend. It is the skin as the bones alone carry
/// it, so the simulated skin still never pushes a muscle.
#pragma once

#include "solvers/geometry/triangle_tree.hpp"
#include "solvers/geometry/tube.hpp"
#include "solvers/muscle/muscle_path.hpp"

namespace sinew {

/// The points of an Envelope's cloth and their unit normals, as the bones alone carry them.
struct EnvelopePose {
    const PointField& points;  ///< relative to `origin`
    const PointField& normals;
    Vec3 origin;
};

class Envelope {
public:
    /// `cloth` is a part of `skin` whose first `freeCount` points may hold muscles in. `size` is the body's, against an
    /// adult human's.
    Envelope(std::span<const TubeSection> restSections, const TriangleTree& skin, const TriangleMesh& cloth,
             int freeCount, float size);

    /// How far out the centres of a batch's section may go, near `position`.
    [[nodiscard]] PathLimit limit(const std::array<int, kBatch>& firstSections, int section, const EnvelopePose& skin,
                                  const Vec3s& position) const;

private:
    static constexpr int kSamples = 12;
    /// Points of the cloth that are spread over the skin around one section.
    struct SkinPatch {
        std::array<int, kSamples> samples{};
        int size = 0;
        float highest = 0;  ///< the signed distance that the section may reach [m]
    };

    std::vector<SkinPatch> patches_;
};

}  // namespace sinew
