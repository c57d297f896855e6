/// A flat muscle: fibres side by side, joined into a membrane and tied softly to their paths, as a BeamMuscle is.
/// Nodes are numbered across the fibres first: node = row * fibres + fibre. Sections run along each fibre in turn.
#pragma once

#include "solvers/muscle/membrane.hpp"
#include "solvers/muscle/sheet_bending.hpp"

namespace sinew {

class SheetMuscle {
public:
    /// By section. A node's X is along its fibre and its Z normal to the sheet, which is twice `narrow` thick.
    /// `seat` is RestMuscle's, along the narrow axis.
    SheetMuscle(int fibres, std::vector<BeamNodes> rest, std::vector<Girth> girths, const Doubles& seat);

    void pose(const MuscleMaterial& material, std::span<const BeamNodes> paths, const Doubles& activation,
              Membrane& membrane) const;
    void shape(const MuscleMaterial& material, std::span<const BeamNodes> nodes, const Doubles& activation,
               const Vec3& origin, std::span<MuscleSection> sections) const;

    [[nodiscard]] int nodeOf(int section) const { return nodes_[section]; }
    [[nodiscard]] const Doubles& restVolume() const { return restVolume_; }

private:
    struct Cell {
        MembraneElement element;
        Deformation axes;  ///< at rest, in the frame of its first node
    };
    [[nodiscard]] Doubles thickness(int section) const { return 2 * girths_[section].narrow; }
    void addCell(const Triangle& sections);
    void measureAreas(std::span<MuscleSection> sections) const;
    void tieNodes(const MuscleMaterial& material, std::span<const BeamNodes> paths, const Doubles& activation,
                  Membrane& membrane) const;
    void makeElements(const MuscleMaterial& material, const Doubles& activation, Membrane& membrane) const;
    [[nodiscard]] Doubles keepVolume(const MuscleMaterial& material, const Doubles& activation,
                                     std::span<MuscleSection> sections) const;
    void orient(std::span<const BeamNodes> nodes, std::span<MuscleSection> sections) const;

    int fibres_;
    int rows_;
    std::vector<BeamNodes> rest_;
    std::vector<Girth> girths_;
    SheetBending bending_;
    std::vector<int> nodes_;
    std::vector<Doubles> gather_;  ///< 1 at mid-belly, negative towards the ends
    std::vector<Doubles> restAreas_;
    std::vector<Cell> cells_;
    Doubles seat_;
    Doubles restVolume_ = 0;
    Doubles restSurfaceVolume_ = 0;  ///< as sheetVolume() measures it
    Doubles restLength_ = 0;
};

}  // namespace sinew
