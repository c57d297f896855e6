#include "engine/scene/curve.hpp"

#include "engine/core/error.hpp"
#include "engine/core/text.hpp"
#include "solvers/math.hpp"

namespace sinew {

Curve::Curve(std::string_view text, double low, double high) {
    if (lowerCase(trimmed(text)) == "none") return;
    for (std::string_view pair : split(text, " \t;")) {
        if (pair.ends_with(',')) pair.remove_suffix(1);
        const std::vector<std::string_view> parts = split(pair, ":");
        const std::optional<double> x = parts.size() == 2 ? parseNumber(parts[0]) : std::nullopt;
        const std::optional<double> y = parts.size() == 2 ? parseNumber(parts[1]) : std::nullopt;
        if (!x || !y)
            throw Error(R"("{}" is not a point. Give pairs between spaces, such as "10:0 14:1 20:0".)", excerpt(pair));
        if (*y < low || *y > high)
            throw Error("in \"{}\", the value is out of range. Give {} to {}.", excerpt(pair), low, high);
        points_.emplace_back(*x, *y);
    }
    std::sort(points_.begin(), points_.end());
    const auto twin = std::ranges::adjacent_find(points_, {}, &std::pair<double, double>::first);
    if (twin != points_.end()) throw Error("there are two points at {}. Keep one.", twin->first);
}

std::string Curve::text() const {
    std::vector<std::string> pairs;
    pairs.reserve(points_.size());
    for (const auto& [x, y] : points_) pairs.push_back(fmt::format("{}:{}", x, y));
    return joined(pairs, " ");
}

Curve Curve::shifted(double by) const {
    Curve moved = *this;
    for (auto& point : moved.points_) point.first += by;
    return moved;
}

double Curve::slopeAt(std::size_t i) const {
    const auto chord = [&](std::size_t k) {
        return (points_[k + 1].second - points_[k].second) / (points_[k + 1].first - points_[k].first);
    };
    const double before = chord(i > 0 ? i - 1 : 0);
    const double after = chord(std::min(i, points_.size() - 2));
    return before * after > 0 ? 2 * before * after / (before + after) : 0;
}

double Curve::operator()(double x) const {
    if (x <= points_.front().first) return points_.front().second;
    if (x >= points_.back().first) return points_.back().second;
    const std::size_t i =
        std::ranges::upper_bound(points_, x, {}, &std::pair<double, double>::first) - points_.begin() - 1;
    const double width = points_[i + 1].first - points_[i].first;
    const double t = (x - points_[i].first) / width;
    return mix(points_[i].second, points_[i + 1].second, smoothstep(0.0, 1.0, t)) +
           width * t * (1 - t) * ((1 - t) * slopeAt(i) - t * slopeAt(i + 1));
}

}  // namespace sinew
