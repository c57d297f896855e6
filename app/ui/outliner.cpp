#include "app/ui/outliner.hpp"

#include <numeric>

#include "app/ui/widgets.hpp"
#include "engine/text.hpp"

namespace sinew {
namespace {

void fileRow(const char* label, const Path& file, const char* otherwise) {
    colouredText(kQuietText, label);
    ImGui::SameLine(em(5.4F));
    colouredText(file.empty() ? kQuietText : kText, file.empty() ? otherwise : file.filename().string());
    tooltip(file.string());
}

void layerRow(const char* label, const std::string& detail, const char* tip, bool& shown) {
    if (flatButton(fmt::format("{}   {}###{}", shown ? icon::kShown : icon::kHidden, label, label), tip,
                   shown ? kText : kQuietText))
        shown = !shown;
    ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(detail.c_str()).x);
    colouredText(kQuietText, detail);
}

}  // namespace

void Outliner::drawMuscles(Workbench& bench, bool picksFirst) {
    const std::vector<std::string>& names = bench.body().muscleNames;
    int& selected = bench.display.selectedMuscle;
    std::vector<int> order(names.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int m) -> const std::string& { return names[m]; });
    const std::string wanted = lowerCase(displayName(search_));
    std::erase_if(order, [&](int m) { return lowerCase(displayName(names[m])).find(wanted) == std::string::npos; });
    if (picksFirst && !order.empty()) selected = order[0];
    if (order.empty())
        colouredText(kQuietText, names.empty() ? "This character has no muscles." : "No muscle matches.");
    for (const int m : order) {
        ImGui::PushID(m);
        const ImVec2 at = ImGui::GetCursorScreenPos();
        const float right = at.x + ImGui::GetContentRegionAvail().x - em(0.3F);
        if (ImGui::Selectable("##muscle", m == selected)) selected = lastSelected_ = m == selected ? -1 : m;
        if (m == selected && m != lastSelected_ && !ImGui::IsItemVisible()) ImGui::SetScrollHereY();
        ImGui::PopID();
        if (!ImGui::IsItemVisible()) continue;
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.PushClipRect(at, {right - em(1.5F), at.y + em(1.2F)}, true);
        list.AddText({at.x + em(0.5F), at.y}, kText, displayName(names[m]).c_str());
        list.PopClipRect();
        const ImVec2 meter{right - em(1.3F), at.y + em(0.4F)};
        const float activation = bench.frame() ? bench.frame()->activations[m] : 0;
        list.AddRectFilled(meter, {right, meter.y + em(0.25F)}, kField);
        list.AddRectFilled(meter, {meter.x + activation * em(1.3F), meter.y + em(0.25F)}, kAccent);
    }
    lastSelected_ = selected;
}

void Outliner::draw(Workbench& bench) {
    const Body& body = bench.body();
    heading("Scene");
    fileRow("Character", bench.model().scene.rig.character, "");
    fileRow("Motion", bench.model().scene.motion, "Drop a BVH here");
    ImGui::Dummy({0, em(0.3F)});
    heading("Layers");
    Layers& layers = bench.display.layers;
    layerRow("Skin", fmt::format("{} points", body.shown.character.surface.points.size()),
             "Over muscles or bones the skin is see-through (S)", layers.skin);
    layerRow("Muscles", std::to_string(body.anatomy.muscles.size()), "They brighten as they fire (M)", layers.muscles);
    layerRow("Bones", std::to_string(body.anatomy.bones.size()), "Show or hide the bones (B)", layers.bones);
    ImGui::Dummy({0, em(0.3F)});
    heading("Muscles");
    if (std::exchange(wantsFocus_, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    const bool entered = textField("##search", fmt::format("{}  Search", icon::kSearch), search_,
                                   ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    ImGui::BeginChild("muscles");
    drawMuscles(bench, entered);
    ImGui::EndChild();
}

}  // namespace sinew
