#include "app/ui/key_plot.hpp"

#include <utility>

#include "app/ui/mouse.hpp"
#include "app/ui/widgets.hpp"

namespace sinew {

int insertKey(Keys& keys, double frame, double value) {
    std::erase_if(keys, [&](const auto& key) { return key.first == frame; });
    const auto added = keys.emplace(std::ranges::upper_bound(keys, std::pair(frame, value)), frame, value);
    return static_cast<int>(added - keys.begin());
}

KeyPlot KeyPlot::begin(const Ruler& ruler, const Range& values, int playhead, const std::function<void()>& controls) {
    const ImVec2 start = ImGui::GetCursorScreenPos();
    const ImVec2 low{ruler.left, start.y};
    const ImVec2 high{ruler.xOf(ruler.frames.last + 0.5), start.y + std::max(ImGui::GetContentRegionAvail().y, em(2))};
    ImGui::BeginChild("controls", {low.x - start.x - em(0.8F), 0}, false, ImGuiWindowFlags_NoScrollbar);
    controls();
    ImGui::EndChild();
    ImGui::SetCursorScreenPos(low);
    ImGui::InvisibleButton("plot", {high.x - low.x, high.y - low.y});
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(low, high, kField, ImGui::GetStyle().FrameRounding);
    list.PushClipRect(low, high, true);
    list.AddLine({ruler.xOf(playhead), low.y}, {ruler.xOf(playhead), high.y}, kFill);
    return {ruler, values, low.y + em(0.6F), high.y - em(0.6F)};
}

void KeyPlot::end() { ImGui::GetWindowDrawList()->PopClipRect(); }

ImVec2 KeyPlot::at(double frame, double value) const {
    return {ruler.xOf(frame),
            std::lerp(bottom, top, static_cast<float>((value - values.low) / (values.high - values.low)))};
}

double KeyPlot::valueAt(float y) const {
    const double steps = values.high - values.low < 0.1 ? 1e6 : 1e3;
    return std::clamp(std::round(steps * mix(values.low, values.high, (bottom - y) / (bottom - top))) / steps,
                      values.low, values.high);
}

void KeyPlot::stroke(ImU32 colour, const std::function<double(double)>& valueOf) const {
    ImDrawList& list = *ImGui::GetWindowDrawList();
    for (float x = ruler.left; x <= ruler.xOf(ruler.frames.last + 0.5); x += 2)
        list.PathLineTo(at(ruler.frameAt(x), valueOf(ruler.frameAt(x))));
    list.PathStroke(colour, 0, em(0.08F));
}

std::optional<int> KeyDragger::edit(const KeyPlot& plot, Keys& keys, const Add& add) {
    const ImGuiIO& io = ImGui::GetIO();
    if (!io.MouseDown[0] || dragged_ >= count(keys)) dragged_ = -1;
    int hot = dragged_;
    for (int k = 0; k < count(keys) && dragged_ < 0 && ImGui::IsItemHovered(); ++k)
        if (isMouseNear(plot.at(keys[k].first, keys[k].second), 0.6F)) hot = k;
    const double frame = std::clamp<double>(std::round(plot.ruler.frameAt(io.MousePos.x)), plot.ruler.frames.first,
                                            plot.ruler.frames.last);
    std::optional<int> gesture;
    if (ImGui::IsItemClicked(ImGuiMouseButton_Left)) {
        gesture = gesture_ = ImGui::GetFrameCount();
        dragged_ = hot = hot >= 0 ? hot : add(keys, frame, plot.valueAt(io.MousePos.y));
    } else if (dragged_ >= 0 && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 2)) {
        const bool passesNeighbour = (dragged_ > 0 && frame <= keys[dragged_ - 1].first) ||
                                     (dragged_ + 1 < count(keys) && frame >= keys[dragged_ + 1].first);
        keys[dragged_] = {passesNeighbour ? keys[dragged_].first : frame, plot.valueAt(io.MousePos.y)};
        gesture = gesture_;
    } else if (hot >= 0 && ImGui::IsItemClicked(ImGuiMouseButton_Right)) {
        keys.erase(keys.begin() + std::exchange(hot, -1));
        gesture = 0;
    }

    ImDrawList& list = *ImGui::GetWindowDrawList();
    if (keys.empty()) {
        list.AddText({plot.ruler.left + em(1.6F), plot.top}, kQuietText,
                     "Click to add a key, drag to move it, right-click to remove it");
        return gesture;
    }
    plot.stroke(faded(kText, 0.6F), Curve(keys));
    for (int k = 0; k < count(keys); ++k)
        list.AddNgonFilled(plot.at(keys[k].first, keys[k].second), em(k == hot ? 0.45F : 0.33F), kText, 4);
    if (hot >= 0)
        caption({io.MousePos.x + em(1), plot.top + em(1)},
                fmt::format("Frame {}   {:.2f}", keys[hot].first, keys[hot].second));
    return gesture;
}

}  // namespace sinew
