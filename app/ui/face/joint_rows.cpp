#include "app/ui/face/joint_rows.hpp"

#include "app/ui/face/face_widgets.hpp"
#include "engine/animation/face/face.hpp"

namespace sinew {
namespace {

/// Returns the gesture of an edit. `shown` takes the scene's numbers to those in the field.
std::optional<int> drawTriple(const char* label, const char* format, double shown, std::array<double, 3>& numbers) {
    constexpr float kWidest = 180;
    Vec3f values = (shown * Vec3(numbers.data())).cast<float>();
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x);
    const bool moved =
        ImGui::DragFloat3(label, values.data(), 0.1F, -kWidest, kWidest, format, ImGuiSliderFlags_AlwaysClamp);
    const int gesture = gestureOfItem();
    if (!moved || !values.allFinite()) return std::nullopt;
    for (int axis = 0; axis < 3; ++axis) numbers[axis] = std::round(1e3 * values[axis]) / 1e3 / shown;
    return gesture;
}

}  // namespace

void drawJointRows(Workbench& bench, int control) {
    const Face& compiled = *bench.model().face;
    const Character& character = bench.body().character();
    if (compiled.rig().joints.joints().empty()) return;
    const auto isOwn = [&](const auto& entry) { return parseUnit(entry.first).unit == control; };
    std::map<std::string, FaceJointPoses> spelt;
    std::ranges::copy_if(bench.document.scene().actor().face.joints, std::inserter(spelt, spelt.end()), isOwn);
    const bool isEdited = !spelt.empty();
    if (!isEdited) compiled.drives().spellJoints(control, spelt);

    std::map<std::string, FaceJointPoses> edited = spelt;
    int gesture = 0;
    for (const auto& [key, poses] : spelt) {
        const std::optional<Side> side = parseUnit(key).side;
        for (const auto& [name, pose] : poses) {
            ImGui::PushID((key + name).c_str());
            const bool isOpen = ImGui::TreeNodeEx(
                "joint", ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_FramePadding, "%s%s",
                !side           ? ""
                : side == kLeft ? "L: "
                                : "R: ",
                name.c_str());
            ImGui::SameLine(ImGui::GetContentRegionMax().x - em(1.9F));
            const bool removes = flatButton(kRemoveIcon, "Take this joint off the unit", kQuietText);
            if (isOpen) {
                gesture = drawTriple("##turn", "%.1f°", 1, edited[key][name].turn).value_or(gesture);
                gesture = drawTriple("##move", "%.1f mm", 1e3 * character.space.metresPerUnit, edited[key][name].move)
                              .value_or(gesture);
            }
            if (removes) edited[key].erase(name);
            ImGui::PopID();
        }
    }
    ImGui::SetNextItemWidth(em(9));
    if (ImGui::BeginCombo("##joint", "Add a joint...", ImGuiComboFlags_NoArrowButton | ImGuiComboFlags_HeightLarge)) {
        for (const int j : compiled.rig().joints.joints())
            if (ImGui::Selectable(character.skeleton[j].name.c_str()))
                for (auto& [key, poses] : edited) poses.try_emplace(character.skeleton[j].name);
        ImGui::EndCombo();
    }
    if (isEdited) {
        ImGui::SameLine();
        if (toolButton("Guess", "Guess this unit's joints again")) edited.clear();
    }
    if (edited == spelt) return;
    const auto repose = [&](FaceScene& face) {
        std::erase_if(face.joints, isOwn);
        face.joints.merge(edited);
    };
    editFace(bench, repose, gesture);
}

}  // namespace sinew
