/// The surface that is drawn and exported: the character's own, or a render mesh that it drives, smoothed or not.
#pragma once

#include "engine/rigging/skin/muscle_ties.hpp"
#include "solvers/detail/tension_map.hpp"
#include "solvers/geometry/surface_wrap.hpp"

namespace sinew {

/// What the simulation did to each point of the character's surface, so that finer points can refine it.
struct SkinRelief {
    std::vector<Vec3f> moves;         ///< from where the bones carry it [m]
    std::vector<float> rises;         ///< of the muscles beneath it [m]
    std::vector<float> effects;       ///< the share of a rise that shows
    std::vector<float> definitions;   ///< the share of the muscles' own shape that the skin takes on
    std::vector<float> muscleDepths;  ///< as in SkinRig
};

class RenderSurface {
public:
    /// Throws if the render mesh does not lie on the character.
    RenderSurface(const Figure& figure, const Anatomy& anatomy, std::optional<Character> renderMesh, int subdivisions);

    /// Whether it is just the character's surface.
    [[nodiscard]] bool isPlain() const { return places_.empty(); }
    /// Values by point of the character's surface, at this one's points.
    template <class T>
    [[nodiscard]] std::vector<T> sampled(const std::vector<T>& values) const {
        if (isPlain()) return values;
        std::vector<T> own;
        own.reserve(places_.size());
        for (const WrapPlace& place : places_) own.push_back(place.of(values));
        return own;
    }
    /// Each point also gets the muscles' relief that is too fine for the simulated points to hold.
    [[nodiscard]] std::vector<Vec3f> deform(const Figure& figure, std::span<const TubeSection> sections,
                                            const std::vector<Vec3f>& simulated, const SkinRelief& relief) const;

private:
    [[nodiscard]] Character build(const Figure& figure, std::optional<Character> renderMesh, int subdivisions);
    [[nodiscard]] double measureUvs() const;

    std::optional<SurfaceWrap> wrap_;
    std::vector<Weights> stencils_;  ///< by level
    std::vector<WrapPlace> places_;  ///< of the final points, on the character
    std::vector<MuscleTies> ties_;   ///< by block

public:
    const Character character;  ///< its meshes, materials and surface
    const std::vector<bool> isSkin;
    const std::vector<int> skinTriangles;
    const TriangleTree skin;  ///< of those triangles, at rest
    const TensionMesh tension;
    double metresPerUv = 0;  ///< the mean over the skin; 0 without UVs
};

}  // namespace sinew
