#pragma once

#include "app/ui/view_space.hpp"
#include "engine/rigging/editing/brush.hpp"

namespace sinew {

/// The brush, for the skin's maps and the zones of the lips.
class PaintTool {
public:
    void draw(Workbench& bench);
    /// Over the picture, while its panel `isShown`. Returns whether it has the left mouse button.
    [[nodiscard]] bool drawOverlay(Workbench& bench, const ViewSpace& view, bool isShown);
    void scaleRadius(double factor);

private:
    [[nodiscard]] bool paintsLips() const { return map_ == count(kSkinMaps); }
    [[nodiscard]] double whiteValue() const { return paintsLips() ? 1 : kSkinMaps[map_].white; }
    void drawMaps(Workbench& bench);
    void drawBrush();
    void readValues(const Workbench& bench);
    void showValues(Workbench& bench);
    void storeValues(Workbench& bench, std::vector<float> values, int gesture);
    void addZone(Workbench& bench, const Vec3& place, double radius, double strength, int gesture) const;
    void paintAt(Workbench& bench, const Vec3& place);

    int map_ = kSlidingMap;  ///< one past the skin's maps for the lips
    Brush brush_;
    std::shared_ptr<const Model> model_;  ///< that `values_` were read from; it outlives the stroke
    std::vector<float> values_;
    std::shared_ptr<const std::vector<Vec4f>> paint_;
    std::optional<Stroke> stroke_;
    std::optional<Vec3> lastPlace_;
    int gesture_ = 0;
};

}  // namespace sinew
