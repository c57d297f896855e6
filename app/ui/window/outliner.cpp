#include "app/ui/window/outliner.hpp"

#include <numeric>
#include <utility>

#include "app/ui/widgets.hpp"
#include "app/ui/window/muscle_regions.hpp"
#include "engine/core/text.hpp"

namespace sinew {
namespace {

void fileRow(const char* label, const Path& file, const char* otherwise) {
    colouredText(kQuietText, label);
    ImGui::SameLine(em(5.4F));
    colouredText(file.empty() ? kQuietText : kText, file.empty() ? otherwise : file.filename().string());
    tooltip(file.string());
}

void drawSpecies(Workbench& bench) {
    const RigSource& rig = bench.model().scene.actor().rig;
    const Tetrapod& found = bench.body().figure.tetrapod;
    std::vector<std::string> names{found.isOnAllFours ? "Quadruped"
                                   : found.hasArm()   ? "Human"
                                                      : "None found",
                                   "Plain", "None"};
    if (!rig.savedSpecies.empty()) names.push_back(rig.savedSpecies.stem().string());
    rowLabel("Anatomy", "The species that the skeleton shows, or a plain anatomy grown from any skeleton");
    const std::optional<int> chosen =
        listField("##species", names, rig.savedSpecies.empty() ? static_cast<int>(rig.species) : count(names) - 1);
    if (chosen && *chosen < count(kSpeciesChoices))
        bench.edit([&](Scene& scene) { scene.actor().rig.setSpecies(kSpeciesChoices[*chosen]); });
}

/// At the end of a row.
bool removeButton(const char* kind, int index) {
    ImGui::SameLine(ImGui::GetContentRegionMax().x - em(1.2F));
    const bool isClicked = ImGui::SmallButton(fmt::format("x##{}{}", kind, index).c_str());
    tooltip("Remove it");
    return isClicked;
}

void drawActors(Workbench& bench) {
    const std::vector<std::string> labels = bench.document.scene().actorLabels();
    for (int a = 0; a < count(labels) && labels.size() > 1; ++a) {
        const float width = ImGui::GetContentRegionAvail().x - em(1.6F);
        if (ImGui::Selectable(fmt::format("##actor{}", a).c_str(), a == bench.document.scene().lead.index, 0,
                              {width, 0}))
            bench.document.takeInHand(a);
        tooltip("Every panel and tool works on the actor in hand");
        ImGui::SameLine(em(1));
        colouredText(kText, labels[a]);
        if (removeButton("actor", a)) return bench.edit([&](Scene& scene) { scene.removeActor(a); });
    }
}

void drawProps(Workbench& bench) {
    const std::vector<Collider> props = bench.document.scene().colliders;
    for (int p = 0; p < count(props); ++p) {
        fileRow("Prop", props[p].file, "");
        if (removeButton("prop", p))
            return bench.edit([&](Scene& scene) { scene.colliders.erase(scene.colliders.begin() + p); });
    }
    if (bench.document.scene().camera.empty()) return;
    fileRow("Camera", bench.document.scene().camera, "");
    if (removeButton("camera", 0)) bench.edit([](Scene& scene) { scene.camera.clear(); });
}

void layerRow(const char* label, const std::string& detail, const char* tip, bool& shown) {
    if (flatButton(fmt::format("{}   {}###{}", shown ? icon::kShown : icon::kHidden, label, label), tip,
                   shown ? kText : kQuietText))
        shown = !shown;
    ImGui::SameLine(ImGui::GetContentRegionMax().x - ImGui::CalcTextSize(detail.c_str()).x);
    colouredText(kQuietText, detail);
}

/// Fills the rest of a row. `name` is a mesh's or a piece's.
void roleField(Workbench& bench, const std::string& name, MeshRole role) {
    const float width = em(4.8F);
    ImGui::SameLine(ImGui::GetContentRegionMax().x - width);
    ImGui::SetNextItemWidth(width);
    const auto hasName = [&](const RoleAssignment& assignment) { return assignment.pattern == name; };
    const bool isSet = std::ranges::any_of(bench.model().scene.actor().rig.roles, hasName);
    std::vector<std::string> choices = meshRoleNames();
    if (isSet) choices.emplace_back("guess");
    ImGui::PushStyleColor(ImGuiCol_Text, isSet ? kAccent : kText);
    const std::optional<int> chosen = listField("##role", choices, static_cast<int>(role));
    ImGui::PopStyleColor();
    tooltip(
        "Skin is simulated. Follow moves with the skin beneath. Cloth and hair swing. Rigid moves in one piece. Ignore "
        "keeps "
        "its own skinning");
    if (!chosen) return;
    bench.edit([&](Scene& scene) {
        if (*chosen < count(meshRoleNames()))
            assignRole(scene.actor().rig.roles, name, choices[*chosen], "Meshes");
        else
            std::erase_if(scene.actor().rig.roles, hasName);
    });
}

/// Cut off before the role's field.
void meshLabel(const std::string& name, ImU32 colour) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    ImGui::PushClipRect(at, {at.x + ImGui::GetContentRegionAvail().x - em(5), at.y + ImGui::GetFrameHeight()}, true);
    ImGui::AlignTextToFramePadding();
    colouredText(colour, name);
    tooltip(name);
    ImGui::PopClipRect();
}

/// A row for each mesh, and under one whose pieces differ in role, a row for each of those.
void drawMeshes(Workbench& bench) {
    constexpr int kMostRows = 4;  // before it scrolls
    const Figure& figure = bench.body().figure;
    const std::vector<Mesh>& meshes = figure.character.meshes;
    std::vector<std::pair<int, const MeshPiece*>> rows;
    for (int m = 0; m < count(meshes); ++m) {
        rows.emplace_back(m, nullptr);
        if (hasMixedRoles(figure.pieces, m))
            for (const MeshPiece& piece : figure.pieces)
                if (piece.mesh == m) rows.emplace_back(m, &piece);
    }
    ImGui::BeginChild("meshes",
                      {0, static_cast<float>(std::min(count(rows), kMostRows)) * ImGui::GetFrameHeightWithSpacing()});
    std::set<std::string>& hidden = bench.display.hiddenMeshes;
    for (int row = 0; row < count(rows); ++row) {
        const auto& [mesh, piece] = rows[row];
        const std::string& name = meshes[mesh].name;
        const bool isShown = !hidden.contains(name);
        ImGui::PushID(row);
        if (piece != nullptr) {
            ImGui::Dummy({em(2.2F), 0});
        } else if (flatButton(isShown ? icon::kShown : icon::kHidden, "Show or hide it. Exports keep it",
                              isShown ? kText : kQuietText)) {
            if (hidden.erase(name) == 0) hidden.insert(name);
        }
        ImGui::SameLine();
        meshLabel(piece != nullptr ? "piece " + piece->name.substr(name.size()) : name,
                  isShown && piece == nullptr ? kText : kQuietText);
        roleField(bench, piece != nullptr ? piece->name : name,
                  piece != nullptr ? piece->role : roleOfMesh(figure.pieces, mesh));
        ImGui::PopID();
    }
    ImGui::EndChild();
}

/// Each word starts a word of the muscle's name or region.
bool isFound(const Body& body, int muscle, const std::string& search) {
    const std::string text = fmt::format(" {} {} ", lowerCase(displayName(body.muscleNames[muscle])),
                                         kMuscleRegions[regionOf(body, muscle)]);
    return std::ranges::all_of(split(search, " "), [&](std::string_view word) {
        const bool isSide = (word == "l" || word == "r") && word.data() != search.data();
        return text.find(fmt::format(" {}{}", word, isSide ? " " : "")) != std::string::npos;
    });
}

}  // namespace

/// Ctrl adds a muscle, and Shift all from the last one to it.
void Outliner::click(Workbench& bench, std::span<const int> order, int muscle) {
    const auto last = std::ranges::find(order, bench.leadMuscle());
    const auto clicked = std::ranges::find(order, muscle);
    if (!ImGui::GetIO().KeyShift || last == order.end())
        return bench.select(muscle, ImGui::GetIO().KeyCtrl || bench.display.selectedMuscles == std::vector{muscle});
    for (auto m = std::min(last, clicked); m <= std::max(last, clicked); ++m)
        if (std::ranges::count(bench.display.selectedMuscles, *m) == 0) bench.select(*m, true);
}

void Outliner::drawMuscles(Workbench& bench, bool picksAll) {
    const std::vector<std::string>& names = bench.body().muscleNames;
    std::vector<int> order(names.size());
    std::iota(order.begin(), order.end(), 0);
    std::vector<int> regions;
    regions.reserve(order.size());
    for (const int muscle : order) regions.push_back(regionOf(bench.body(), muscle));
    std::ranges::sort(order, {}, [&](int m) { return std::tie(regions[m], names[m]); });
    const std::string wanted = lowerCase(displayName(search_));
    std::erase_if(order, [&](int m) { return !isFound(bench.body(), m, wanted); });
    if (picksAll) {
        bench.select(-1);
        for (int i = count(order) - 1; i >= 0; --i) bench.select(order[i], true);
    }
    const int lead = bench.leadMuscle();
    if (order.empty())
        colouredText(kQuietText, names.empty() ? "This character has no muscles." : "No muscle matches.");
    int region = -1;
    bool isOpen = false;
    for (const int m : order) {
        if (std::exchange(region, regions[m]) != regions[m]) {
            if (lead >= 0 && lead != lastSelected_ && regions[lead] == region) ImGui::SetNextItemOpen(true);
            const std::string label = displayName(kMuscleRegions[region]);
            if (!wanted.empty()) colouredText(kQuietText, label);
            isOpen = !wanted.empty() ||
                     ImGui::TreeNodeEx(
                         fmt::format("{}  ({})###{}", label, std::ranges::count(regions, region), label).c_str(),
                         ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth);
        }
        if (!isOpen) continue;
        ImGui::PushID(m);
        const ImVec2 at = ImGui::GetCursorScreenPos();
        const float right = at.x + ImGui::GetContentRegionAvail().x - em(0.3F);
        if (ImGui::Selectable("##muscle", std::ranges::count(bench.display.selectedMuscles, m) > 0))
            click(bench, order, m);
        if (m == lead && m != lastSelected_ && !ImGui::IsItemVisible()) ImGui::SetScrollHereY();
        ImGui::PopID();
        if (!ImGui::IsItemVisible()) continue;
        ImDrawList& list = *ImGui::GetWindowDrawList();
        list.PushClipRect(at, {right - em(1.5F), at.y + em(1.2F)}, true);
        list.AddText({at.x + em(1), at.y}, kText, displayName(names[m]).c_str());
        list.PopClipRect();
        const ImVec2 meter{right - em(1.3F), at.y + em(0.4F)};
        const float activation = bench.frame() ? bench.frame()->activations[m] : 0;
        list.AddRectFilled(meter, {right, meter.y + em(0.25F)}, kField);
        list.AddRectFilled(meter, {meter.x + activation * em(1.3F), meter.y + em(0.25F)}, kAccent);
    }
    lastSelected_ = bench.leadMuscle();
}

void Outliner::draw(Workbench& bench, MuscleTools& tools) {
    const Body& body = bench.body();
    heading("Scene");
    drawActors(bench);
    fileRow("Character", bench.model().scene.actor().rig.character, "");
    fileRow("Motion", bench.model().scene.actor().motion, "Drop a BVH here");
    if (const std::shared_ptr<const Motion> motion = bench.model().motion; motion->animations.size() > 1) {
        rowLabel("Take", "Which of the file's animations plays");
        if (const std::optional<int> chosen = listField("##take", motion->animations, motion->animation))
            bench.edit([&](Scene& scene) { scene.actor().take = motion->animations[*chosen]; });
    }
    drawSpecies(bench);
    drawProps(bench);
    ImGui::Dummy({0, em(0.3F)});
    heading("Layers");
    Layers& layers = bench.display.layers;
    layerRow("Skin", fmt::format("{} points", bench.model().surface->character.surface.points.size()),
             "Over muscles or bones the skin is see-through (S)", layers.skin);
    layerRow("Muscles", std::to_string(body.anatomy.muscles.size()), "They brighten as they fire (M)", layers.muscles);
    layerRow("Bones", std::to_string(body.anatomy.bones.size()), "Show or hide the bones (B)", layers.bones);
    if (section("Meshes", true)) drawMeshes(bench);
    ImGui::Dummy({0, em(0.3F)});
    heading("Muscles");
    tools.drawButtons(bench);
    if (std::exchange(wantsFocus_, false)) {
        ImGui::SetWindowFocus();  // ImGui 1.90.1 gives the keys only to a field in the focused window
        ImGui::SetKeyboardFocusHere();
    }
    ImGui::SetNextItemWidth(-1);
    const bool entered = textField("##search", fmt::format("{}  Name or region, as in calf", icon::kSearch), search_,
                                   ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    tooltip("Enter selects all that match (Ctrl+F)");
    ImGui::BeginChild("muscles");
    drawMuscles(bench, entered && !search_.empty());
    ImGui::EndChild();
}

}  // namespace sinew
