#pragma once

#include "app/ui/face/face_panel.hpp"
#include "app/ui/files/file_actions.hpp"
#include "app/ui/look/look_panel.hpp"
#include "app/ui/tools/curve_editor.hpp"
#include "app/ui/tools/paint_tool.hpp"
#include "app/ui/tools/sculpt_tool.hpp"
#include "app/ui/window/inspector.hpp"
#include "app/ui/window/outliner.hpp"
#include "app/ui/window/viewport.hpp"

namespace sinew {

/// As GLFW reports it.
struct KeyPress {
    int key;
    int modifiers;
};

/// Everything in the window: the panels' places, the toolbar and the keys.
class Screen {
public:
    explicit Screen(Workbench& bench) : files(bench), bench_(bench) {}

    void draw(std::span<const KeyPress> keys);

    FileActions files;

private:
    enum Tab { kBodyTab, kPaintTab, kFaceTab, kLookTab, kSculptTab, kShotTab };

    void press(const KeyPress& press);
    void command(int key, bool shifted);
    void showTab(int tab);
    void drawToolbar();
    void drawTabs();
    [[nodiscard]] bool drawOverlays(const ViewSpace& view);

    Workbench& bench_;
    Viewport viewport_;
    Outliner outliner_;
    Inspector inspector_;
    LookPanel look_;
    FacePanel face_;
    MuscleTools muscleTools_;
    PaintTool paint_;
    SculptTool sculpt_;
    CurveEditor curves_;
    int awaitsTextUntil_ = 0;  ///< the window's frame by which a field has taken the keys
    int tab_ = kBodyTab;
    // In heights of the text:
    float outlinerWidth_ = 17;
    float inspectorWidth_ = 20.5F;
    float curvesHeight_ = 7.6F;
};

}  // namespace sinew
