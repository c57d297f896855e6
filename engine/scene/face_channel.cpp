#include "engine/scene/face_channel.hpp"

#include "engine/content/face/facs.hpp"
#include "engine/core/error.hpp"
#include "engine/core/text.hpp"
#include "engine/scene/scene.hpp"

namespace sinew {
namespace {

constexpr std::string_view kShapeChannel = "shape:";
constexpr std::string_view kDragChannel = "lip_drag:";

}  // namespace

FaceChannel FaceChannel::parse(std::string_view text) {
    if (text.starts_with(kShapeChannel)) return {Kind::Shape, std::string(text.substr(kShapeChannel.size()))};
    if (std::ranges::count(kLipSliders, text) > 0) return {Kind::LipSlider, std::string(text)};
    if (text.starts_with(kDragChannel))
        if (const std::optional<double> along = parseNumber(text.substr(kDragChannel.size()))) return of({*along});
    if (const std::optional<UnitSide> unit = findUnit(text)) return {Kind::Unit, unit->key()};
    throw Error(
        "\"{}\" takes no keys. Give an action unit, shape:NAME, lip_drag:ALONG, lip_width, lip_opening, lip_corners or "
        "lip_pucker.",
        excerpt(text));
}

FaceChannel FaceChannel::of(const LipDrag& drag) { return {Kind::LipDrag, fmt::format("{}", drag.along)}; }

std::string FaceChannel::key() const {
    return std::string(kind == Kind::Shape ? kShapeChannel : kind == Kind::LipDrag ? kDragChannel : "") + name;
}

Range FaceChannel::range() const {
    if (kind == Kind::Unit) return {0, 1};
    if (kind == Kind::Shape) return kShapeRange;
    if (kind == Kind::LipDrag) return {-2, 2};
    return std::ranges::find(faceParams(), "face." + name, [](const auto& param) { return param.spec.key; })
        ->spec.valid;
}

void setKeys(FaceScene& face, const FaceChannel& channel, std::string_view text) {
    const Curve curve(text, channel.range().low, channel.range().high);
    for (const auto& [frame, value] : curve.points())
        if (std::abs(frame) > kFarthestFrame)
            throw Error("frame {} is out of range. Give -{} to {}.", frame, kFarthestFrame, kFarthestFrame);
    if (curve.empty())
        face.keys.erase(channel.key());
    else
        face.keys[channel.key()] = curve;
}

}  // namespace sinew
