/// All of a body's beams as one linear system. Each has been solved against its neighbours as they last stood; this
/// finds the corrections after which the fascia and the contacts between them balance too.
#pragma once

#include "solvers/muscle/block_tridiagonal.hpp"

namespace sinew {

/// The force on a node for each metre that a node of another beam moves: tie * move + press * (press . move).
struct BeamLink {
    int node;  ///< among the batch's free nodes
    int lane;
    int other;   ///< among all nodes
    double tie;  ///< [N/m]
    Vec3 press;  ///< along the contact's normal [sqrt(N/m)]
};

/// One batch's rows of the system.
struct CoupledBatch {
    BlockFactor factor;                    ///< of its beams' own matrix, which holds their own ends of the links
    std::array<int, kBatch> firstNodes{};  ///< the number of each lane's first free node among all nodes
    std::vector<BeamLink> links;
    std::vector<Vec6s> corrections;  ///< by free node; a batch that takes no part has none
};

struct CoupledSolve {
    int iterations = 0;
    double residual = 0;  ///< |b - A x| / |b|, measured afresh
    int worstBatch = 0;   ///< with the largest part of that
    int worstLane = 0;
};

/// Solves (M - L) x = L `moves` by GMRES, preconditioned from the right by the batches' factors of M, where L holds
/// the links. `moves` are how far each node is from where its neighbours took it to be [m]; they are used up.
[[nodiscard]] CoupledSolve solveCoupled(std::span<CoupledBatch> batches, std::span<Vec3> moves, double tolerance);

}  // namespace sinew
