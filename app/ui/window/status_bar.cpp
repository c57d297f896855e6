#include "app/ui/window/status_bar.hpp"

#include "app/ui/widgets.hpp"
#include "engine/core/text.hpp"

namespace sinew {

namespace {

std::string timingOf(const Workbench& bench) {
    const auto frame = bench.playback().at(bench.playhead()).frame;
    std::string text = !frame ? "Simulating..." : "Pre-rolled";
    if (frame && !frame->startsSegment)
        text = fmt::format("Muscles {}   Flesh {:.0f} ms   Skin {:.0f} ms",
                           frame->muscleSeconds > 0 ? fmt::format("{:.0f} ms", 1e3 * frame->muscleSeconds) : "kept",
                           1e3 * frame->fleshSeconds, 1e3 * frame->skinSeconds);
    if (frame && !frame->startsSegment && frame->garmentSeconds > 0)
        text += fmt::format("   Cloth {:.0f} ms", 1e3 * frame->garmentSeconds);
    return fmt::format("{}   Draw {:.0f} ms on {}{}   {:g} fps", text, 1e3 * bench.drawSeconds,
                       trimmed(bench.gpu.substr(0, bench.gpu.find_first_of("(/"))),
                       isSoftware(bench.gpu) ? ", no GPU" : "", bench.model().scene.fps);
}

void drawLoading(Workbench& bench) {
    const ImVec2 at{ImGui::GetCursorScreenPos().x + em(4), ImGui::GetCursorScreenPos().y + em(0.4F)};
    const float left = em(4) * static_cast<float>(0.5 - 0.5 * std::cos(3 * ImGui::GetTime()));
    colouredText(kText, "Loading");
    ImGui::GetWindowDrawList()->AddRectFilled(at, {at.x + em(6), at.y + em(0.25F)}, kRaised);
    ImGui::GetWindowDrawList()->AddRectFilled({at.x + left, at.y}, {at.x + left + em(2), at.y + em(0.25F)}, kAccent);
    ImGui::SameLine(0, em(7.4F));
    if (ImGui::SmallButton("Cancel")) bench.document.cancelLoading();
}

void drawNotice(Workbench& bench, const Notice& notice) {
    const bool isDone = notice.kind == Notice::Kind::Done;
    const ImU32 colour = notice.kind == Notice::Kind::Failure ? kFailureText : kAccent;
    colouredText(isDone ? kText : colour, fmt::format("{}  {}", isDone ? icon::kDone : icon::kWarning, notice.text));
    tooltip(notice.text + "\nClick to dismiss.");
    if (ImGui::IsItemClicked()) bench.notice.reset();
}

}  // namespace

void drawStatus(Workbench& bench) {
    const Scene& scene = bench.document.scene();
    const Scene& loaded = bench.model().scene;
    const bool isLoading =
        bench.document.isLoading() &&
        (scene.actors.size() != loaded.actors.size() || scene.actor().rig != loaded.actor().rig ||
         scene.actor().motion != loaded.actor().motion || scene.actor().settings().fat != bench.model().settings.fat ||
         scene.actor().settings().subdivision != bench.model().settings.subdivision);
    const std::string timing = timingOf(bench);
    const float timingStart =
        ImGui::GetContentRegionMax().x - (isLoading ? em(15) : ImGui::CalcTextSize(timing.c_str()).x);
    ImGui::PushClipRect({0, 0}, {timingStart - em(1), ImGui::GetIO().DisplaySize.y}, true);
    if (bench.notice)
        drawNotice(bench, *bench.notice);
    else
        colouredText(kQuietText,
                     fmt::format("Drag to orbit   ·   Shift+drag to pan   ·   Wheel to zoom   ·   Click {}",
                                 bench.display.look == SkinLook::Micro ? "to move the loupe" : "to select a muscle"));
    ImGui::PopClipRect();
    ImGui::SameLine(timingStart);
    if (isLoading)
        drawLoading(bench);
    else
        colouredText(kQuietText, timing);
}

}  // namespace sinew
