#include "app/ui/look/look_panel.hpp"

#include "app/ui/look/look_overlays.hpp"
#include "app/ui/setting_rows.hpp"
#include "app/ui/widgets.hpp"
#include "engine/output/maps/height_layers.hpp"
#include "engine/output/maps/micro_look.hpp"
#include "engine/output/maps/tile_files.hpp"
#include "solvers/detail/pore_map.hpp"

namespace sinew {
namespace {

void drawShowChoice(Display& display) {
    constexpr std::array<std::pair<const char*, const char*>, 4> kChoices{
        {{"None", "Smooth skin"},
         {"Static", "The height map as it is"},
         {"Dynamic", "The height map as tension changes it"},
         {"Split", "None, static and dynamic side by side"}}};
    const float width = (ImGui::GetContentRegionAvail().x - 3 * em(0.15F)) / 4;
    for (int i = 0; i < count(kChoices); ++i) {
        if (i > 0) ImGui::SameLine(0, em(0.15F));
        if (toolButton(kChoices[i].first, kChoices[i].second, display.micro == static_cast<MicroShow>(i), width))
            display.micro = static_cast<MicroShow>(i);
    }
}

/// Those whose keys start with `prefix`.
void drawLookParams(Workbench& bench, std::string_view prefix) {
    const LookSettings settings = bench.document.scene().actor().settings();
    const Path& height = bench.document.scene().actor().look.height;
    for (const Param<LookSettings>& param : lookParams()) {
        if (!param.spec.key.starts_with(prefix)) continue;
        const double automatic =
            param.spec.key == "displacement.scale"
                ? heightScaleOf(isExr(bench.document.scene().actor().look.displacement), settings).x()
            : param.spec.key == "micro.tile_size" ? (height.empty() ? kPoreMapSize : 0)
            : height.empty() || isExr(height)     ? 1e-6
                                                  : kWholeNumberSpan;
        settingRow(bench, param.spec, {std::string(param.spec.key)}, param.get(settings), automatic);
    }
}

/// Returns whether it changed.
bool sliderRow(const char* label, const char* tip, float& value, Range range, const char* format,
               ImGuiSliderFlags flags = 0) {
    rowLabel(label, tip);
    return ImGui::SliderFloat(fmt::format("##{}", label).c_str(), &value, static_cast<float>(range.low),
                              static_cast<float>(range.high), format, flags | ImGuiSliderFlags_AlwaysClamp);
}

void checkRow(const char* label, const char* tip, bool& value) {
    rowLabel(label, tip);
    ImGui::Checkbox(fmt::format("##{}", label).c_str(), &value);
}

}  // namespace

void LookPanel::fileRow(Workbench& bench, const char* label, const char* hint, const char* tip, Path LookFiles::*file) {
    std::string text = editedLabel_ == label ? typed_ : (bench.document.scene().actor().look.*file).string();
    rowLabel(label, tip);
    if (textField(fmt::format("##{}", label).c_str(), hint, text)) {
        editedLabel_ = label;
        typed_ = text;
    }
    if (ImGui::IsItemActive() || editedLabel_ != label) return;
    editedLabel_.clear();
    bench.attempt([&] {
        Scene scene = bench.document.scene();
        scene.actor().look.*file = typed_;
        if (file == &LookFiles::curves)
            (void)readMicroCurves(typed_);
        else if (!typed_.empty())
            (void)openImageReader(firstFileOf(typed_));
        bench.document.edit(std::move(scene));
    });
}

void LookPanel::draw(Workbench& bench) {
    Display& display = bench.display;
    if (section("Microstructure", true)) {
        drawShowChoice(display);
        drawLookParams(bench, "micro.");
        fileRow(bench, "Height map", "Generated", "Your static map: PNG, TIFF or EXR. The name may hold <UDIM>.",
                &LookFiles::height);
        fileRow(bench, "Mask", "None", "An image that multiplies the strength.", &LookFiles::mask);
        fileRow(bench, "Curves", "Forehead", "A JSON file of the filter's alpha and sigma.", &LookFiles::curves);
    }
    if (section("Close-up", true)) {
        bool hasLoupe = display.look == SkinLook::Micro;
        checkRow("Loupe", "Magnifies a patch of skin. Click the skin to move it.", hasLoupe);
        if (hasLoupe != (display.look == SkinLook::Micro)) {
            display.look = hasLoupe ? SkinLook::Micro : SkinLook::Shaded;
            display.layers = {};
        }
        if (auto width = static_cast<float>(1e3 * loupeWidth_);
            sliderRow("Width", "Of the skin in the loupe.", width, {1, 100}, "%.1f mm", ImGuiSliderFlags_Logarithmic))
            loupeWidth_ = 1e-3 * width;
        checkRow("Fill the view", "Shows the loupe's patch as the whole picture.", display.loupeFills);
    }
    if (section("Light and colour", true)) {
        sliderRow("Light across", "0 is behind the camera. You can also drag the dial in the picture.",
                  display.light.across, {-180, 180}, "%.0f°");
        sliderRow("Light up", "Above the horizon.", display.light.up, {-90, 90}, "%.0f°");
        fileRow(bench, "Colour map", "The character's", "The skin's colour texture. The name may hold <UDIM>.",
                &LookFiles::colour);
    }
    if (section("Wrinkles", true)) {
        drawLookParams(bench, "wrinkles.");
        fileRow(bench, "Compressed", "Generated", "Your heights for compressed skin. The name may hold <UDIM>.",
                &LookFiles::compressed);
        fileRow(bench, "Stretched", "None", "Your heights for stretched skin.", &LookFiles::stretched);
        fileRow(bench, "Displacement", "The character's", "Heights that do not change.", &LookFiles::displacement);
        fileRow(bench, "Normal map", "The character's", "In tangent space, with green towards +V.", &LookFiles::normal);
        drawLookParams(bench, "displacement.");
    }
    if (section("Tension", true))
        checkRow("Axis glyphs", "Strokes along the stretch and the compression.", display.glyphs);
}

bool LookPanel::drawOverlay(Workbench& bench, const ViewSpace& view) {
    Display& display = bench.display;
    if (display.loupe) display.loupe->width = loupeWidth_;
    const bool showsSkin = display.layers == Layers();
    if (display.loupe) drawLoupeCaption(bench, view);
    if (showsSkin && display.look == SkinLook::Tension) {
        drawTensionLegend(view, display.glyphs);
        drawTensionReadOut(bench, view);
    } else if (showsSkin && display.micro == MicroShow::Split) {
        drawSplitCaptions(view);
    }
    if (display.layers.muscles) drawMuscleLegend(view, display.muscleColour);
    const bool hasDial = dragLightDial(view, display.light, dragsLight_);
    return hasDial || (display.loupe && display.loupeFills);
}

}  // namespace sinew
