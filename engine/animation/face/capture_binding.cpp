#include "engine/animation/face/capture_binding.hpp"

#include "engine/content/face/shape_names.hpp"
#include "engine/core/text.hpp"
#include "engine/rigging/face/unit_mapping.hpp"
#include "engine/scene/face_channel.hpp"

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

constexpr std::string_view kPullColumn = "lip_pull";

std::optional<UnitSide> unitOfColumn(const std::string& stem, bool mirrors) {
    if (stem.starts_with("au")) {
        const bool swaps = mirrors && (stem.starts_with("au61") || stem.starts_with("au62"));
        return findUnit(swaps ? (stem[3] == '1' ? "62" : "61") + stem.substr(4) : stem);
    }
    const ShapeName name(stem);
    for (int u = 0; u < count(actionUnits()); ++u)
        for (const auto& [shape, weight] : actionUnits()[u].arkit)
            if (const auto match = name.match(shape); match && weight == 1) return UnitSide{u, match->side};
    return std::nullopt;
}

}  // namespace

std::string lipPullColumn(float along, int axis) { return fmt::format("{}:{}:{}", kPullColumn, along, "xyz"[axis]); }

std::string shapeColumn(std::string name) {
    std::ranges::replace_if(
        name, [](char c) { return c == '"' || c == '\n' || c == '\r'; }, '\'');
    name = trimmed(name);
    const std::string letters = joined(nameWords(name), "");
    const bool misleads = name.empty() || name.find_first_of("=+-@") == 0;
    return letters == "timecode" || letters == "timestamp" ? "shape " + name : misleads ? "'" + name : name;
}

bool CaptureBinding::bindOther(int column, const std::string& name) {
    const auto* slider = std::ranges::find(kLipSliders, name);
    const std::vector<std::string_view> parts = split(name, ":");
    const double along = parts.size() == 3 && parts[0] == kPullColumn ? parseNumber(parts[1]).value_or(-1) : -1;
    if (const std::optional<int> angle = headAngleOf(name))
        angles_.emplace_back(column, *angle);
    else if (slider != kLipSliders.end())
        sliders_.emplace_back(column, slider - kLipSliders.begin());
    else if (along >= 0 && along <= 1 && parts[2] >= "x" && parts[2] <= "z")
        pulls_.push_back({column, static_cast<float>(along), parts[2][0] - 'x'});
    else
        return false;
    return true;
}

CaptureBinding::CaptureBinding(const FaceTrack& track, std::span<const Shape> shapes, bool mirrors,
                               const std::function<std::vector<int>(int unit)>& shapesOfUnit)
    : shapeCount_(shapes.size()), mirrors_(mirrors) {
    const std::vector<ShapeName> names = shapeNames(shapes);
    std::map<std::string, int> unbound;  // shapes, by their columns' names
    for (int s = 0; s < count(shapes) && track.isCurves && !mirrors; ++s) unbound[shapeColumn(shapes[s].name)] = s;
    std::vector<bool> isBound(shapes.size(), false);
    std::vector<UnitTarget> named;    // by columns of their own
    std::vector<UnitTarget> implied;  // by columns of shapes
    const auto bindShape = [&](int column, int shape) {
        shapes_.push_back({column, shape, track.isCurves ? savedWeightOf(shapes[shape]) : 0});
        isBound[shape] = true;
    };
    for (int c = 0; c < count(track.columns); ++c) {
        const std::string stem = stemOfColumn(track.columns[c], mirrors);
        const std::optional<UnitSide> unit = stem.empty() ? std::nullopt : unitOfColumn(stem, mirrors);
        if (const auto exact = unbound.extract(track.columns[c])) {
            bindShape(c, exact.mapped());
            if (unit) implied.push_back({c, *unit, true});
        } else if (stem.empty() || bindOther(c, track.columns[c])) {
            continue;
        } else if (const auto own = stem.starts_with("au") ? unit : findUnit(track.columns[c])) {
            named.push_back({c, *own, false});
        } else {
            // Gaze goes through its units, since they also turn the eyeballs.
            const bool isGaze = unit && actionUnits()[unit->unit].region == "gaze";
            const std::vector<ShapeLink> links = isGaze ? std::vector<ShapeLink>() : shapesNamed(names, stem);
            for (const ShapeLink& link : links) bindShape(c, link.shape);
            if (unit) implied.push_back({c, *unit, !links.empty()});
        }
    }
    for (UnitTarget& target : named)
        target.isBesideShapes = track.isCurves && shapesOfUnit &&
                                std::ranges::any_of(shapesOfUnit(target.unit.unit), [&](int s) { return isBound[s]; });
    units_ = named;
    for (const UnitTarget& target : implied)
        if (std::ranges::none_of(named, [&](const UnitTarget& own) { return own.unit.unit == target.unit.unit; }))
            units_.push_back(target);
}

FacePose CaptureBinding::pose(std::span<const float> weights) const {
    FacePose pose;
    for (const auto& [column, target, isBesideShapes] : units_)
        for (const Side side : kSides)
            if (float& weight = (isBesideShapes ? pose.besideShapes : pose.units)(side, target.unit);
                target.side.value_or(side) == side)
                weight = std::clamp(weights[column], weight, 1.0F);
    if (!shapes_.empty()) pose.shapes.resize(shapeCount_);
    for (const auto& [column, shape, offset] : shapes_)
        if (std::abs(weights[column] - offset) > std::abs(pose.shapes[shape]))
            pose.shapes[shape] = weights[column] - offset;
    for (const auto& [column, slider] : sliders_) pose.lipSliders[slider] = weights[column];
    for (const auto& [column, along, axis] : pulls_) {
        const float own = !mirrors_ ? along : along <= 0.5F ? 0.5F - along : 1.5F - along;
        if (pose.lipPulls.empty() || pose.lipPulls.back().along != own) pose.lipPulls.push_back({own, Vec3f::Zero()});
        pose.lipPulls.back().move[axis] += mirrors_ && axis == 0 ? -weights[column] : weights[column];
    }
    for (const auto& [column, angle] : angles_)
        pose.headAngles[angle] = mirrors_ && angle != 1 ? -weights[column] : weights[column];
    return pose;
}

}  // namespace sinew
