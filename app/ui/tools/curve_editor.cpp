#include "app/ui/tools/curve_editor.hpp"

#include "app/render/drawings.hpp"
#include "app/ui/setting_rows.hpp"
#include "app/ui/widgets.hpp"
#include "engine/core/text.hpp"

namespace sinew {

namespace {

constexpr ImU32 kLengthColour = IM_COL32(112, 164, 220, 255);

/// Through the frames that are cached; stale ones are dim.
void traceFrames(const KeyPlot& plot, const std::map<int, Playback::Cached>& frames, ImU32 colour,
                 const std::function<double(const Frame&)>& valueOf) {
    std::optional<std::pair<int, ImVec2>> last;
    for (const auto& [number, cached] : frames) {
        const ImVec2 point = plot.at(number, valueOf(*cached.frame));
        if (last && last->first == number - 1)
            ImGui::GetWindowDrawList()->AddLine(last->second, point, faded(colour, cached.musclesAreStale ? 0.3F : 1),
                                                em(0.1F));
        last = {number, point};
    }
}

}  // namespace

Keys CurveEditor::keysOf(const Workbench& bench) const {
    return Curve(muscleSettingText(bench, replaces_ ? "keys" : "boost")).points();
}

void CurveEditor::setKeys(Workbench& bench, const Keys& keys, int gesture) const {
    setOnMuscles(bench, replaces_ ? "keys" : "boost", Curve(keys).text(), "Curves", gesture);
}

int CurveEditor::addKey(const Workbench& bench, Keys& keys, double frame, double value) const {
    if (const double ease = std::ceil(bench.model().scene.fps / 3); keys.empty() && !replaces_)
        keys = {{frame - ease, 0}, {frame + ease, 0}};
    return insertKey(keys, frame, value);
}

void CurveEditor::drawControls(Workbench& bench) {
    const int muscle = bench.leadMuscle();
    heading(displayName(bench.body().muscleNames[muscle]));
    const auto frame = bench.frame();
    colouredText(kAccent, frame ? fmt::format("Activation {:.2f}", frame->activations[muscle]) : "Activation");
    ImGui::SameLine(em(7.6F));
    colouredText(
        kLengthColour,
        frame ? fmt::format("Length {:.0f}%", 100 * lengthRatio(bench.body().anatomy, muscle, *frame)) : "Length");
    const float width = (ImGui::GetContentRegionAvail().x - 2) / 2;
    if (toolButton("Boost", "The keys raise the automatic activation.", !replaces_, width)) replaces_ = false;
    ImGui::SameLine(0, 2);
    if (toolButton("Replace", "The keys are the activation, in place of the automatic one.", replaces_, width))
        replaces_ = true;
    Keys keys = keysOf(bench);
    if (toolButton(fmt::format("{} Key {}###key", icon::kKey, bench.playhead()),
                   "Fires the muscle fully on this frame. Drag the key to adjust it.", false, width)) {
        addKey(bench, keys, bench.playhead(), 1);
        setKeys(bench, keys, 0);
    }
    ImGui::SameLine(0, 2);
    ImGui::BeginDisabled(keys.empty());
    if (toolButton("Clear", "Removes these keys.", false, width)) setKeys(bench, {}, 0);
    ImGui::EndDisabled();
}

void CurveEditor::drawChannel(Workbench& bench, const Ruler& ruler, const KeyChannel& channel) {
    const Curve curve = channel.get(bench.document.scene());
    const auto store = [&](const Keys& keys, int gesture) {
        bench.edit(
            [&](Scene& scene) {
                channel.set(scene, Curve(keys), curve.empty() ? channel.range.low : curve(bench.playhead()));
            },
            gesture);
    };
    Range range = channel.range;
    for (const auto& [frame, value] : curve.points()) range = {std::min(range.low, value), std::max(range.high, value)};
    const KeyPlot plot = KeyPlot::begin(ruler, range, bench.playhead(), [&] {
        heading(channel.label);
        if (toolButton("Clear", "Removes these keys.", false, -1) && !curve.empty()) store({}, 0);
    });
    Keys keys = curve.points();
    if (const auto gesture = dragger_.edit(plot, keys)) store(keys, *gesture);
    KeyPlot::end();
}

void CurveEditor::draw(Workbench& bench, const Ruler& ruler) {
    if (const std::optional<KeyChannel> channel = bench.channel) return drawChannel(bench, ruler, *channel);
    const int muscle = bench.leadMuscle();
    if (muscle < 0) return hint("Select a muscle to plot and key its activation, or click a setting's diamond.");
    const KeyPlot plot = KeyPlot::begin(ruler, {0, 1}, bench.playhead(), [&] { drawControls(bench); });
    const ImVec2 low = ImGui::GetItemRectMin();
    const ImVec2 high = ImGui::GetItemRectMax();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    // The middle line is both an activation of a half and the length at rest.
    for (const auto& [value, activation, length] :
         {std::tuple{0.0, "0", "50%"}, {0.5, "", "100%"}, {1.0, "1", "150%"}}) {
        const float y = std::round(plot.at(0, value).y);
        list.AddLine({low.x + em(1.2F), y}, {high.x - em(2.8F), y}, kPanel);
        list.AddText({low.x + em(0.4F), y - em(0.5F)}, kAccentDim, activation);
        list.AddText({high.x - em(0.3F) - ImGui::CalcTextSize(length).x, y - em(0.5F)}, faded(kLengthColour, 0.6F),
                     length);
    }
    const auto frames = bench.playback().frames();
    traceFrames(plot, frames, kLengthColour,
                [&](const Frame& frame) { return lengthRatio(bench.body().anatomy, muscle, frame) - 0.5; });
    traceFrames(plot, frames, kAccent, [&](const Frame& frame) { return frame.activations[muscle]; });
    Keys keys = keysOf(bench);
    const auto add = [&](Keys& own, double frame, double value) { return addKey(bench, own, frame, value); };
    if (const auto gesture = dragger_.edit(plot, keys, add)) setKeys(bench, keys, *gesture);
    KeyPlot::end();
}

}  // namespace sinew
