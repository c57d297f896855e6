#include "app/ui/window/screen.hpp"

#include <GLFW/glfw3.h>

#include "app/ui/widgets.hpp"
#include "app/ui/window/shot_panel.hpp"
#include "app/ui/window/status_bar.hpp"
#include "app/ui/window/timeline.hpp"
#include "app/ui/window/view_bar.hpp"

namespace sinew {

namespace {

template <class Draw>
void panel(const char* name, const ImVec2& low, const ImVec2& high, ImU32 colour, const ImVec2& padding,
           const Draw& draw) {
    ImGui::SetNextWindowPos(low);
    ImGui::SetNextWindowSize({high.x - low.x, high.y - low.y});
    ImGui::PushStyleColor(ImGuiCol_WindowBg, colour);
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
    const bool isBar = padding.x == 0 || colour == kBar || high.y - low.y < em(4);
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                     ImGuiWindowFlags_NoBringToFrontOnFocus |
                     (colour == kPanel ? ImGuiWindowFlags_NoBackground : 0) |  // the window is cleared to it
                     (isBar ? ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoScrollWithMouse : 0));
    ImGui::PopStyleVar();
    ImGui::PopStyleColor();
    draw();
    ImGui::End();
}

/// A strip along a panel's edge. Returns where the mouse is across it while it is dragged.
std::optional<float> splitter(const char* name, const ImVec2& from, const ImVec2& to) {
    const bool isUpright = from.x == to.x;
    const ImVec2 reach = isUpright ? ImVec2(em(0.2F), 0) : ImVec2(0, em(0.2F));
    ImGui::SetNextWindowPos({from.x - reach.x, from.y - reach.y});
    ImGui::SetNextWindowSize({to.x - from.x + 2 * reach.x, to.y - from.y + 2 * reach.y});
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
    ImGui::Begin(name, nullptr,
                 ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoBackground |
                     ImGuiWindowFlags_NoFocusOnAppearing);
    ImGui::PopStyleVar();
    ImGui::InvisibleButton("grip", ImGui::GetWindowSize());
    const bool isDragged = ImGui::IsItemActive();
    const bool isHot = isDragged || ImGui::IsItemHovered();
    if (isHot) ImGui::SetMouseCursor(isUpright ? ImGuiMouseCursor_ResizeEW : ImGuiMouseCursor_ResizeNS);
    ImGui::GetWindowDrawList()->AddLine(from, to, isHot ? kAccent : kField, isHot ? 2 : 1);
    ImGui::End();
    if (!isDragged) return std::nullopt;
    return isUpright ? ImGui::GetMousePos().x : ImGui::GetMousePos().y;
}

}  // namespace

void Screen::command(int key, bool shifted) {
    if (key == GLFW_KEY_O) files.chooseFile();
    if (key == GLFW_KEY_S) files.save(shifted);
    if (key == GLFW_KEY_E) files.exporter.open(bench_);
    if (key == GLFW_KEY_J) files.editJoints();
    if (key == GLFW_KEY_Q) files.askToQuit();
    if (key == GLFW_KEY_F) {
        outliner_.focusSearch();
        awaitsTextUntil_ = ImGui::GetFrameCount() + 2;
    }
    if (key == GLFW_KEY_D) MuscleTools::duplicate(bench_);
    if (key == GLFW_KEY_Z) shifted ? bench_.document.redo() : bench_.document.undo();
    if (key == GLFW_KEY_Y) bench_.document.redo();
}

void Screen::press(const KeyPress& press) {
    const int key = press.key;
    const bool shifted = (press.modifiers & GLFW_MOD_SHIFT) != 0;
    if ((press.modifiers & GLFW_MOD_CONTROL) != 0) return command(key, shifted);
    Layers& layers = bench_.display.layers;
    for (const auto& [toggle, flag] : {std::pair{GLFW_KEY_SPACE, &bench_.playing},
                                       {GLFW_KEY_S, &layers.skin},
                                       {GLFW_KEY_M, &layers.muscles},
                                       {GLFW_KEY_B, &layers.bones},
                                       {GLFW_KEY_W, &bench_.display.wireframe},
                                       {GLFW_KEY_L, &bench_.display.clay},
                                       {GLFW_KEY_I, &bench_.display.solo},
                                       {GLFW_KEY_C, &bench_.comparison.isOn},
                                       {GLFW_KEY_K, &bench_.showsCurves}})
        if (key == toggle) *flag = !*flag;
    const FrameRange shot = bench_.playRange();
    for (const auto& [jump, frame] : {std::pair{GLFW_KEY_HOME, shot.first},
                                      {GLFW_KEY_END, shot.last},
                                      {GLFW_KEY_LEFT, bench_.playhead() - 1},
                                      {GLFW_KEY_RIGHT, bench_.playhead() + 1}}) {
        if (key != jump) continue;
        bench_.playing = false;
        bench_.seek(frame);
    }
    if (key >= GLFW_KEY_1 && key < GLFW_KEY_1 + kViewCount) showView(bench_.display, key - GLFW_KEY_1);
    if (key == GLFW_KEY_X) toggleXray(bench_.display);
    if (key == GLFW_KEY_F) shifted ? viewport_.frame(Subject::Face) : viewport_.frameSelection();
    if (key == GLFW_KEY_A) viewport_.frame(Subject::Body);
    if (key == GLFW_KEY_P) showTab(tab_ == kPaintTab ? kBodyTab : kPaintTab);
    if (key == GLFW_KEY_G) showTab(tab_ == kSculptTab ? kBodyTab : kSculptTab);
    if (key == GLFW_KEY_0) bench_.looksThroughCamera = !bench_.looksThroughCamera;
    if (key == GLFW_KEY_LEFT_BRACKET || key == GLFW_KEY_RIGHT_BRACKET) {
        const double factor = key == GLFW_KEY_LEFT_BRACKET ? 0.8 : 1.25;
        tab_ == kSculptTab ? sculpt_.scaleRadius(factor) : paint_.scaleRadius(factor);
    }
    if (key == GLFW_KEY_DELETE && tab_ == kBodyTab) MuscleTools::remove(bench_);
    if (key == GLFW_KEY_ESCAPE && !muscleTools_.stop(bench_)) bench_.select(-1);
}

void Screen::showTab(int tab) {
    if ((tab == kFaceTab) != (tab_ == kFaceTab) && tab != kLookTab && tab != kPaintTab && tab != kSculptTab &&
        (tab == kFaceTab) != (viewport_.subject() == Subject::Face))
        viewport_.frame(tab == kFaceTab ? Subject::Face : Subject::Body);
    if (tab == kPaintTab || tab == kFaceTab || tab == kSculptTab) {
        muscleTools_.stop(bench_);
        bench_.comparison.isOn = false;
    }
    if (tab == kPaintTab || ((tab == kFaceTab || tab == kSculptTab) && bench_.display.layers != Layers()))
        showView(bench_.display, 0);
    tab_ = tab;
}

void Screen::drawTabs() {
    if (const auto tab = segments({"Body", "Paint", "Face", "Look", "Sculpt", "Shot"}, tab_)) showTab(*tab);
    ImGui::BeginChild(static_cast<ImGuiID>(1 + tab_));
    if (tab_ == kBodyTab) inspector_.draw(bench_);
    if (tab_ == kPaintTab) paint_.draw(bench_);
    if (tab_ == kFaceTab) face_.draw(bench_);
    if (tab_ == kLookTab) look_.draw(bench_);
    if (tab_ == kSculptTab) sculpt_.draw(bench_);
    if (tab_ == kShotTab) drawShotPanel(bench_);
    ImGui::EndChild();
}

void Screen::drawToolbar() {
    files.drawButtons();
    ImGui::SameLine(em(outlinerWidth_));
    drawViewButtons(bench_.display);
    ImGui::SameLine(0, em(1.5F));
    if (flatButton(fmt::format("{}  Body", icon::kFrame), "Frame the figure (A). F frames the selected muscles."))
        viewport_.frame(Subject::Body);
    ImGui::SameLine(0, 2);
    if (flatButton("Face", "Follow the face (Shift+F)")) viewport_.frame(Subject::Face);
    if (bench_.model().camera) {
        ImGui::SameLine(0, 2);
        if (toolButton("Camera", "Look through the shot's camera (0)", bench_.looksThroughCamera))
            bench_.looksThroughCamera = !bench_.looksThroughCamera;
    }
    ImGui::SameLine(ImGui::GetContentRegionMax().x - em(7));
    files.exporter.drawButton(bench_, em(7));
}

bool Screen::drawOverlays(const ViewSpace& view) {
    bool takesMouse = paint_.drawOverlay(bench_, view, tab_ == kPaintTab);
    if (tab_ == kSculptTab) takesMouse |= sculpt_.drawOverlay(bench_, view);
    if (tab_ != kPaintTab && tab_ != kSculptTab) takesMouse |= muscleTools_.drawOverlay(bench_, view);
    takesMouse |= face_.drawOverlay(bench_, view);
    return look_.drawOverlay(bench_, view) || takesMouse;
}

void Screen::draw(std::span<const KeyPress> keys) {
    const bool inDialog = ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    for (const KeyPress& key : keys) {
        const bool isCommand = (key.modifiers & GLFW_MOD_CONTROL) != 0;
        if (!inDialog && !ImGui::GetIO().WantTextInput && (isCommand || ImGui::GetFrameCount() > awaitsTextUntil_))
            press(key);
    }

    const ImVec2 size = ImGui::GetIO().DisplaySize;
    const float spare = std::max(size.x / em(1) - 31, 36.0F);  // what the viewport's bar leaves
    outlinerWidth_ = std::clamp(outlinerWidth_, 16.5F, spare - 19);
    inspectorWidth_ = std::clamp(inspectorWidth_, 19.0F, std::max(spare - outlinerWidth_, 19.0F));
    curvesHeight_ = std::clamp(curvesHeight_, 7.6F, std::max(size.y / em(2), 7.6F));
    const float top = em(2.5F);
    const float bar = top + em(2.1F);
    const float left = std::round(em(outlinerWidth_));
    const float right = std::round(size.x - em(inspectorWidth_));
    const float status = size.y - em(1.75F);
    const float ruler = std::round(status - em(4.4F));
    const float bottom = bench_.showsCurves ? std::round(ruler - em(curvesHeight_)) : ruler;
    const ImVec2 padding = ImGui::GetStyle().WindowPadding;
    Ruler frames{};
    panel("toolbar", {0, 0}, {size.x, top}, kBar, {padding.x, em(0.5F)}, [&] { drawToolbar(); });
    panel("outliner", {0, top}, {left, bottom}, kPanel, padding, [&] { outliner_.draw(bench_, muscleTools_); });
    panel("inspector", {right, top}, {size.x, bottom}, kPanel, padding, [&] { drawTabs(); });
    panel("view bar", {left, top}, {right, bar}, kPanel, {em(0.4F), em(0.3F)}, [&] { drawViewBar(bench_); });
    panel("timeline", {0, ruler + 1}, {size.x, status}, kPanel, {padding.x, em(0.5F)},
          [&] { frames = drawTimeline(bench_, face_); });
    if (bench_.showsCurves)
        panel("curves", {0, bottom}, {size.x, ruler + 1}, kPanel, {padding.x, em(0.5F)},
              [&] { tab_ == kFaceTab ? face_.drawCurves(bench_, frames) : curves_.draw(bench_, frames); });
    panel("status", {0, status}, {size.x, size.y}, kBar, {padding.x, em(0.35F)}, [&] { drawStatus(bench_); });
    panel("viewport", {left, bar}, {right, bottom}, kPanel, {0, 0},
          [&] { viewport_.draw(bench_, [&](const ViewSpace& view) { return drawOverlays(view); }); });
    if (const auto x = splitter("left edge", {left, top}, {left, bottom})) outlinerWidth_ = *x / em(1);
    if (const auto x = splitter("right edge", {right, top}, {right, bottom})) inspectorWidth_ = (size.x - *x) / em(1);
    if (const auto y = splitter("lower edge", {0, bottom}, {size.x, bottom})) {
        curvesHeight_ = (ruler - *y) / em(1);
        bench_.showsCurves = curvesHeight_ > 3;
    }
    if (const Path sculpt = files.takeSculpt(); !sculpt.empty()) {
        sculpt_.import(bench_, sculpt);
        showTab(kSculptTab);
    }
    sculpt_.takeImport(bench_);
    files.drawDialogs(inDialog && std::ranges::any_of(keys, [](const KeyPress& key) {
                          return key.key == GLFW_KEY_ENTER || key.key == GLFW_KEY_KP_ENTER;
                      }));
}

}  // namespace sinew
