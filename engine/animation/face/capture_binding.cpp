#include "engine/animation/face/capture_binding.hpp"

#include "engine/content/face/shape_names.hpp"
#include "engine/core/text.hpp"
#include "engine/rigging/face/unit_mapping.hpp"

namespace sinew {
namespace {

/// As ShapeName::match() takes it: "eyeblink_L" for "EyeBlinkLeft", "EYEBLINKLEFT" or "eyeBlink_L".
std::string stemOfColumn(const std::string& column, bool mirrors) {
    const std::vector<std::string> words = nameWords(column);
    std::string letters = joined(words, "");
    for (const std::string_view word : {"left", "right", "l", "r"}) {
        if (!letters.ends_with(word) || letters == word || (word.size() == 1 && words.back() != word)) continue;
        return letters.substr(0, letters.size() - word.size()) + ((word[0] == 'l') != mirrors ? "_L" : "_R");
    }
    return letters;
}

std::optional<UnitSide> unitOfColumn(const std::string& stem, bool mirrors) {
    if (stem.starts_with("au"))
        return findUnit(mirrors && stem == "au61" ? "62" : mirrors && stem == "au62" ? "61" : stem);
    const ShapeName name(stem);
    for (int u = 0; u < count(actionUnits()); ++u)
        for (const auto& [shape, weight] : actionUnits()[u].arkit)
            if (const auto match = name.match(shape); match && weight == 1) return UnitSide{u, match->side};
    return std::nullopt;
}

}  // namespace

CaptureBinding::CaptureBinding(const FaceTrack& track, std::span<const Shape> shapes, bool mirrors)
    : shapeCount_(shapes.size()) {
    const std::vector<ShapeName> names = shapeNames(shapes);
    for (int c = 0; c < count(track.columns); ++c) {
        const std::string stem = stemOfColumn(track.columns[c], mirrors);
        if (stem.empty()) continue;
        const std::optional<UnitSide> unit = unitOfColumn(stem, mirrors);
        // Gaze goes through its units, since they also turn the eyeballs.
        const bool isUnit = unit && (stem.starts_with("au") || actionUnits()[unit->unit].region == "gaze");
        const std::vector<ShapeLink> links = isUnit ? std::vector<ShapeLink>() : shapesNamed(names, stem);
        for (const ShapeLink& link : links) shapes_.emplace_back(c, link.shape);
        if (links.empty() && unit) units_.emplace_back(c, *unit);
    }
}

FacePose CaptureBinding::pose(std::span<const float> weights) const {
    FacePose pose;
    for (const auto& [column, target] : units_)
        for (const Side side : kSides)
            if (float& weight = pose.units(side, target.unit); target.side.value_or(side) == side)
                weight = std::max(weight, weights[column]);
    if (!shapes_.empty()) pose.shapes.resize(shapeCount_);
    for (const auto& [column, shape] : shapes_) pose.shapes[shape] = std::max(pose.shapes[shape], weights[column]);
    return pose;
}

}  // namespace sinew
