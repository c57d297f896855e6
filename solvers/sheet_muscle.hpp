/// A flat muscle: fibres side by side, joined into a membrane and tied softly to their paths, as a BeamMuscle is.
/// Nodes are numbered across the fibres first: node = row * fibres + fibre. Sections run along each fibre in turn.
#pragma once

#include "solvers/membrane.hpp"
#include "solvers/muscle_material.hpp"
#include "solvers/tube.hpp"

namespace sinew {

class SheetMuscle {
public:
    /// All three run along each fibre in turn. A node's X is along its fibre and its Z normal to the sheet.
    SheetMuscle(int fibres, std::vector<BeamNode> rest, std::vector<double> thickness, std::vector<double> belly);

    void pose(const MuscleMaterial& material, std::span<const BeamNode> paths, double activation,
              Membrane& membrane) const;
    void shape(const MuscleMaterial& material, std::span<const BeamNode> nodes, double activation, const Vec3& origin,
               std::span<TubeSection> sections) const;

    [[nodiscard]] int nodeOf(int section) const { return section % rows_ * fibres_ + section / rows_; }
    [[nodiscard]] double restVolume() const { return restVolume_; }

private:
    struct Cell {
        MembraneElement element;
        Triangle sections;
        Corners rest;
    };
    template <class PositionOf>
    [[nodiscard]] std::vector<double> areasAround(const PositionOf& at) const;

    int fibres_;
    int rows_;
    std::vector<BeamNode> rest_;
    std::vector<double> thickness_;  ///< [m]
    std::vector<double> belly_;
    std::vector<double> restAreas_;
    std::vector<Cell> cells_;
    double restVolume_ = 0;
    double restLength_ = 0;
};

}  // namespace sinew
