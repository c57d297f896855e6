#include "app/ui/face/units_page.hpp"

#include "app/ui/face/face_curves.hpp"
#include "app/ui/face/joint_rows.hpp"
#include "app/ui/setting_rows.hpp"
#include "engine/scene/face_channel.hpp"

namespace sinew {
namespace {

/// The line along its foot is `live`: the weight at the playhead, with expressions and speech.
std::optional<double> weightSlider(const char* id, const char* format, float width, float value, float live,
                                   float most = 1) {
    const ImVec2 at = ImGui::GetCursorScreenPos();
    const float foot = at.y + ImGui::GetFrameHeight();
    ImDrawList& list = *ImGui::GetWindowDrawList();
    list.AddRectFilled(at, {at.x + width, foot}, kField, ImGui::GetStyle().FrameRounding);
    if (value > 0.02F)
        list.AddRectFilled(at, {at.x + std::min(value / most, 1.0F) * width, foot}, kAccentDim,
                           ImGui::GetStyle().FrameRounding);
    if (live > 0.02F) list.AddRectFilled({at.x + 2, foot - 2}, {at.x + 2 + live * (width - 4), foot}, kAccent);
    for (const ImGuiCol part : {ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive})
        ImGui::PushStyleColor(part, 0U);
    ImGui::PushStyleColor(ImGuiCol_Text, value > 0 ? kText : kQuietText);
    ImGui::SetNextItemWidth(width);
    const bool moved = ImGui::SliderFloat(id, &value, 0, most, format, ImGuiSliderFlags_AlwaysClamp);
    ImGui::PopStyleColor(4);
    return moved && std::isfinite(value) ? std::optional(std::round(100 * value) / 100.0) : std::nullopt;
}

/// Under a unit's row: a weight for each of its shapes, and a list to add one from.
void drawMapping(Workbench& bench, int unit) {
    const Character& character = bench.body().character();
    const Face& compiled = *bench.model().face;
    const std::string id = faceControls()[unit].id;
    const auto isOwn = [&](const auto& entry) { return parseUnit(entry.first).unit == unit; };
    std::map<std::string, NamedWeights> spelt;
    std::ranges::copy_if(bench.document.scene().actor().face.mapping, std::inserter(spelt, spelt.end()), isOwn);
    const bool isEdited = !spelt.empty();
    if (!isEdited) compiled.mapping().spell(unit, character, spelt);
    std::map<std::string, NamedWeights> edited = spelt;
    int gesture = 0;

    ImGui::Indent(em(1.5F));
    for (const auto& [key, shapes] : spelt) {
        for (const auto& [name, weight] : shapes) {
            ImGui::PushID((key + name).c_str());
            ImGui::AlignTextToFramePadding();
            colouredText(kQuietText, key == id ? name : fmt::format("{}: {}", key.back(), name));
            ImGui::SameLine(ImGui::GetContentRegionMax().x - em(6.4F));
            const std::optional<double> next =
                weightSlider("##gain", "%.2f", em(4.5F), static_cast<float>(weight), 0, 2);
            const int drag = gestureOfItem();
            if (next) std::tie(edited[key][name], gesture) = std::pair(*next, drag);
            ImGui::SameLine(0, 0);
            if (flatButton(kRemoveIcon, "Take this shape off the unit", kQuietText)) edited[key].erase(name);
            ImGui::PopID();
        }
    }
    if (compiled.driveOf(unit) == Face::Drive::LipCurve) hint("With no shape, it moves the lip curve.");
    if (compiled.driveOf(unit) == Face::Drive::Eyeballs) hint("With no shape, it turns the eyeballs alone.");
    if (compiled.driveOf(unit) == Face::Drive::MadeUp) hint("With no shape, it is made up from the landmarks.");
    ImGui::SetNextItemWidth(em(9));
    if (!character.shapes.empty() &&
        ImGui::BeginCombo("##add", "Add a shape...", ImGuiComboFlags_NoArrowButton | ImGuiComboFlags_HeightLarge)) {
        for (const Shape& shape : character.shapes) {
            if (!ImGui::Selectable(shape.name.c_str())) continue;
            if (edited.contains(id) || edited.empty()) edited[id][shape.name] = 1;
            for (const Side side : kSides)
                if (!edited.contains(id) && sideOfName(shape.name).value_or(side) == side)
                    edited[UnitSide{unit, side}.key()][shape.name] = sideOfName(shape.name) ? 1 : 0.5;
        }
        ImGui::EndCombo();
    }
    if (isEdited) {
        ImGui::SameLine();
        if (toolButton("Automatic", "Map this unit from the shapes' names again")) edited.clear();
    }
    drawJointRows(bench, unit);
    ImGui::Unindent(em(1.5F));
    ImGui::Spacing();
    if (edited == spelt) return;
    const auto remap = [&](FaceScene& face) {
        std::erase_if(face.mapping, isOwn);
        face.mapping.merge(edited);
    };
    editFace(bench, remap, gesture);
}

void holdUnit(FaceScene& face, int unit, const Eigen::Array2d& weights) {
    face.units.erase(faceControls()[unit].id);
    for (const Side side : kSides) {
        face.units.erase(UnitSide{unit, side}.key());
        if (weights[side] > 0)
            face.units[UnitSide{unit, weights[kLeft] == weights[kRight] ? std::nullopt : std::optional(side)}.key()] =
                weights[side];
    }
}

/// The sliders of a unit that has keys set a key at the playhead. `weights` are what its held values and keys come to.
void drawUnitSliders(Workbench& bench, int unit, bool sidesApart, const Eigen::Array2d& weights,
                     const UnitWeights& live) {
    const auto keyOf = [&](std::optional<Side> side) { return UnitSide{unit, side}.key(); };
    const auto hasKeys = [&](std::optional<Side> side) {
        return bench.document.scene().actor().face.keys.contains(keyOf(side));
    };
    const bool isKeyed = hasKeys(std::nullopt) || hasKeys(kLeft) || hasKeys(kRight);
    const bool isApart =
        hasKeys(kLeft) || hasKeys(kRight) || (!isKeyed && (sidesApart || weights[kLeft] != weights[kRight]));
    // The face's right is on the left of the picture.
    const auto sides = isApart ? std::vector<std::optional<Side>>{kRight, kLeft} : std::vector<std::optional<Side>>(1);
    const float width = (ImGui::GetContentRegionAvail().x - em(1.7F)) / static_cast<float>(sides.size()) - 2;
    for (const std::optional<Side>& side : sides) {
        ImGui::PushID(keyOf(side).c_str());
        const auto next = weightSlider("##weight",
                                       !side           ? "%.2f"
                                       : side == kLeft ? "L %.2f"
                                                       : "R %.2f",
                                       width, static_cast<float>(weights[side.value_or(kLeft)]),
                                       side ? live(*side, unit) : live.col(unit).maxCoeff());
        const int gesture = gestureOfItem();
        ImGui::PopID();
        ImGui::SameLine(0, 2);
        if (!next) continue;
        Eigen::Array2d both = side ? weights : Eigen::Array2d(*next, *next);
        both[side.value_or(kLeft)] = *next;
        if (isKeyed)
            keyFaceChannel(bench, keyOf(side), *next, gesture);
        else
            editFace(
                bench, [&](FaceScene& face) { holdUnit(face, unit, both); }, gesture);
    }
    if (!flatButton(icon::kKey, "Key it on this frame. Its slider then sets keys.", isKeyed ? kAccent : kQuietText))
        return;
    editFace(
        bench,
        [&](FaceScene& face) {
            holdUnit(face, unit, {0, 0});
        },
        ImGui::GetFrameCount());
    for (const std::optional<Side>& side : sides)
        keyFaceChannel(bench, keyOf(side), weights[side.value_or(kLeft)], ImGui::GetFrameCount());
}

}  // namespace

void UnitsPage::drawUnit(Workbench& bench, int unit, const UnitWeights& held, const UnitWeights& live) {
    const ActionUnit& about = faceControls()[unit];
    const bool isUnit = unit < count(actionUnits());
    const bool lacks = isUnit && bench.model().face->driveOf(unit) == Face::Drive::Nothing;
    const ImVec2 at(ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y + ImGui::GetStyle().FramePadding.y);
    if (ImGui::InvisibleButton("name", {em(9), ImGui::GetFrameHeight()})) mapped_ = mapped_ == unit ? -1 : unit;
    const ImU32 colour = mapped_ == unit || ImGui::IsItemHovered() ? kAccent : lacks ? kQuietText : kText;
    tooltip("Click to edit the shapes and joints that it drives.");
    if (isUnit) ImGui::GetWindowDrawList()->AddText(at, kQuietText, about.id.c_str());
    ImGui::GetWindowDrawList()->AddText({at.x + em(1.5F), at.y}, colour, about.name.c_str());
    ImGui::SameLine(0, 0);
    if (lacks) {
        ImGui::AlignTextToFramePadding();
        colouredText(kQuietText, "Not on this rig");
    } else {
        drawUnitSliders(bench, unit, sidesApart_, (100 * held.col(unit).min(1).cast<double>()).round() / 100, live);
    }
    if (mapped_ == unit) drawMapping(bench, unit);
}

void UnitsPage::draw(Workbench& bench) {
    const Face& face = *bench.model().face;
    ImGui::Spacing();
    if (!bench.body().character().shapes.empty()) drawSceneParams(bench, {"face.shapes"});
    ImGui::Checkbox("Left and right apart", &sidesApart_);
    if (!bench.document.scene().actor().face.units.empty()) {
        ImGui::SameLine(ImGui::GetContentRegionMax().x - em(1.7F));
        if (flatButton(icon::kReset, "Let go of every unit", kAccent))
            editFace(bench, [](FaceScene& scene) { scene.units.clear(); });
    }
    std::vector<int> lacking;
    for (int u = 0; u < count(actionUnits()); ++u)
        if (face.driveOf(u) == Face::Drive::Nothing) lacking.push_back(u);
    if (count(lacking) == count(actionUnits()))
        hint("No face was found on this character.");
    else if (!lacking.empty())
        hint("This rig lacks AU " + unitList(lacking) + ".");

    UnitWeights held = neutralUnits();
    for (const auto& [key, weight] : bench.document.scene().actor().face.units)
        parseUnit(key).set(held, static_cast<float>(weight));
    for (const auto& [key, curve] : bench.document.scene().actor().face.keys)
        if (FaceChannel::parse(key).kind == FaceChannel::Kind::Unit)
            parseUnit(key).set(held, static_cast<float>(curve(bench.playhead())));
    const UnitWeights live = face.poseAt(bench.model().timeOf(bench.playhead())).units;
    for (const char* region : {"brows", "eyes", "cheeks", "mouth", "jaw", "gaze", "visemes"}) {
        if (!section(displayName(region).c_str(), region != std::string_view("visemes"))) continue;
        for (int u = 0; u < count(faceControls()); ++u) {
            if (faceControls()[u].region != region) continue;
            ImGui::PushID(u);
            drawUnit(bench, u, held, live);
            ImGui::PopID();
        }
    }
    drawSceneParams(bench, {"face.made_up"});
}

}  // namespace sinew
