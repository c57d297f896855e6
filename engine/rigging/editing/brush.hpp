/// Paints values by point of the character's surface, in the bind pose.
#pragma once

#include "engine/rigging/figure/figure.hpp"

namespace sinew {

struct Brush {
    double radius = 0.06;  ///< [m]; it fades over its outer half
    double strength = 1;   ///< the share of the way that one stroke takes a value
    double value = 0;
    bool smooths = false;  ///< towards the values around, in place of `value`
    bool mirrors = true;
};

/// Going over a place again within a stroke adds nothing, so the result does not depend on the frame rate.
class Stroke {
public:
    Stroke(const Figure& figure, const Brush& brush, std::vector<float> values);

    /// Paints from the last place to this one.
    void reach(const Vec3& place);
    void flood();
    /// The next place is not joined to the last.
    void lift() { last_.reset(); }

    [[nodiscard]] std::vector<float> values() const;

private:
    const Figure& figure_;
    Brush brush_;
    std::vector<float> before_;
    std::vector<float> targets_;
    std::vector<float> shares_;
    std::optional<Vec3> last_;
};

}  // namespace sinew
