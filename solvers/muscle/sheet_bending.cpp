#include "solvers/muscle/sheet_bending.hpp"

namespace sinew {

SheetBending::SheetBending(int fibres, std::span<const BeamNodes> rest, std::span<const Girth> girths)
    : fibres_(fibres) {
    constexpr double kBendWidth = 10;      // in half-thicknesses: a sheet resists in full any bend that is narrower
    constexpr double kMostRigidity = 0.5;  // any more, and the passes overshoot where a fan is sheared
    constexpr double kLeastChord = 1e-6;   // [m]
    const int rows = count(rest) / fibres;
    for (int s = rows; s + rows < count(rest); ++s) {
        if (s % rows == 0 || s % rows == rows - 1) continue;
        const Vec3s tangent = (rest[s + 1].position - rest[s - 1].position).normalized();
        const Vec3s athwart = (rest[s + rows].position - rest[s - rows].position).across(tangent);
        const Doubles chord = athwart.norm() + kLeastChord;
        const Vec3s offset = (rest[s].position - rest[s - rows].position) * (1 / (athwart.squaredNorm() + 1e-18));
        bows_.push_back({s % rows * fibres + s / rows, offset.dot(athwart), offset.dot(tangent.cross(athwart)), chord,
                         kMostRigidity * min(square(kBendWidth * girths[s].narrow / chord), 1)});
    }
}

void SheetBending::relax(std::span<NodeSupport> supports) const {
    constexpr int kPasses = 3;
    const auto at = [&](int node) -> Vec3s& { return supports[node].target.position; };
    inlined([&] {
        for (int pass = 0; pass < kPasses; ++pass) {
            for (const auto& [node, share, height, chord, rigidity] : bows_) {
                const Vec3s tangent = (at(node + fibres_) - at(node - fibres_)).normalized();
                const Vec3s athwart = (at(node + 1) - at(node - 1)).across(tangent);
                const Doubles flattening = min(chord / (athwart.norm() + 1e-9), 1);  // a spread arch is no higher
                const Vec3s bend = (at(node) - at(node - 1)).across(tangent) - share * athwart -
                                   height * flattening * tangent.cross(athwart);
                // The edges stay, since a neighbouring sheet may share one.
                const Doubles before = node % fibres_ > 1 ? clamp(1 - share, 0, 1) : 0;
                const Doubles after = node % fibres_ + 2 < fibres_ ? clamp(share, 0, 1) : 0;
                const Vec3s move = bend * (rigidity / (1 + square(before) + square(after)));
                at(node) -= move;
                at(node - 1) += before * move;
                at(node + 1) += after * move;
            }
        }
    });
}

}  // namespace sinew
