/// What cloth and hair are about to touch: the body, and other cloth.
#pragma once

#include "solvers/garment/drape_solver.hpp"
#include "solvers/geometry/triangle_tree.hpp"

namespace sinew {

/// The body's surface as contact sees it: each of its points is a small plane.
struct ContactBody {
    explicit ContactBody(TriangleMesh restMesh);

    TriangleMesh rest;
    std::vector<Vec3f> restNormals;
    std::vector<float> radii;     ///< by point, of its plane [m]
    std::vector<float> paddings;  ///< by point: what is worn on it, under the cloth [m]
    Ragged<int> neighbours;
    TriangleTree tree;  ///< of the points
};

/// Each particle follows the nearest point of the body and, where it lies between two parts, one on the other part.
class BodyTracker {
public:
    /// The body's points move `from` and `to` over the stage. Fills the first two of each particle's walls.
    void findWalls(const ContactBody& body, std::span<const Vec3f> from, std::span<const Vec3f> to,
                   const DrapeModel& model, const DrapeSolver& solver, DrapeStage& stage);

private:
    std::vector<std::array<int, 2>> tracked_;
    std::optional<TriangleTree> tree_;
    int stages_ = 0;
};

/// Each particle is kept on its side of the nearest cloth that is not its own neighbourhood.
class LayerTracker {
public:
    /// `reach` is a little over the particles' spacing [m], and `gap` what two layers keep between them.
    void findPairs(const DrapeModel& model, const DrapeSolver& solver, float reach, float gap,
                   std::vector<DrapePair>& pairs);

private:
    std::vector<DrapePair> last_;  ///< by particle; `inner` is -1 if it has none
    std::vector<Vec3f> restNormals_;
    int stages_ = 0;
};

}  // namespace sinew
