#include "app/ui/face/face_curves.hpp"

#include "app/ui/face/face_widgets.hpp"
#include "engine/animation/face/face.hpp"
#include "engine/scene/face_channel.hpp"

namespace sinew {
namespace {

constexpr ImU32 kTakeColour = IM_COL32(112, 164, 220, 255);

Keys faceKeysOf(const Workbench& bench, const std::string& channel) {
    const std::map<std::string, Curve>& all = bench.document.scene().actor().face.keys;
    return all.contains(channel) ? all.at(channel).points() : Keys();
}

void setFaceKeys(Workbench& bench, const std::string& key, const Keys& keys, int gesture) {
    constexpr double kLeastLength = 4;  // [s]
    const FaceChannel channel = FaceChannel::parse(key);
    const Model& model = bench.model();
    // A shot that ended on its last key would shrink under the mouse, and leave no room for the next.
    const bool needsLength = model.motion->duration() == 0 && model.settings.faceLength == kAutomatic &&
                             model.face->track() == nullptr && model.scene.actor().face.clips.empty();
    bench.edit(
        [&](Scene& scene) {
            setKeys(scene.actor().face, channel, Curve(keys).text());
            if (keys.empty()) return;
            scene.actor().face.units.erase(key);
            if (channel.kind == FaceChannel::Kind::Shape) scene.actor().shapes.erase(channel.name);
            if (needsLength)
                scene.actor().set("face.length",
                                  fmt::format("{}", std::max(std::ceil(model.face->duration()) + 1, kLeastLength)),
                                  "Curves");
        },
        gesture);
}

std::string channelLabel(const FaceChannel& channel) {
    if (channel.kind == FaceChannel::Kind::Shape) return channel.name;
    if (channel.kind == FaceChannel::Kind::LipSlider) return displayName(channel.name);
    if (channel.kind == FaceChannel::Kind::LipDrag) return "Lip point at " + channel.name;
    const UnitSide unit = parseUnit(channel.name);
    return unit.unit < count(actionUnits()) ? channel.name + "  " + actionUnits()[unit.unit].name
                                            : displayName(channel.name);
}

std::vector<FaceChannel> channelsOf(const Model& model, FaceChannel::Kind kind) {
    using Kind = FaceChannel::Kind;
    std::vector<FaceChannel> channels;
    for (int u = 0; kind == Kind::Unit && u < count(actionUnits()); ++u)
        for (const std::optional<Side> side : {std::optional<Side>(), std::optional(kLeft), std::optional(kRight)})
            channels.push_back({kind, UnitSide{u, side}.key()});
    if (kind == Kind::Shape)
        for (const Shape& shape : model.body->character().shapes) channels.push_back({kind, shape.name});
    if (kind != Kind::LipSlider) return channels;
    for (const std::string_view slider : kLipSliders) channels.push_back({kind, std::string(slider)});
    for (const LipDrag& drag : model.scene.actor().face.lipDrags) channels.push_back(FaceChannel::of(drag));
    return channels;
}

/// Nothing for a dragged point, whose keys are all that moves it.
std::optional<float> valueIn(const FacePose& pose, const Character& character, const FaceChannel& channel) {
    if (channel.kind == FaceChannel::Kind::LipSlider)
        return pose.lipSliders[std::ranges::find(kLipSliders, channel.name) - kLipSliders.begin()];
    const auto shape = std::ranges::find(character.shapes, channel.name, &Shape::name);
    if (channel.kind == FaceChannel::Kind::Shape && shape != character.shapes.end())
        return pose.shapes[shape - character.shapes.begin()] + savedWeightOf(*shape);
    if (channel.kind != FaceChannel::Kind::Unit) return std::nullopt;
    const UnitSide unit = parseUnit(channel.name);
    return unit.side ? pose.units(*unit.side, unit.unit) : pose.units.col(unit.unit).maxCoeff();
}

}  // namespace

void keyFaceChannel(Workbench& bench, const std::string& channel, double value, int gesture) {
    Keys keys = faceKeysOf(bench, channel);
    insertKey(keys, bench.playhead(), value);
    setFaceKeys(bench, channel, keys, gesture);
    bench.faceChannel = channel;
    bench.showsCurves = true;
    bench.playing = false;
}

void FaceCurves::drawChannelList(Workbench& bench) {
    using Kind = FaceChannel::Kind;
    const auto item = [&](const FaceChannel& channel) {
        if (!ImGui::Selectable((channelLabel(channel) + "###" + channel.key()).c_str())) return;
        bench.faceChannel = channel.key();
        column_.clear();
    };
    const std::map<std::string, Curve>& keyed = bench.model().scene.actor().face.keys;
    for (const auto& [key, curve] : keyed) item(FaceChannel::parse(key));
    if (!keyed.empty()) ImGui::Separator();
    for (const auto& [title, kind] :
         {std::pair{"Action units", Kind::Unit}, {"Shapes", Kind::Shape}, {"Lips", Kind::LipSlider}}) {
        const std::vector<FaceChannel> channels = channelsOf(bench.model(), kind);
        if (!ImGui::BeginMenu(title, !channels.empty())) continue;
        std::ranges::for_each(channels, item);
        ImGui::EndMenu();
    }
    const FaceTrack* track = bench.model().face->track();
    if (!ImGui::BeginMenu("The take's curves", track != nullptr && !track->columns.empty())) return;
    for (const std::string& column : track->columns)
        if (ImGui::Selectable(column.c_str())) column_ = column;
    ImGui::EndMenu();
}

void FaceCurves::drawControls(Workbench& bench) {
    const FaceChannel channel = FaceChannel::parse(bench.faceChannel);
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    if (ImGui::BeginCombo("##channel", (column_.empty() ? channelLabel(channel) : "Take: " + column_).c_str(),
                          ImGuiComboFlags_HeightLarge)) {
        drawChannelList(bench);
        ImGui::EndCombo();
    }
    if (!column_.empty()) return hint("Trim, smooth and calibrate it on the Perform page.");
    const Keys keys = faceKeysOf(bench, bench.faceChannel);
    const float width = (ImGui::GetContentRegionAvail().x - 2) / 2;
    if (toolButton(fmt::format("{} Key {}###key", icon::kKey, bench.playhead()),
                   "Keys it on this frame. Drag the key to adjust it.", false, width))
        keyFaceChannel(bench, bench.faceChannel, keys.empty() ? 1 : Curve(keys)(bench.playhead()));
    ImGui::SameLine(0, 2);
    ImGui::BeginDisabled(keys.empty());
    if (toolButton("Clear", "Removes these keys.", false, width)) setFaceKeys(bench, bench.faceChannel, {}, 0);
    ImGui::EndDisabled();
    hint("Keys add to clips and tracks. The orange curve is the result.");
}

/// All its curves faintly, and the chosen one in full.
void FaceCurves::drawTake(const Workbench& bench, const KeyPlot& plot) const {
    constexpr int kMostFaint = 80;
    const Model& model = bench.model();
    const FaceTrack* track = model.face->track();
    if (track == nullptr || track->times.empty()) return;
    const Range played = model.face->trackRange();
    for (int c = 0; c < count(track->columns); ++c) {
        const bool isChosen = track->columns[c] == column_;
        if (!isChosen && c >= kMostFaint) continue;
        plot.stroke(faded(kTakeColour, isChosen ? 1 : 0.14F), [&](double frame) {
            const double time =
                std::clamp((frame - model.scene.startFrame) / model.scene.fps + model.face->trackOffset(), played.low,
                           played.high);
            const auto row = std::min<std::size_t>(std::ranges::lower_bound(track->times, time) - track->times.begin(),
                                                   track->times.size() - 1);
            return track->weights[row * track->columns.size() + c];
        });
    }
}

void FaceCurves::drawResult(const Workbench& bench, const KeyPlot& plot) {
    constexpr int kMostSamples = 500;
    const Model& model = bench.model();
    const FrameRange shot = model.shot();
    const int samples = std::min(shot.size(), kMostSamples);
    const auto frameOf = [&](int sample) {
        return shot.first + (shot.size() - 1.0) * sample / std::max(samples - 1, 1);
    };
    if (resultFace_ != model.face || resultChannel_ != bench.faceChannel) {
        std::tie(resultFace_, resultChannel_) = std::tie(model.face, bench.faceChannel);
        const FaceChannel channel = FaceChannel::parse(bench.faceChannel);
        result_.clear();
        for (int i = 0; i < samples; ++i)
            if (const auto value = valueIn(model.face->poseAt((frameOf(i) - model.scene.startFrame) / model.scene.fps),
                                           bench.body().character(), channel))
                result_.push_back(*value);
    }
    for (int i = 0; i < count(result_); ++i) ImGui::GetWindowDrawList()->PathLineTo(plot.at(frameOf(i), result_[i]));
    ImGui::GetWindowDrawList()->PathStroke(kAccent, 0, em(0.1F));
}

void FaceCurves::draw(Workbench& bench, const Ruler& ruler) {
    const FaceTrack* track = bench.model().face->track();
    if (track == nullptr || std::ranges::count(track->columns, column_) == 0 || bench.faceChannel != resultChannel_)
        column_.clear();
    const FaceChannel channel = FaceChannel::parse(bench.faceChannel);
    Range values{channel.kind == FaceChannel::Kind::LipSlider ? std::max(channel.range().low, -1.0) : 0, 1};
    for (const auto& [frame, value] : faceKeysOf(bench, bench.faceChannel))
        values = {std::min(values.low, value), std::max(values.high, value)};
    if (!column_.empty()) values = {headAngleOf(column_) ? -1.0 : 0.0, 1};
    const std::string shown = bench.faceChannel;
    const KeyPlot plot = KeyPlot::begin(ruler, values, bench.playhead(), [&] { drawControls(bench); });
    for (const double value : {values.low, values.high}) {
        const float y = std::round(plot.at(0, value).y);
        ImGui::GetWindowDrawList()->AddLine({ruler.left + em(1.5F), y}, {ImGui::GetItemRectMax().x, y}, kPanel);
        ImGui::GetWindowDrawList()->AddText({ruler.left + em(0.4F), y - em(0.5F)}, kAccentDim,
                                            fmt::format("{:g}", value).c_str());
    }
    drawTake(bench, plot);
    if (column_.empty() && shown == bench.faceChannel) {
        drawResult(bench, plot);
        Keys keys = faceKeysOf(bench, shown);
        if (const auto gesture = dragger_.edit(plot, keys)) setFaceKeys(bench, shown, keys, *gesture);
    }
    KeyPlot::end();
}

}  // namespace sinew
