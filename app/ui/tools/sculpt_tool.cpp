#include "app/ui/tools/sculpt_tool.hpp"

#include <utility>

#include "app/render/picking.hpp"
#include "app/ui/mouse.hpp"
#include "app/ui/setting_rows.hpp"
#include "app/ui/widgets.hpp"
#include "engine/output/bake/sculpt_import.hpp"
#include "engine/runtime/fixes.hpp"

namespace sinew {
namespace {

constexpr ParamSpec kSculptRadius{.key = "radius",
                                  .label = "Radius",
                                  .unit = kMillimetre,
                                  .initial = 0.08,
                                  .slider = {0.01, 0.3},
                                  .valid = {0.001, 5},
                                  .tooltip = "Of the brush ([ and ])."};
constexpr ParamSpec kSculptStrength{
    .key = "strength", .label = "Strength", .initial = 0.5, .tooltip = "How fast it smooths, inflates or erases."};
constexpr ParamSpec kFixWeight{.key = "weight",
                               .label = "Weight",
                               .initial = 1,
                               .tooltip = "How much of the fix shows. Key it to choose its frames."};

/// That mostly carries the point which the fix moves farthest.
int jointUnder(const Model& model, int fix) {
    const std::vector<Vec3f>& moves = model.fixes[fix]->moves;
    const auto farthest = std::ranges::max_element(moves, {}, [](const Vec3f& move) { return move.squaredNorm(); });
    const Figure& figure = model.body->figure;
    const SurfaceHit hit = figure.skin.nearest(model.surface->character.surface.points[farthest - moves.begin()]);
    return figure.character.weights[figure.skin.mesh().triangles[hit.triangle][0]][0].joint;
}

}  // namespace

const Fix* SculptTool::chosen(const Workbench& bench) const {
    const std::vector<Fix>& fixes = bench.document.scene().actor().fixes;
    return fix_ < count(fixes) ? &fixes[fix_] : nullptr;
}

void SculptTool::editFix(Workbench& bench, const std::function<void(Fix&)>& change, int gesture) const {
    bench.edit([&](Scene& scene) { change(scene.actor().fixes.at(fix_)); }, gesture);
}

void SculptTool::addFix(Workbench& bench, int gesture) {
    fix_ = count(bench.document.scene().actor().fixes);
    bench.playing = false;
    bench.edit([&](Scene& scene) { scene.actor().addFix({"Fix", keysAround(bench.playhead(), scene.fps)}); }, gesture);
}

void SculptTool::scaleRadius(double factor) {
    brush_.radius = std::clamp(brush_.radius * factor, kSculptRadius.valid.low, kSculptRadius.valid.high);
}

void SculptTool::import(const Workbench& bench, const Path& file) {
    importedFor_ = bench.model().scene.actor().label();
    imported_ = std::async(std::launch::async, fixFromSculpt, bench.document.model(), file, bench.playhead());
}

void SculptTool::takeImport(Workbench& bench) {
    if (!imported_.valid() || imported_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return;
    bench.edit([&](Scene& scene) {
        const Fix fix = imported_.get();
        if (scene.findActor(importedFor_) < 0) return;
        Actor& actor = scene.actors[scene.findActor(importedFor_)];
        fix_ = count(actor.fixes);
        actor.addFix(fix);
        bench.notice = {Notice::Kind::Done, fmt::format("Added the fix \"{}\"", actor.fixes.back().name)};
    });
}

void SculptTool::drawList(Workbench& bench) {
    ImGui::Spacing();
    heading("Fixes");
    const std::vector<Fix>& fixes = bench.document.scene().actor().fixes;
    fix_ = std::min(fix_, std::max(count(fixes) - 1, 0));
    ImGui::BeginChild("fixes", {0, em(5.5F)}, true);
    if (fixes.empty()) hint("Drag on the skin to start a fix around this frame.");
    for (int f = 0; f < count(fixes); ++f) {
        ImGui::PushID(f);
        if (ImGui::Selectable("##fix", f == fix_)) fix_ = f;
        ImGui::PopID();
        ImGui::SameLine(em(0.8F));
        colouredText(kText, fixes[f].name);
    }
    ImGui::EndChild();
    if (toolButton("New", "A fix that shows around this frame.", false, columnWidth(2))) addFix(bench, 0);
    ImGui::SameLine(0, 2);
    if (toolButton("Delete", "", false, columnWidth(2)) && chosen(bench) != nullptr)
        bench.edit([&](Scene& scene) { scene.actor().fixes.erase(scene.actor().fixes.begin() + fix_); });
}

void SculptTool::drawTie(Workbench& bench) {
    const Fix& fix = *chosen(bench);
    const Model& model = bench.model();
    const Skeleton& skeleton = bench.body().character().skeleton;
    const bool isReady = bench.document.isCompiled() && bench.frame() && !skeleton.empty();
    std::optional<int> joint;
    rowLabel("Shows",
             "On its keyed frames; whenever a joint has the pose that it has now; or as the selected muscle fires.",
             em(1.7F));
    const int tie = !fix.joint.empty() ? 1 : !fix.muscle.empty() ? 2 : 0;
    const std::optional<int> wanted =
        listField("##tie", std::array<std::string, 3>{"On its frames", "In this pose", "With a muscle"}, tie);
    if (wanted == 1 && isReady) joint = jointUnder(model, fix_);
    if (tie == 2) hint(displayName(fix.muscle));
    if (tie == 1 && isReady) {
        std::vector<std::string> names;
        for (const Joint& each : skeleton) names.push_back(each.name);
        rowLabel("Of the joint", "Choosing one takes its pose on this frame.", em(1.7F));
        if (const auto other = listField("##joint", names, model.fixes[fix_]->joint)) joint = other;
    }
    const int muscle = bench.leadMuscle();
    if (wanted == 2 && (muscle < 0 || !isReady)) return bench.fail("Select a muscle in the outliner first.");
    if (!joint && (!wanted || wanted == 1)) return;
    editFix(bench, [&](Fix& own) {
        own = {own.name, wanted == 0 ? keysAround(bench.playhead(), model.scene.fps) : Curve(), {}, {}, {}, 1,
               own.moves};
        if (joint) {
            own.joint = skeleton[*joint].name;
            Eigen::Map<Vec3>(own.turn.data()) = toRotationVector(jointTurn(model, *bench.frame(), *joint)) / kDegree;
        } else if (wanted == 2) {
            own.muscle = bench.body().muscleNames[muscle];
            own.activation = std::clamp<double>(bench.frame()->activations[muscle], 0.1, 1);
        }
    });
}

void SculptTool::drawFix(Workbench& bench) {
    std::string name = std::exchange(typing_, std::nullopt).value_or(chosen(bench)->name);
    rowLabel("Name", "", em(1.7F));
    textField("##name", "", name);
    if (ImGui::IsItemActive()) typing_ = name;
    if (ImGui::IsItemDeactivatedAfterEdit() && !name.empty() &&
        std::ranges::count(bench.document.scene().actor().fixes, name, &Fix::name) == 0)
        editFix(bench, [&](Fix& fix) { fix.name = name; });
    const auto get = [fix = fix_](const Scene& scene) {
        return fix < count(scene.actor().fixes) ? scene.actor().fixes[fix].keys : Curve();
    };
    const auto set = [fix = fix_, frame = bench.playhead()](Scene& scene, const Curve& keys, double held) {
        if (fix < count(scene.actor().fixes)) scene.actor().fixes[fix].keys = weightKeys(keys, frame, held);
    };
    bench.channel = {chosen(bench)->name, kFixWeight.slider, get, set};
    keyedRow(bench, kFixWeight, KeyChannel(*bench.channel), 1);
    drawTie(bench);
}

void SculptTool::drawBrush() {
    ImGui::Spacing();
    heading("Brush");
    if (const auto mode = segments({"Grab", "Smooth", "Inflate", "Erase"}, static_cast<int>(brush_.mode)))
        brush_.mode = static_cast<SculptMode>(*mode);
    if (const auto edit = numberRow(kSculptRadius, brush_.radius)) brush_.radius = edit->value;
    if (const auto edit = numberRow(kSculptStrength, brush_.strength)) brush_.strength = edit->value;
    rowLabel("Mirror", "Sculpts the other side too.");
    ImGui::Checkbox("##mirror", &brush_.mirrors);
}

void SculptTool::draw(Workbench& bench) {
    drawBrush();
    drawList(bench);
    if (chosen(bench) != nullptr) drawFix(bench);
    ImGui::Spacing();
    hint(imported_.valid() ? "Simulating up to the sculpt's frame..."
                           : "Ctrl deflates. Drag beside the skin, or with Alt, to orbit. K shows the weight's curve.");
}

void SculptTool::startStroke(Workbench& bench) {
    constexpr double kLeastWeight = 0.2;
    const Frame& frame = *bench.simulated();
    if (fixWeight(bench.model(), fix_, frame, frame.number) >= kLeastWeight)
        return void(stroke_.emplace(bench.document.model(), frame, fix_, brush_));
    bench.notice = {Notice::Kind::Warning,
                    "This fix hardly shows on this frame. Raise its weight, or start a new one."};
    isPressed_ = false;
}

bool SculptTool::drawOverlay(Workbench& bench, const ViewSpace& view) {
    const ImGuiIO& io = ImGui::GetIO();
    const RenderSurface& surface = *bench.model().surface;
    const Vec3f ray = view.rayThrough(io.MousePos);
    const auto patch = isMouseFree() || isPressed_ ? pickSkin(surface, *bench.frame(), view.eye(), ray) : std::nullopt;
    const auto placeIn = [&](const std::vector<Vec3f>& points) {
        return WrapPlace{surface.character.surface.triangles[patch->triangle], patch->weights, Vec3f::Zero()}.of(
            points);
    };
    if (patch && io.MouseClicked[0]) {
        isPressed_ = true;
        bench.playing = false;
        gesture_ = ImGui::GetFrameCount();
        place_ = placeIn(surface.character.surface.points).cast<double>();
        grabbed_ = placeIn(bench.frame()->shown());
        if (chosen(bench) == nullptr) addFix(bench, gesture_);
    }
    if (isPressed_ && !stroke_ && bench.document.isCompiled() && chosen(bench) != nullptr) startStroke(bench);
    const Vec3f forward = (view.camera.orientation * -Vec3::UnitZ()).cast<float>();
    if (stroke_ && chosen(bench) != nullptr) {
        if (brush_.mode == SculptMode::Grab)
            stroke_->grab(place_, view.eye() + ray * forward.dot(grabbed_ - view.eye()) / forward.dot(ray) - grabbed_);
        else if (patch && (io.MouseDelta.x != 0 || io.MouseDelta.y != 0 || io.MouseClicked[0]))
            stroke_->dab(placeIn(surface.character.surface.points).cast<double>(), io.KeyCtrl);
        editFix(
            bench, [&](Fix& fix) { fix.moves = stroke_->moves(); }, gesture_);
    }
    const bool takesMouse = patch || isPressed_;
    if (takesMouse) {
        const float depth = forward.dot((patch ? placeIn(bench.frame()->shown()) : grabbed_) - view.eye());
        ImGui::GetWindowDrawList()->AddCircle(
            io.MousePos, static_cast<float>(brush_.radius / (2 * view.camera.halfHeight * depth)) * view.size.y, kText,
            48, em(0.1F));
    }
    if (!io.MouseDown[0]) {
        stroke_.reset();
        isPressed_ = false;
    }
    return takesMouse;
}

}  // namespace sinew
