#pragma once

#include "app/ui/view_space.hpp"

namespace sinew {

/// The picture, its camera, and what a click in it picks.
class Viewport {
public:
    /// Draws over the picture, and returns whether it has the left mouse button.
    using Overlay = std::function<bool(const ViewSpace&)>;

    void draw(Workbench& bench, const Overlay& overlay);
    void frame(Subject subject) { toFrame_ = subject; }
    /// Or the body, if no muscle is selected.
    void frameSelection() { framesSelection_ = true; }
    [[nodiscard]] Subject subject() const { return toFrame_.value_or(orbit_.subject); }

private:
    /// All that a picture depends on; it is drawn again only when this changes.
    using Picture = std::tuple<ShownFrame, std::vector<ShownFrame>, Orbit, Display, bool, float, float>;
    void aim(Workbench& bench);
    /// The part of the picture that the shot's camera frames.
    [[nodiscard]] ImVec2 gateSize(const Model& model) const;
    void navigate(const Camera& camera);
    [[nodiscard]] bool isDraft(const Workbench& bench) const;
    void render(Workbench& bench, const Camera& camera);

    Renderer renderer_;
    Canvas canvas_;
    Orbit orbit_;
    std::optional<Subject> toFrame_ = Subject::Body;
    bool framesSelection_ = false;
    Picture drawn_;
    ImVec2 corner_;
    ImVec2 size_;
    bool isNavigating_ = false;  ///< a drag is moving the camera
    bool isMouseTaken_ = false;  ///< by the overlay
};

}  // namespace sinew
