/// A plot over the shot's frames, under the timeline, and the keys that are dragged on it.
#pragma once

#include <functional>

#include "app/ui/view_space.hpp"
#include "engine/scene/curve.hpp"
#include "engine/scene/param.hpp"

namespace sinew {

using Keys = std::vector<std::pair<double, double>>;

/// In place of any key on that frame. Returns its index.
int insertKey(Keys& keys, double frame, double value);

struct KeyPlot {
    /// Draws `controls` to the left of it. It is then the last item, and clips what is drawn until end().
    [[nodiscard]] static KeyPlot begin(const Ruler& ruler, const Range& values, int playhead,
                                       const std::function<void()>& controls);
    static void end();

    [[nodiscard]] ImVec2 at(double frame, double value) const;
    [[nodiscard]] double valueAt(float y) const;
    /// A function of the frame, across the plot.
    void stroke(ImU32 colour, const std::function<double(double)>& valueOf) const;

    Ruler ruler;
    Range values;  ///< at the bottom and at the top
    float top;
    float bottom;
};

/// A click adds a key, a drag moves one and a right-click removes one.
class KeyDragger {
public:
    using Add = std::function<int(Keys&, double frame, double value)>;

    /// Draws the keys too. Returns the gesture of an edit of them.
    std::optional<int> edit(const KeyPlot& plot, Keys& keys, const Add& add = insertKey);

private:
    int dragged_ = -1;
    int gesture_ = 0;
};

}  // namespace sinew
