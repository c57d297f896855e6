/// A flat muscle's resistance to bending across its fibres. Each fibre is draped by itself, so without it the paths
/// would pleat and cross wherever neighbours are held differently.
#pragma once

#include "solvers/muscle/beam_muscle.hpp"

namespace sinew {

class SheetBending {
public:
    /// `rest` and `girths` run along each of the `fibres` in turn.
    SheetBending(int fibres, std::span<const BeamNodes> rest, std::span<const Girth> girths);

    /// Draws the targets towards the cross-sections that they had at rest, whatever their size and place. `supports`
    /// are numbered across the fibres first. The attachments stay.
    void relax(std::span<NodeSupport> supports) const;

private:
    /// Where a node of an inner fibre lies against the chord between those beside it, as seen along its fibre.
    struct CrossBow {
        int node;
        Doubles share;     ///< of the way along the chord
        Doubles height;    ///< off it, over its length
        Doubles chord;     ///< [m]
        Doubles rigidity;  ///< the share of a change that one pass takes out
    };

    int fibres_;
    std::vector<CrossBow> bows_;
};

}  // namespace sinew
