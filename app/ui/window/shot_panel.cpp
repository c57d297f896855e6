#include "app/ui/window/shot_panel.hpp"

#include "app/ui/setting_rows.hpp"
#include "app/ui/widgets.hpp"
#include "engine/core/text.hpp"

namespace sinew {
namespace {

/// Returns what was typed, once it is confirmed.
std::optional<std::string> typedRow(const char* label, const char* tip, std::string text) {
    rowLabel(label, tip, em(1.7F));
    const bool isEntered = textField(fmt::format("##{}", label).c_str(), "", text,
                                     ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    return isEntered ? std::optional(text) : std::nullopt;
}

void drawTime(Workbench& bench) {
    const Scene& shown = bench.document.scene();
    if (const auto text = typedRow("Start frame", "The number of the first frame. Keys move with it. Enter confirms.",
                                   std::to_string(shown.startFrame)))
        bench.edit([&](Scene& scene) {
            const double frame = parseNumber(trimmed(*text)).value_or(0.5);
            if (frame != std::round(frame) || std::abs(frame) > kFarthestFrame)
                throw Error("Start frame: give a whole number, such as 1001.");
            scene.moveStartTo(static_cast<int>(frame));
        });
    if (const auto text =
            typedRow("Frame rate", "As 25, 23.976 or 24000/1001. Enter confirms.", fmt::format("{:.5g}", shown.fps)))
        bench.edit([&](Scene& scene) {
            scene.fps = parseFrameRate(trimmed(*text)).value_or(0);
            if (scene.fps < kFpsRange.low || scene.fps > kFpsRange.high)
                throw Error("Frame rate: give {} to {}.", kFpsRange.low, kFpsRange.high);
        });
}

void drawActorRows(Workbench& bench) {
    if (const auto name =
            typedRow("Name", "As --actor and <ACTOR> give it. Enter confirms.", bench.document.scene().actor().label()))
        bench.edit([&](Scene& scene) {
            for (Collider& prop : scene.colliders)
                if (scene.findActor(prop.actor) == scene.lead.index) prop.actor = *name;
            scene.actor().name = *name;
        });
    drawSceneParams(bench, {"place.", "motion."});
    if (const Path rig = bench.document.scene().actor().rigFile; !rig.empty())
        hint(fmt::format("Its tuning comes from {}. What you change here holds for this shot alone.",
                         rig.filename().string()));
}

void drawCarrier(Workbench& bench, int index) {
    const Collider prop = bench.document.scene().colliders[index];
    std::vector<std::string> names{"Nothing"};
    for (const Joint& joint : bench.body().character().skeleton) names.push_back(joint.name);
    const bool isOnAnother =
        !prop.joint.empty() &&
        (prop.actor.empty() ? 0 : bench.model().scene.findActor(prop.actor)) != bench.model().scene.lead.index;
    if (isOnAnother) names[0] = "Another actor";
    rowLabel("Attached to", "A joint of the actor in hand, which carries it.", em(1.7F));
    const auto current = static_cast<int>(std::ranges::find(names, prop.joint) - names.begin()) % count(names);
    if (const auto chosen = listField("##joint", names, isOnAnother ? 0 : current))
        bench.edit([&](Scene& scene) {
            scene.colliders[index].joint = *chosen == 0 ? "" : names[*chosen];
            scene.colliders[index].actor = *chosen == 0 || scene.lead.index == 0 ? "" : scene.actor().label();
        });
}

void drawProp(Workbench& bench, int index) {
    constexpr std::array kMoves{"Move X", "Move Y", "Move Z"};
    constexpr std::array kTurns{"Turn X", "Turn Y", "Turn Z"};
    Collider prop = bench.document.scene().colliders[index];
    const auto row = [&](const char* label, const Unit& unit, double initial, Range slider, Range valid,
                         double& value) {
        const auto edit = numberRow({.key = label,
                                     .label = label,
                                     .unit = unit,
                                     .initial = initial,
                                     .slider = slider,
                                     .valid = valid,
                                     .tooltip = ""},
                                    value);
        if (!edit) return;
        value = edit->value;
        bench.edit([&](Scene& scene) { scene.colliders[index] = prop; }, edit->gesture);
    };
    heading(prop.file.filename().string());
    for (int axis = 0; axis < 3; ++axis) row(kMoves[axis], {"m"}, 0, {-3, 3}, {-1e4, 1e4}, prop.position[axis]);
    for (int axis = 0; axis < 3; ++axis) row(kTurns[axis], {"deg"}, 0, {-180, 180}, {-360, 360}, prop.turn[axis]);
    row("Scale", kPlain, 1, {0.1, 4}, {1e-3, 1e3}, prop.scale);
    drawCarrier(bench, index);
}

}  // namespace

void drawShotPanel(Workbench& bench) {
    if (section("Time", true)) drawTime(bench);
    if (section("Actor", true)) drawActorRows(bench);
    if (section("Props", true)) {
        if (bench.document.scene().colliders.empty()) hint("Drop a mesh on the window, or use File > Import a prop.");
        for (int index = 0; index < count(bench.document.scene().colliders); ++index) {
            ImGui::PushID(index);
            drawProp(bench, index);
            ImGui::PopID();
        }
    }
}

}  // namespace sinew
