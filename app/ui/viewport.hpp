#pragma once

#include "app/ui/theme.hpp"
#include "app/ui/workbench.hpp"

namespace sinew {

/// The picture, its camera, and what a click in it picks.
class Viewport {
public:
    void draw(Workbench& bench);
    void frame(Subject subject) { toFrame_ = subject; }

private:
    /// All that a picture depends on; it is drawn again only when this changes.
    using Picture =
        std::tuple<std::shared_ptr<const Frame>, std::shared_ptr<const Model>, Orbit, Display, float, float>;
    void navigate(const Camera& camera);
    void pick(Workbench& bench, const Camera& camera) const;
    void drawSelection(const Workbench& bench, const Camera& camera) const;
    void drawLoupeCaption(const Workbench& bench) const;
    void drawLegend() const;

    Renderer renderer_;
    Canvas canvas_;
    Orbit orbit_;
    std::optional<Subject> toFrame_ = Subject::Body;
    Picture drawn_;
    ImVec2 corner_;
    ImVec2 size_;
};

}  // namespace sinew
