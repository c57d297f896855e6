#include "app/ui/window/timeline.hpp"

#include "app/ui/face/sound_lane.hpp"
#include "app/ui/widgets.hpp"

namespace sinew {
namespace {

void drawTransport(Workbench& bench) {
    const auto jump = [&](const char* label, const char* tip, int frame) {
        if (flatButton(label, tip)) {
            bench.playing = false;
            bench.seek(frame);
        }
        ImGui::SameLine(0, 2);
    };
    jump(icon::kStart, "First frame (Home)", bench.model().shot().first);
    jump(icon::kBack, "Previous frame (Left)", bench.playhead() - 1);
    if (toolButton(fmt::format("{}###play", bench.playing ? icon::kPause : icon::kPlay), "Play or pause (Space)",
                   bench.playing, em(2.8F)))
        bench.playing = !bench.playing;
    ImGui::SameLine(0, 2);
    jump(icon::kForward, "Next frame (Right)", bench.playhead() + 1);
    jump(icon::kEnd, "Last frame (End)", bench.model().shot().last);
    ImGui::SetNextItemWidth(em(3.6F));
    if (int frame = bench.playhead(); ImGui::DragInt("##frame", &frame, 0.2F)) bench.seek(frame);
    if (ImGui::IsItemActive()) bench.playing = false;
    tooltip("The frame. Drag, or double-click to type.");
}

void drawRange(Workbench& bench) {
    const FrameRange shot = bench.model().shot();
    if (toolButton(icon::kCurves, "The curves and keys of the selected muscle, or of the face (K)", bench.showsCurves,
                   em(2.2F)))
        bench.showsCurves = !bench.showsCurves;
    ImGui::SameLine(0, em(0.5F));
    if (toolButton(icon::kLoop, "Play a part of the shot only. Shift+drag on the ruler sets it too.",
                   bench.loop.has_value(), em(2.2F))) {
        const int reach = static_cast<int>(bench.model().scene.fps);
        bench.loop =
            bench.loop ? std::nullopt : std::optional(FrameRange{bench.playhead() - reach, bench.playhead() + reach});
    }
    FrameRange range = bench.playRange();
    for (int* end : {&range.first, &range.last}) {
        ImGui::SameLine(0, 2);
        ImGui::SetNextItemWidth(em(4.6F));
        ImGui::PushStyleColor(ImGuiCol_Text, bench.loop ? kText : kQuietText);
        if (ImGui::DragInt(end == &range.first ? "##first" : "##last", end, 0.2F, shot.first, shot.last))
            bench.loop = range;
        ImGui::PopStyleColor();
        tooltip(end == &range.first ? "The loop's first frame" : "The loop's last frame");
    }
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least `frames`.
int roundInterval(float frames) {
    for (int decade = 1;; decade *= 10)
        for (const int factor : {1, 2, 5})
            if (static_cast<float>(decade * factor) >= frames) return decade * factor;
}

Ruler drawRuler(Workbench& bench, FacePanel& face) {
    const FrameRange shot = bench.model().shot();
    const ImVec2 low{ImGui::GetCursorScreenPos().x, ImGui::GetWindowPos().y + em(0.4F)};
    const ImVec2 high{low.x + std::max(ImGui::GetContentRegionAvail().x, 1.0F),
                      low.y + ImGui::GetWindowHeight() - em(2.2F)};
    const float frameWidth = (high.x - low.x) / static_cast<float>(shot.size());
    const auto xOf = [&](int frame) { return low.x + static_cast<float>(frame - shot.first) * frameWidth; };
    ImGui::SetCursorScreenPos(low);
    ImGui::InvisibleButton("ruler", {high.x - low.x, high.y - low.y});
    const Ruler ruler{shot, low.x, frameWidth};
    const ImGuiIO& io = ImGui::GetIO();
    const auto frameAt = [&](const ImVec2& pixel) { return static_cast<int>(std::lround(ruler.frameAt(pixel.x))); };
    if (ImGui::IsItemActive() && io.KeyShift) {
        const auto [first, last] = std::minmax({frameAt(io.MouseClickedPos[0]), frameAt(io.MousePos)});
        bench.loop = first < last ? std::optional(FrameRange{first, last}) : std::nullopt;
    } else if (ImGui::IsItemActive()) {
        bench.playing = false;
        bench.seek(frameAt(io.MousePos));
    }

    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(low, high, kField, ImGui::GetStyle().FrameRounding);
    list.PushClipRect(low, high, true);
    if (const FrameRange loop = bench.playRange(); bench.loop)
        list.AddRectFilled({xOf(loop.first), low.y}, {xOf(loop.last + 1), high.y}, IM_COL32(255, 255, 255, 22));
    drawWaveform(bench.model(), ruler, low.y, high.y - em(0.3F));
    const int interval = roundInterval(em(3.5F) / frameWidth);
    for (int frame = shot.first / interval * interval; frame <= shot.last; frame += interval) {
        const float x = std::round(xOf(frame) + frameWidth / 2);
        if (frame < shot.first) continue;
        list.AddLine({x, low.y + em(0.35F)}, {x, high.y}, kRaised);
        const std::string label = std::to_string(frame);
        if (x + em(0.3F) + ImGui::CalcTextSize(label.c_str()).x < high.x)
            list.AddText({x + em(0.3F), low.y + em(0.25F)}, kQuietText, label.c_str());
    }
    for (const auto& [frame, cached] : bench.playback().frames())
        list.AddRectFilled({xOf(frame), high.y - em(0.3F)}, {xOf(frame + 1), high.y},
                           cached.stale ? kFill : kAccentDim);
    const float x = std::round(xOf(bench.playhead()) + frameWidth / 2);
    list.AddRectFilled({x - 1, low.y}, {x + 1, high.y}, kAccent);
    list.AddTriangleFilled({x - em(0.4F), low.y}, {x + em(0.4F), low.y}, {x, low.y + em(0.45F)}, kAccent);
    list.PopClipRect();
    face.drawLane(bench, ruler, high.y + em(0.1F), high.y + em(1.4F));
    return ruler;
}

}  // namespace

Ruler drawTimeline(Workbench& bench, FacePanel& face) {
    ImGui::BeginGroup();
    drawTransport(bench);
    drawRange(bench);
    ImGui::EndGroup();
    ImGui::SameLine(0, em(0.8F));
    return drawRuler(bench, face);
}

}  // namespace sinew
