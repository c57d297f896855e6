#include "app/ui/window/view_bar.hpp"

#include "app/ui/widgets.hpp"

namespace sinew {

namespace {

struct View {
    const char* label;
    const char* tip;
    Layers layers;
    SkinLook look;
    SkinOverlay overlay = SkinOverlay::None;
};
constexpr std::array<View, kViewCount> kViews{
    View{"Shaded", "The lit skin (1)", {}, SkinLook::Shaded},
    View{"Anatomy", "Muscles and bones (2)", {false, true, true}, SkinLook::Shaded},
    View{"Tension", "Where the skin is stretched and compressed (3)", {}, SkinLook::Tension},
    View{"Microstructure", "The skin's sheen, and a loupe on its pores (4)", {}, SkinLook::Micro},
    View{"Distance",
         "How far the skin lies from plain skinning: red at 10 mm, yellow at 20 (5)",
         {},
         SkinLook::Shaded,
         SkinOverlay::Distance},
    View{"Contact",
         "Where flesh touches itself, another actor, a prop or the floor (6)",
         {},
         SkinLook::Shaded,
         SkinOverlay::Contact}};

bool isXray(const Layers& layers) { return layers.skin && (layers.muscles || layers.bones); }

bool toggle(const char* label, const char* tip, bool on) {
    const bool pressed = on ? toolButton(label, tip, true) : flatButton(label, tip);
    ImGui::SameLine(0, 2);
    return pressed;
}

}  // namespace

void showView(Display& display, int view) {
    display.layers = kViews[view].layers;
    display.look = kViews[view].look;
    display.overlay = kViews[view].overlay;
}

void toggleXray(Display& display) { display.layers = isXray(display.layers) ? Layers() : Layers{true, true, true}; }

void drawViewButtons(Display& display) {
    const bool showsAnatomy = display.layers.muscles || display.layers.bones;
    for (int v = 0; v < count(kViews); ++v) {
        const bool isShown = showsAnatomy ? kViews[v].layers.muscles
                                          : !kViews[v].layers.muscles && kViews[v].look == display.look &&
                                                kViews[v].overlay == display.overlay;
        if (toolButton(kViews[v].label, kViews[v].tip, isShown)) showView(display, v);
        ImGui::SameLine(0, 2);
    }
}

void drawViewBar(Workbench& bench) {
    Display& display = bench.display;
    if (toggle("X-ray", "Muscles and bones through the skin (X)", isXray(display.layers))) toggleXray(display);
    if (toggle("Wire", "The skin's edges (W)", display.wireframe)) display.wireframe = !display.wireframe;
    if (toggle("Clay", "Matt grey in place of the colours (L)", display.clay)) display.clay = !display.clay;
    if (toggle("Solo", "Hides the muscles that are not selected (I)", display.solo)) display.solo = !display.solo;
    ImGui::SameLine(0, em(0.6F));
    ImGui::SetNextItemWidth(em(6.8F));
    if (const auto colour = listField("##colour", std::array<std::string, 3>{"Tissue", "Activation", "Strain"},
                                      static_cast<int>(display.muscleColour))) {
        display.muscleColour = static_cast<MuscleColour>(*colour);
        if (!display.layers.muscles) showView(display, 1);
    }
    tooltip("What the muscles are coloured by");

    Comparison& comparison = bench.comparison;
    ImGui::SameLine(std::max(ImGui::GetContentRegionMax().x - em(12.6F), em(18)));
    if (toggle("Compare", "Flips the picture to the reference and back (C)", comparison.isOn))
        comparison.isOn = !comparison.isOn;
    ImGui::SetNextItemWidth(-1);
    if (const auto reference =
            listField("##reference", std::array<std::string, 2>{"Skinning", "Saved take"}, comparison.reference)) {
        comparison.reference = static_cast<Comparison::Reference>(*reference);
        comparison.isOn = true;
    }
    tooltip("The reference: plain skinning, or the scene as it was opened or last saved");
}

}  // namespace sinew
