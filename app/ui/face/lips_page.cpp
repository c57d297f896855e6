#include "app/ui/face/lips_page.hpp"

#include <utility>

#include "app/ui/setting_rows.hpp"
#include "app/ui/weight_ramp.hpp"
#include "engine/rigging/editing/places.hpp"
#include "engine/scene/face_channel.hpp"

namespace sinew {
namespace {

constexpr ParamSpec kZoneRadiusRow{.key = "radius",
                                   .label = "Radius",
                                   .unit = kMillimetre,
                                   .initial = 0.025,
                                   .slider = {0.003, 0.08},
                                   .valid = {1e-4, 10},
                                   .tooltip = "The zone has its full strength within half of this."};
constexpr ParamSpec kZoneStrengthRow{.key = "strength",
                                     .label = "Strength",
                                     .slider = {-1, 1},
                                     .valid = {-1, 1},
                                     .tooltip = "At 1 the skin follows the lips fully, and at -1 it stays still."};

/// The colours of the weights, from 0 to 1.
void drawWeightLegend() {
    rowLabel("Weight, 0 to 1", "The share of its sibling's change that a point takes.", em(1.7F));
    drawWeightRamp({ImGui::GetCursorScreenPos().x, ImGui::GetCursorScreenPos().y + em(0.5F)}, ImGui::CalcItemWidth());
    ImGui::Dummy({0, ImGui::GetFrameHeight()});
}

}  // namespace

void LipsPage::drawPoints(Workbench& bench) {
    const FaceScene& scene = bench.model().scene.actor().face;
    const LipRig* rig = bench.model().face->lips();
    if (handles_.tool == LipHandles::Tool::Pick) {
        hint(
            "Click the corners of the mouth, and points on the outer edge of each lip. A second click takes a point "
            "away.");
        ImGui::BeginDisabled(handles_.picked.size() < 4);
        if (toolButton(fmt::format("Use {} points###use", handles_.picked.size()), "", true, columnWidth(2))) {
            const Figure& figure = bench.body().figure;
            editFace(bench, [&](FaceScene& face) {
                face.lipPoints.clear();
                for (const int p : handles_.picked)
                    face.lipPoints.push_back(sceneNumbers(figure, figure.character.surface.points[p].cast<double>()));
            });
            handles_.tool = LipHandles::Tool::Move;
        }
        ImGui::EndDisabled();
        ImGui::SameLine(0, 2);
        if (toolButton("Cancel", "", false, columnWidth(2))) handles_.tool = LipHandles::Tool::Move;
        return;
    }
    const bool isGiven = !scene.lipPoints.empty() || !scene.landmarks.empty();
    const char* source = !scene.lipPoints.empty() ? "from your picks"
                         : isGiven                ? "from the landmarks"
                                                  : "found on the model";
    hint(rig == nullptr ? "No lips were found. Pick their points."
                        : fmt::format("{} points, {}. Drag one to pull the lips.", rig->curve.points.size(), source));
    if (toolButton("Pick points", "Place the lip curve by hand", false, columnWidth(2)))
        handles_.tool = LipHandles::Tool::Pick;
    if (!isGiven) return;
    ImGui::SameLine(0, 2);
    if (toolButton("Automatic", "Find the lips on the model again", false, columnWidth(2)))
        editFace(bench, [](FaceScene& face) {
            face.lipPoints.clear();
            face.landmarks.clear();
        });
}

void LipsPage::drawFalloff(Workbench& bench) {
    if (const auto mode = segments({"Skin", "Weights", "Siblings"}, mode_)) mode_ = static_cast<LipPaint::Mode>(*mode);
    if (mode_ == LipPaint::kWeights) drawWeightLegend();
    if (mode_ == LipPaint::kSiblings) hint("Skin follows the lip point of its colour.");
    drawSceneParams(bench, {"face.falloff_"});
}

void LipsPage::drawZones(Workbench& bench) {
    using Tool = LipHandles::Tool;
    const auto chooses = [&](const char* label, const char* tip, Tool tool) {
        if (toolButton(label, tip, handles_.tool == tool, columnWidth(2)))
            handles_.tool = handles_.tool == tool ? Tool::Move : tool;
    };
    chooses("Add pull", "Then click the skin that should follow the lips more", Tool::Add);
    ImGui::SameLine(0, 2);
    chooses("Protect", "Then click the skin that should stay still", Tool::Protect);
    const int zones = count(bench.document.scene().actor().face.zones);
    const int z = handles_.selectedZone;
    if (handles_.tool == Tool::Add || handles_.tool == Tool::Protect) return hint("Click the skin to place the zone.");
    if (zones == 0) return;
    if (z >= 0 && z < zones) {
        const FaceZone zone = bench.document.scene().actor().face.zones[z];
        const double metres = bench.body().character().space.metresPerUnit;
        if (const auto edit = numberRow(kZoneRadiusRow, zone.radius * metres))
            editFace(
                bench, [&](FaceScene& face) { face.zones[z].radius = edit->value / metres; }, edit->gesture);
        if (const auto edit = numberRow(kZoneStrengthRow, zone.strength))
            editFace(
                bench, [&](FaceScene& face) { face.zones[z].strength = edit->value; }, edit->gesture);
        if (toolButton("Remove", "Removes the selected zone", false, columnWidth(2))) {
            editFace(bench, [&](FaceScene& face) { face.zones.erase(face.zones.begin() + z); });
            handles_.selectedZone = -1;
        }
        ImGui::SameLine(0, 2);
    } else {
        hint("Click a zone's centre to edit it, or drag it.");
    }
    if (toolButton("Remove all", "Removes every zone", false, columnWidth(2)))
        editFace(bench, [](FaceScene& face) { face.zones.clear(); });
}

void LipsPage::draw(Workbench& bench) {
    if (section("Lip points", true)) drawPoints(bench);
    if (bench.model().face->lips() == nullptr) return;
    if (section("Lip curve", true)) {
        drawSceneParams(bench, {"face.lip_"});
        if (!bench.document.scene().actor().face.lipDrags.empty() &&
            toolButton("Release dragged points", "", false, columnWidth(1)))
            editFace(bench, [](FaceScene& face) {
                for (const LipDrag& drag : std::exchange(face.lipDrags, {}))
                    face.keys.erase(FaceChannel::of(drag).key());
            });
    }
    if (section("Falloff", true)) drawFalloff(bench);
    if (section("Zones", true)) drawZones(bench);
}

bool LipsPage::drawOverlay(Workbench& bench, const ViewSpace& view, bool isShown) {
    paint_.update(bench, isShown && handles_.tool != LipHandles::Tool::Pick ? mode_ : LipPaint::kNone);
    return isShown && handles_.draw(bench, view, mode_ == LipPaint::kSiblings);
}

}  // namespace sinew
