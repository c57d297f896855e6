/// Skin against skin, where a limb folds against its own other half, the trunk or the other thigh. A PartingSheet lies
/// between the two sides of each crease. Unlike contact of points with triangles, it cannot tangle.
#pragma once

#include "engine/rigging/skin/crease_layout.hpp"
#include "solvers/skin/parting_sheet.hpp"

namespace sinew {

/// A figure's creases, with their members by block.
struct Creases {
    /// The part that one block has in one crease. Its other points have no side.
    struct Members {
        int crease;
        int block;
        Floats side = 0;
        Floats gap = 0;
    };

    Creases(const Figure& figure, const SkinRig& rig);

    float size;
    std::vector<Crease> list;
    Ragged<Members> byCrease;
    Ragged<Members> byBlock;
};

/// One block of the cloth, as the creases take it and leave it.
struct Pressing {
    Vec3fs points;
    Vec3fs offsets;  ///< at about which the cloth lies from them
    Floats crushed;  ///< from 0 to 1
    ClothContact wall;
};

/// Holds the scratch space of a step.
class CreaseSolver {
public:
    void resize(const Creases& creases);

    /// Presses the free points apart, and bulges them around the contact. `pose` takes the bind pose to their frame,
    /// less `origin`. Every thread of a parallel region calls it.
    void press(const Creases& creases, const Cloth& cloth, std::span<const Rigid> pose, const Vec3& origin,
               const SkinnedSurface& skinned, std::span<Pressing> blocks);

private:
    /// A crease as it is posed.
    struct Parting {
        float strength = 0;  ///< an open crease has no sheet between its sides, and nor has one past all anatomy
        Mat3f axes;
        Vec3f origin;
        std::vector<SidedPoints> points;
        PartingSheet sheet;

        void place(const Crease& crease, std::span<const Rigid> pose, const Vec3& from);
        [[nodiscard]] Vec3fs local(const Vec3fs& point) const {
            return Mat3fs::all(axes).transpose() * (point - Vec3fs::all(origin));
        }
        [[nodiscard]] ClothContact wall(const Creases::Members& members, const Vec3fs& point) const;
    };
    /// What evenOut() holds of a block.
    struct Evening {
        bool isCrushed;
        Vec3fs start;
        Floats pressed;  ///< how far [m], and then how firmly it keeps to its wall
    };
    [[nodiscard]] ClothContact wallAt(const Creases& creases, int block, const Vec3fs& point,
                                      const Vec3fs& offset) const;
    void pushApart(const Creases& creases, const Cloth& cloth, int block, Pressing& pressing);
    void bulge(const Creases& creases, const Cloth& cloth, const SkinnedSurface& skinned, int block,
               Pressing& pressing);
    void evenOut(const Cloth& cloth, int pass, int block, Pressing& pressing);

    std::vector<Parting> partings_;
    std::vector<Evening> evenings_;
    std::array<PointField, 2> points_;  ///< homogeneous, and all zero where they are held
    std::array<PointField, 2> presses_;
};

}  // namespace sinew
