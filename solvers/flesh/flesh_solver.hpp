/// Flesh on a lattice, solved for its displacement u from a moving guide:
///
///     m u'' = f(guide + u) + contact - k u - m c u' + m load,
///
/// with a kick where the guide changes its velocity, which is between steps.
///
/// Steps are short and explicit (symplectic Euler), with the attachments and the drag implicit. A node whose stiffness
/// would outrun the step is given the mass to bear it, and that extra mass has drag and dry friction, and takes no
/// load.
///
/// Cells are summed in fixed runs, each into slots of its own, so the result is the same at any thread count.
#pragma once

#include <memory>

#include "solvers/flesh/flesh_material.hpp"
#include "solvers/flesh/lattice.hpp"

namespace sinew {

class FleshContacts;

/// A lattice and its material, laid out for the solver.
struct FleshModel;
[[nodiscard]] std::shared_ptr<const FleshModel> makeFleshModel(const Lattice& lattice, const FleshMaterial& material);

/// What drives the flesh at the end of a step, by node.
struct FleshDrive {
    std::vector<Vec3f> guide;     ///< where the skeleton takes it [m]
    std::vector<Vec3f> bulge;     ///< how the muscles move it from there [m]
    std::vector<Vec3f> load;      ///< an acceleration [m/s^2]
    std::vector<float> firmness;  ///< a factor on the shear modulus and the tissue's attachment
    std::vector<Vec3f> kick{};    ///< a change of velocity at the step's start [m/s]; may be empty
    float calming = 0;            ///< further drag, to bring it to rest before a shot [1/s]
};

class FleshSolver {
public:
    FleshSolver();
    FleshSolver(const FleshSolver& other);
    FleshSolver& operator=(const FleshSolver& other);
    ~FleshSolver();

    /// At rest on the guide.
    void reset(const FleshModel& model, const FleshDrive& drive);
    /// `duration` [s] is taken in that many steps. `contacts` may be null.
    void step(const FleshModel& model, const FleshDrive& drive, float duration, int steps, FleshContacts* contacts);

    /// By node; the fourth number is padding.
    [[nodiscard]] std::span<const Vec4f> positions() const;
    [[nodiscard]] std::span<const Vec4f> velocities() const;  ///< relative to the guide
    /// The least of the Jacobians at a cell's corners.
    [[nodiscard]] float soundness(int cell) const;
    /// The cells that were found inside out or rolled over at the last step's start, and were let go of.
    [[nodiscard]] std::span<const int> tangledCells() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace sinew
