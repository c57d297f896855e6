#include "app/ui/tools/curve_editor.hpp"

#include "app/render/drawings.hpp"
#include "app/ui/mouse.hpp"
#include "app/ui/setting_rows.hpp"
#include "app/ui/widgets.hpp"
#include "engine/core/text.hpp"

namespace sinew {

namespace {

constexpr ImU32 kLengthColour = IM_COL32(112, 164, 220, 255);

std::string textOf(const std::vector<std::pair<double, double>>& keys) {
    std::vector<std::string> pairs;
    pairs.reserve(keys.size());
    for (const auto& [frame, value] : keys) pairs.push_back(fmt::format("{}:{:.3g}", frame, value));
    return joined(pairs, " ");
}

}  // namespace

/// Values run from 0 at the bottom to 1 at the top.
struct CurveEditor::Plot {
    Ruler ruler;
    float top;
    float bottom;

    [[nodiscard]] ImVec2 at(double frame, double value) const {
        return {ruler.xOf(frame), std::lerp(bottom, top, static_cast<float>(value))};
    }
    [[nodiscard]] double valueAt(float y) const { return std::clamp((bottom - y) / (bottom - top), 0.0F, 1.0F); }

    /// Through the frames that are cached; stale ones are dim.
    void trace(const std::map<int, Playback::Cached>& frames, ImU32 colour,
               const std::function<double(const Frame&)>& valueOf) const {
        std::optional<std::pair<int, ImVec2>> last;
        for (const auto& [number, cached] : frames) {
            const ImVec2 point = at(number, valueOf(*cached.frame));
            if (last && last->first == number - 1)
                ImGui::GetWindowDrawList()->AddLine(last->second, point,
                                                    faded(colour, cached.musclesAreStale ? 0.3F : 1), em(0.1F));
            last = {number, point};
        }
    }
};

CurveEditor::Keys CurveEditor::keysOf(const Workbench& bench) const {
    return Curve(muscleSettingText(bench, replaces_ ? "keys" : "boost")).points();
}

void CurveEditor::setKeys(Workbench& bench, const Keys& keys, int gesture) const {
    setOnMuscles(bench, replaces_ ? "keys" : "boost", textOf(keys), "Curves", gesture);
}

int CurveEditor::addKey(const Workbench& bench, Keys& keys, double frame, double value) const {
    if (const double ease = std::ceil(bench.model().scene.fps / 3); keys.empty() && !replaces_)
        keys = {{frame - ease, 0}, {frame + ease, 0}};
    std::erase_if(keys, [&](const auto& key) { return key.first == frame; });
    const auto added = keys.emplace(std::ranges::upper_bound(keys, std::pair(frame, value)), frame, value);
    return static_cast<int>(added - keys.begin());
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

void CurveEditor::editKeys(Workbench& bench, const Plot& plot) {
    const ImGuiIO& io = ImGui::GetIO();
    Keys keys = keysOf(bench);
    if (!io.MouseDown[0] || dragged_ >= count(keys)) dragged_ = -1;
    int hot = dragged_;
    for (int k = 0; k < count(keys) && dragged_ < 0 && ImGui::IsItemHovered(); ++k)
        if (isMouseNear(plot.at(keys[k].first, keys[k].second), 0.6F)) hot = k;
    const double frame = std::round(plot.ruler.frameAt(io.MousePos.x));
    if (ImGui::IsItemClicked(ImGuiMouseButton_Left)) {
        gesture_ = ImGui::GetFrameCount();
        dragged_ = hot = hot >= 0 ? hot : addKey(bench, keys, frame, plot.valueAt(io.MousePos.y));
        setKeys(bench, keys, gesture_);
    } else if (dragged_ >= 0 && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2)) {
        const bool passesNeighbour = (dragged_ > 0 && frame <= keys[dragged_ - 1].first) ||
                                     (dragged_ + 1 < count(keys) && frame >= keys[dragged_ + 1].first);
        keys[dragged_] = {passesNeighbour ? keys[dragged_].first : frame, plot.valueAt(io.MousePos.y)};
        setKeys(bench, keys, gesture_);
    } else if (hot >= 0 && ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
        keys.erase(keys.begin() + std::exchange(hot, -1));
        setKeys(bench, keys, 0);
    }

    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (keys.empty())
        return list.AddText({plot.ruler.left + em(1.6F), plot.top}, kQuietText,
                            "Click to add a key, drag to move it, right-click to remove it");
    const Curve curve(textOf(keys));
    for (float x = plot.ruler.left; x <= ImGui::GetItemRectMax().x; x += 2)
        list.PathLineTo(plot.at(plot.ruler.frameAt(x), curve(plot.ruler.frameAt(x))));
    list.PathStroke(faded(kText, 0.6F), 0, em(0.08F));
    for (int k = 0; k < count(keys); ++k)
        list.AddNgonFilled(plot.at(keys[k].first, keys[k].second), em(k == hot ? 0.45F : 0.33F), kText, 4);
    if (hot >= 0)
        caption({io.MousePos.x + em(1), plot.top + em(1)},
                fmt::format("Frame {}   {:.2f}", keys[hot].first, keys[hot].second));
}

void CurveEditor::draw(Workbench& bench, const Ruler& ruler) {
    const int muscle = bench.leadMuscle();
    if (muscle < 0) return hint("Select a muscle to plot its activation and length, and to key it.");
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const ImVec2 low{ruler.left, start.y};
    const ImVec2 high{ruler.xOf(ruler.frames.last + 0.5), start.y + std::max(ImGui::GetContentRegionAvail().y, em(2))};
    ImGui::BeginChild("controls", {low.x - start.x - em(0.8F), 0}, false, ImGuiWindowFlags_NoScrollbar);
    drawControls(bench);
    ImGui::EndChild();

    ImGui::SetCursorScreenPos(low);
    ImGui::InvisibleButton("plot", {high.x - low.x, high.y - low.y});
    const Plot plot{ruler, low.y + em(0.6F), high.y - em(0.6F)};
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(low, high, kField, ImGui::GetStyle().FrameRounding);
    list.PushClipRect(low, high, true);
    // The middle line is both an activation of a half and the length at rest.
    for (const auto& [value, activation, length] :
         {std::tuple{0.0, "0", "50%"}, {0.5, "", "100%"}, {1.0, "1", "150%"}}) {
        const float y = std::round(plot.at(0, value).y);
        list.AddLine({low.x + em(1.2F), y}, {high.x - em(2.8F), y}, kPanel);
        list.AddText({low.x + em(0.4F), y - em(0.5F)}, kAccentDim, activation);
        list.AddText({high.x - em(0.3F) - ImGui::CalcTextSize(length).x, y - em(0.5F)}, faded(kLengthColour, 0.6F),
                     length);
    }
    list.AddLine({ruler.xOf(bench.playhead()), low.y}, {ruler.xOf(bench.playhead()), high.y}, kFill);
    const auto frames = bench.playback().frames();
    plot.trace(frames, kLengthColour,
               [&](const Frame& frame) { return lengthRatio(bench.body().anatomy, muscle, frame) - 0.5; });
    plot.trace(frames, kAccent, [&](const Frame& frame) { return frame.activations[muscle]; });
    editKeys(bench, plot);
    list.PopClipRect();
}

}  // namespace sinew
