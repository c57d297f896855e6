/// The surface that is drawn and exported: the character's own, or a render mesh that it drives, smoothed or not.
#pragma once

#include "engine/rigging/body.hpp"
#include "solvers/detail/tension_map.hpp"
#include "solvers/geometry/surface_wrap.hpp"

namespace sinew {

class Clearance;
struct ReliefRig;

class RenderSurface {
public:
    /// Throws if the render mesh does not lie on the character.
    RenderSurface(const Body& body, std::optional<Character> renderMesh, int subdivisions);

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
    [[nodiscard]] std::vector<Vec3f> deform(const std::vector<Vec3f>& simulated) const;

private:
    [[nodiscard]] Character build(const Figure& figure, std::optional<Character> renderMesh, int subdivisions);
    [[nodiscard]] double measureUvs() const;

    std::optional<SurfaceWrap> wrap_;
    std::vector<Weights> stencils_;  ///< by level
    std::vector<WrapPlace> places_;  ///< of the final points, on the character

public:
    const Character character;  ///< its meshes, materials and surface
    const std::vector<bool> isSkin;
    const std::vector<int> skinTriangles;
    const TriangleTree skin;  ///< of those triangles, at rest
    const TensionMesh tension;
    const std::shared_ptr<const ReliefRig> relief;     ///< null if there is no anatomy to show
    const std::shared_ptr<const Clearance> clearance;  ///< holds what is worn over that relief
    double metresPerUv = 0;                            ///< the mean over the skin; 0 without UVs
};

}  // namespace sinew
