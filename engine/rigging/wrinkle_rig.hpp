/// A character's wrinkles, on the surface that is shown. They are laid out on the character's own, so a smoothed or a
/// wrapped mesh has the same lines.
#pragma once

#include <future>

#include "engine/rigging/render_surface.hpp"
#include "engine/scene/look_settings.hpp"
#include "solvers/detail/wrinkle_shape.hpp"

namespace sinew {

class WrinkleRig {
public:
    /// The lines are laid out when they are first needed.
    WrinkleRig(const std::shared_ptr<const Body>& body, const std::shared_ptr<const RenderSurface>& surface);

    /// Whether the shown surface is meant to hold fine shapes: it is smoothed, a render mesh, or dense.
    [[nodiscard]] bool isCarried() const { return isCarried_; }

    /// By shown point.
    [[nodiscard]] const std::vector<WavePair>& waves() const;

    /// Likewise. `skin` and `gains` are by point of the character.
    [[nodiscard]] std::vector<FoldPair> folds(std::span<const Vec3f> skin, std::span<const float> gains,
                                              const LookSettings& settings) const;

private:
    struct Layout;

    bool isCarried_;
    std::shared_future<std::shared_ptr<const Layout>> layout_;
};

}  // namespace sinew
