#include "app/ui/window/inspector.hpp"

#include <numeric>

#include "app/ui/setting_rows.hpp"
#include "app/ui/widgets.hpp"
#include "engine/rigging/garments/wardrobe.hpp"

namespace sinew {
namespace {

constexpr int kEverydayMuscleParams = 6;

void drawMuscleHeading(Workbench& bench) {
    const int lead = bench.leadMuscle();
    const int others = count(bench.display.selectedMuscles) - 1;
    ImGui::Spacing();
    heading(lead < 0 ? "All muscles" : displayName(bench.body().muscleNames[lead]));
    ImGui::AlignTextToFramePadding();
    if (lead < 0) return colouredText(kQuietText, "Click a muscle to tune it alone.");
    const Muscle& muscle = bench.body().anatomy.muscles[lead];
    colouredText(kQuietText, others > 0 ? fmt::format("and {} more", others)
                                        : fmt::format("{}, {:.0f} cm³", muscle.isSheet() ? "Flat" : "Slender",
                                                      1e6 * muscle.restVolume()));
    ImGui::SameLine(ImGui::GetContentRegionMax().x - em(6.6F));
    ImGui::Checkbox("Both sides", &bench.mirrorsEdits);
    tooltip("Every edit of a muscle is mirrored to its twin.");
}

void drawPresets(Workbench& bench) {
    const std::vector<std::string> names = presetNames();
    rowLabel("Preset", "Sets fat, stiffness, damping and bulge over the whole body.", em(1.7F));
    if (!ImGui::BeginCombo("##preset", "Apply...", ImGuiComboFlags_NoArrowButton)) return;
    for (const std::string& name : names)
        if (ImGui::Selectable(displayName(name).c_str())) bench.document.set("preset", name);
    ImGui::EndCombo();
}

}  // namespace

void Inspector::drawCurve(Workbench& bench, const CurveParam& param) {
    std::string text = muscleSettingText(bench, param.key);
    if (const auto typed = typing_.extract(param.key)) text = typed.mapped();
    rowLabel(displayName(std::string(param.key)), param.tooltip, em(1.7F));
    textField(fmt::format("##{}", param.key).c_str(), "None", text);
    if (ImGui::IsItemActive()) typing_[param.key] = text;
    if (ImGui::IsItemDeactivatedAfterEdit()) setOnMuscles(bench, param.key, text, "Inspector", 0);
}

void Inspector::drawMuscle(Workbench& bench) {
    const int selected = bench.leadMuscle();
    const std::vector<Muscle>& muscles = bench.body().anatomy.muscles;
    drawMuscleHeading(bench);
    double activation = 0;
    if (const Frame* frame = bench.frame().get())
        activation = selected >= 0 ? frame->activations[selected]
                                   : std::reduce(frame->activations.begin(), frame->activations.end()) / count(muscles);
    // With none selected, the rows show what was last set for all.
    Actor general;
    for (const Assignment& assignment : bench.model().scene.actor().assignments())
        if (assignment.key.starts_with("muscles.*.")) general.set(assignment.key, assignment.value);
    const MuscleSettings settings =
        selected >= 0 ? bench.model().muscles[selected] : general.muscleSettings(std::array{std::string()})[0];
    const auto drawRows = [&](std::span<const Param<MuscleSettings>> params) {
        for (const auto& param : params)
            settingRow(bench, param.spec, muscleKeys(bench, param.spec.key), param.get(settings), activation);
    };
    drawRows(muscleParams().first(kEverydayMuscleParams));
    if (selected >= 0 && toolButton(fmt::format("{}  Key the activation", icon::kKey),
                                    "Shows the curves, to fire these muscles on chosen frames (K)",
                                    bench.showsCurves && !bench.channel, -1))
        bench.showsCurves = std::exchange(bench.channel, std::nullopt) || !bench.showsCurves;
    if (!section("Tissue and firing", false)) return;
    drawRows(muscleParams().subspan(kEverydayMuscleParams));
    for (const CurveParam& param : muscleCurveParams()) drawCurve(bench, param);
}

void Inspector::draw(Workbench& bench) {
    if (!bench.body().anatomy.muscles.empty()) drawMuscle(bench);
    if (section("Skin", true)) drawSceneParams(bench, {"skin."});
    if (!bench.body().wardrobe->isEmpty() && section("Cloth, hair and wind", true))
        drawSceneParams(bench, {"cloth.", "hair.", "wind."});
    if (section("Body", true)) {
        drawPresets(bench);
        drawSceneParams(bench, {"surface.", "anatomy.", "firing."});
    }
    if (section("Solver", false)) drawSceneParams(bench, {"solver."});
}

}  // namespace sinew
