#include "app/ui/face/lip_handles.hpp"

#include "app/ui/face/lip_paint.hpp"
#include "app/ui/mouse.hpp"
#include "app/ui/weight_ramp.hpp"
#include "engine/rigging/editing/places.hpp"

namespace sinew {
namespace {

constexpr ImU32 kOutline = IM_COL32(20, 20, 22, 200);
constexpr ImU32 kProtectColour = IM_COL32(110, 190, 255, 255);
/// More zones than this are brush strokes, which the weights show better than rings would.
constexpr int kMostRings = 40;

/// From the bind pose to the frame.
Rigid headPlacement(const Workbench& bench) {
    const int joint = bench.model().face->head().joint;
    return joint < 0 ? Rigid() : bench.frame()->joints[joint];
}

void drawDot(const ImVec2& pixel, ImU32 colour, bool isLarge) {
    const float radius = em(isLarge ? 0.32F : 0.2F);
    ImGui::GetWindowDrawList()->AddCircleFilled(pixel, radius + 1.2F, kOutline);
    ImGui::GetWindowDrawList()->AddCircleFilled(pixel, radius, colour);
}

/// Returns the pixel of its centre.
std::optional<ImVec2> drawRing(const ViewSpace& view, const Vec3& centre, double radius, ImU32 colour,
                               float thickness) {
    const auto middle = view.pixelOf(centre.cast<float>());
    const auto rim = view.pixelOf((centre + view.camera.orientation * Vec3(radius, 0, 0)).cast<float>());
    if (middle && rim) ImGui::GetWindowDrawList()->AddCircle(*middle, rim->x - middle->x, colour, 64, thickness);
    return middle;
}

}  // namespace

LipHandles::Handle LipHandles::drawRig(const Workbench& bench, const ViewSpace& view, bool coloursSiblings) const {
    const Model& model = bench.model();
    const LipRig* rig = model.face->lips();
    const Rigid head = headPlacement(bench);
    Handle hovered;
    if (rig == nullptr) return hovered;
    const Vec3 forward = head.rotation * (rig->curve.facing * Vec3f::UnitZ()).cast<double>();
    if (forward.dot((view.camera.eye() - head * rig->curve.centre.cast<double>()).normalized()) < -0.2) return hovered;

    for (const LipZone& zone : rig->eyeZones)
        if (model.settings.protectsEyes)
            drawRing(view, head * zone.centre.cast<double>(), zone.radius, faded(kProtectColour, 0.45F), 1);
    const FileSpace& space = bench.body().character().space;
    const std::vector<FaceZone>& zones = model.scene.actor().face.zones;
    for (int z = 0; z < count(zones); ++z) {
        if (count(zones) > kMostRings && z != selectedZone) continue;
        const ImU32 colour = zones[z].strength < 0 ? kProtectColour : kAccent;
        const auto pixel = drawRing(view, head * space.fromFile(Vec3(zones[z].centre.data())),
                                    zones[z].radius * space.metresPerUnit, colour, z == selectedZone ? 2.5F : 1.2F);
        if (!pixel) continue;
        if (isMouseNear(*pixel, 0.5F)) hovered = {.zone = z};
        drawDot(*pixel, colour, z == selectedZone || hovered.zone == z);
    }

    std::vector<ImVec2> pixels;
    for (const int p : rig->curve.points) {
        const std::optional<ImVec2> pixel = view.pixelOf(bench.frame()->skin[p]);
        if (!pixel) return hovered;
        if (isMouseNear(*pixel, 0.5F)) hovered = {.lipPoint = count(pixels)};
        pixels.push_back(*pixel);
    }
    ImGui::GetWindowDrawList()->AddPolyline(pixels.data(), count(pixels), kOutline, ImDrawFlags_Closed, 1.5F);
    for (int k = 0; k < count(pixels); ++k)
        drawDot(pixels[k], coloursSiblings ? packedColour(LipPaint::siblingColour(k, count(pixels))) : kText,
                k == (held_.exists() ? held_ : hovered).lipPoint);
    return hovered;
}

void LipHandles::click(Workbench& bench, const ViewSpace& view) {
    const TriangleMesh& rest = bench.body().figure.skin.mesh();
    const auto hit =
        TriangleTree({bench.frame()->skin, rest.triangles}).cast(view.eye(), view.rayThrough(ImGui::GetMousePos()));
    if (!hit) return;
    int corner = 0;
    hit->weights.maxCoeff(&corner);
    const int point = rest.triangles[hit->triangle][corner];
    if (tool == Tool::Pick) {
        if (std::erase(picked, point) == 0 && count(picked) < kMostLipPoints) picked.push_back(point);
        return;
    }
    const LipRig* rig = bench.model().face->lips();
    if (rig == nullptr) return;
    const FaceZone zone{sceneNumbers(bench.body().figure, rest.points[point].cast<double>()),
                        rig->curve.halfWidth / bench.body().character().space.metresPerUnit,
                        tool == Tool::Add ? 0.5 : -1};
    selectedZone = count(bench.document.scene().actor().face.zones);
    editFace(bench, [&](FaceScene& face) { face.zones.push_back(zone); });
    tool = Tool::Move;
}

/// In the plane of the picture, and no farther than lips could stretch.
void LipHandles::dragLipPoint(Workbench& bench, const ViewSpace& view) const {
    const LipRig* rig = bench.model().face->lips();
    if (rig == nullptr || held_.lipPoint >= count(rig->curve.points)) return;
    const double along = std::round(1e3 * rig->curve.along[held_.lipPoint]) / 1e3;
    const double depth = (bench.frame()->skin[rig->curve.points[held_.lipPoint]] - view.eye()).norm();
    const ImVec2 pixels = ImGui::GetIO().MouseDelta;
    const Vec3 step =
        view.camera.orientation * Vec3(pixels.x, -pixels.y, 0) * 2 * view.camera.halfHeight * depth / view.size.y;
    const std::array<double, 3> move =
        sceneNumbers(bench.body().figure, headPlacement(bench).rotation.conjugate() * step);
    const double farthest = 1.5 * rig->curve.halfWidth / bench.body().character().space.metresPerUnit;
    const auto pull = [&](FaceScene& face) {
        auto drag = std::ranges::find(face.lipDrags, along, &LipDrag::along);
        if (drag == face.lipDrags.end() && count(face.lipDrags) >= kMostLipPoints) return;
        if (drag == face.lipDrags.end()) drag = face.lipDrags.insert(drag, {along});
        Eigen::Map<Vec3> pulled(drag->move.data());
        pulled += Vec3(move.data());
        pulled *= farthest / std::max(pulled.norm(), farthest);
    };
    if (!step.isZero(0)) editFace(bench, pull, gesture_);
}

/// Over the skin.
void LipHandles::dragZone(Workbench& bench, const ViewSpace& view) const {
    const Rigid toBind = headPlacement(bench).inverse();
    const Vec3 ray = toBind.rotation * view.rayThrough(ImGui::GetMousePos()).cast<double>();
    const auto hit = bench.body().figure.skin.cast((toBind * view.camera.eye()).cast<float>(), ray.cast<float>());
    if (!hit || held_.zone >= count(bench.document.scene().actor().face.zones)) return;
    const std::array<double, 3> centre = sceneNumbers(bench.body().figure, hit->position.cast<double>());
    editFace(
        bench, [&](FaceScene& face) { face.zones[held_.zone].centre = centre; }, gesture_);
}

bool LipHandles::draw(Workbench& bench, const ViewSpace& view, bool coloursSiblings) {
    const Handle hovered = tool == Tool::Pick ? Handle() : drawRig(bench, view, coloursSiblings);
    std::erase_if(picked, [&](int p) { return tool != Tool::Pick || p >= count(bench.frame()->skin); });
    for (const int p : picked)
        if (const auto pixel = view.pixelOf(bench.frame()->skin[p])) drawDot(*pixel, kAccent, false);

    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left) &&
        ImGui::IsWindowHovered(ImGuiHoveredFlags_AllowWhenBlockedByActiveItem)) {
        isPressed_ = true;
        gesture_ = ImGui::GetFrameCount();
        held_ = tool == Tool::Move ? hovered : Handle();
        if (held_.zone >= 0) selectedZone = held_.zone;
    }
    const bool hasMoved = hasDragged();
    if (isPressed_ && !ImGui::IsMouseDown(ImGuiMouseButton_Left)) {
        if (!hasMoved && tool != Tool::Move) click(bench, view);
        isPressed_ = false;
        held_ = {};
    }
    if (hasMoved && held_.lipPoint >= 0) dragLipPoint(bench, view);
    if (hasMoved && held_.zone >= 0) dragZone(bench, view);
    // With a tool in hand, a drag still orbits.
    return held_.exists() || (isPressed_ && !hasMoved && tool != Tool::Move);
}

}  // namespace sinew
