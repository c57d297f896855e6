#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sinew {

/// A smooth curve through points, which never overshoots them (Fritsch and Butland's slopes) and is level beyond them.
class Curve {
public:
    Curve() = default;
    /// Reads pairs such as "0:0 0.3:0.8 1:1", with values from `low` to `high`, or "none". Throws an Error that says
    /// what is wrong.
    explicit Curve(std::string_view text, double low = 0, double high = 1);
    /// `points` rise.
    explicit Curve(std::vector<std::pair<double, double>> points) : points_(std::move(points)) {}

    /// What the constructor reads back.
    [[nodiscard]] std::string text() const;
    [[nodiscard]] Curve shifted(double by) const;
    [[nodiscard]] bool empty() const { return points_.empty(); }
    [[nodiscard]] double operator()(double x) const;
    [[nodiscard]] const std::vector<std::pair<double, double>>& points() const { return points_; }
    bool operator==(const Curve&) const = default;

private:
    [[nodiscard]] double slopeAt(std::size_t i) const;

    std::vector<std::pair<double, double>> points_;
};

}  // namespace sinew
