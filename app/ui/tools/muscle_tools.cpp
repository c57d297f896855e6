#include "app/ui/tools/muscle_tools.hpp"

#include "app/ui/mouse.hpp"
#include "app/ui/widgets.hpp"
#include "engine/output/bake/anatomy_stretch.hpp"
#include "engine/rigging/editing/places.hpp"

namespace sinew {

namespace {

void drawPath(const ViewSpace& view, std::span<const Vec3f> points, ImU32 colour) {
    std::vector<ImVec2> line;
    for (const Vec3f& point : points)
        if (const auto pixel = view.pixelOf(point)) line.push_back(*pixel);
    ImGui::GetWindowDrawList()->AddPolyline(line.data(), count(line), IM_COL32(40, 20, 0, 110), 0, em(0.25F));
    ImGui::GetWindowDrawList()->AddPolyline(line.data(), count(line), colour, 0, em(0.12F));
}

void drawKnob(const ImVec2& at, bool isAttachment, bool isHot) {
    const int sides = isAttachment ? 4 : 16;
    const float radius = em(isAttachment ? 0.45F : 0.3F) * (isHot ? 1.3F : 1);
    ImGui::GetWindowDrawList()->AddNgonFilled(at, radius + em(0.1F), kBar, sides);
    ImGui::GetWindowDrawList()->AddNgonFilled(at, radius, isHot ? kText : kAccent, sides);
}

/// The centres along a strand, bent by `move` of one handle [m].
std::vector<Vec3f> strandPath(const Workbench& bench, int muscle, int strand, int handle = 0,
                              const Vec3f& move = Vec3f::Zero()) {
    const Muscle& own = bench.body().anatomy.muscles[muscle];
    std::vector<Vec3f> moves(kMuscleHandles, Vec3f::Zero());
    moves[handle] = move;
    std::vector<Vec3f> path(own.rows());
    for (int row = 0; row < own.rows(); ++row)
        path[row] = bench.frame()->sections[own.firstSection + strand * own.rows() + row].centre +
                    splineAt(moves, (kMuscleHandles - 1.0) * row / (own.rows() - 1));
    return path;
}

int rowOfHandle(const Muscle& muscle, int handle) { return handle * (muscle.rows() - 1) / (kMuscleHandles - 1); }

/// From the bind pose, of the bone that carries the handle.
Quat turnOfHandle(const Workbench& bench, int muscle, int handle) {
    const Muscle& own = bench.body().anatomy.muscles[muscle];
    const int deformJoint = own.strands[own.strands.size() / 2].weights[rowOfHandle(own, handle)][0].joint;
    return bench.frame()->joints[bench.body().figure.deformJoints.jointOf(deformJoint)].rotation;
}

}  // namespace

void MuscleTools::duplicate(Workbench& bench) {
    bench.edit([&](Scene& scene) {
        for (const int muscle : bench.editedMuscles())
            if (std::string name = duplicateMuscle(bench.body(), muscle, scene); muscle == bench.leadMuscle())
                bench.selectLater(std::move(name));
    });
}

void MuscleTools::remove(Workbench& bench) {
    bench.edit([&](Scene& scene) {
        for (const int muscle : bench.editedMuscles()) removeMuscle(bench.body().muscleNames[muscle], scene);
    });
}

bool MuscleTools::stop(Workbench& bench) {
    const bool wasBusy = layersBeforeDrawing_ || dragged_ >= 0;
    bench.display.layers = std::exchange(layersBeforeDrawing_, {}).value_or(bench.display.layers);
    origin_.reset();
    dragged_ = -1;
    return wasBusy;
}

void MuscleTools::drawButtons(Workbench& bench) {
    ImGui::BeginDisabled(bench.body().anatomy.bones.empty());
    if (toolButton("Draw", "A new muscle: click the bone where it starts, then the one where it ends",
                   layersBeforeDrawing_.has_value(), columnWidth(3)) &&
        !stop(bench)) {
        layersBeforeDrawing_ = std::exchange(bench.display.layers, Layers{true, false, true});
        bench.playing = false;
    }
    ImGui::EndDisabled();
    ImGui::BeginDisabled(bench.leadMuscle() < 0);
    ImGui::SameLine(0, 2);
    if (toolButton("Duplicate", "Copy the selected muscles, then drag the copy's points (Ctrl+D)", false,
                   columnWidth(3)))
        duplicate(bench);
    ImGui::SameLine(0, 2);
    if (toolButton("Delete", "Remove the selected muscles (Delete)", false, columnWidth(3))) remove(bench);
    ImGui::EndDisabled();
}

void MuscleTools::drawNewMuscle(Workbench& bench, const ViewSpace& view) {
    const Body& body = bench.body();
    const Frame& frame = *bench.frame();
    const ImVec2 mouse = ImGui::GetMousePos();
    view.prompt(origin_ ? "Click the bone where it ends. Esc stops."
                        : "Click the bone where the muscle starts. Esc stops.");
    if (origin_ && origin_->bone >= count(frame.bones)) origin_.reset();
    const AnatomyStretch stretch(bench.model(), frame, bench.model().timeOf(frame.number));
    if (const auto start =
            origin_ ? view.pixelOf((stretch.bonePlacement(origin_->bone) * origin_->place.position).cast<float>())
                    : std::nullopt) {
        ImGui::GetWindowDrawList()->AddLine(*start, mouse, kAccent, em(0.12F));
        drawKnob(*start, true, false);
    }
    if (!isClick()) return;
    std::optional<Pin> pin;
    float nearest = std::numeric_limits<float>::max();
    for (int b = 0; b < count(frame.bones); ++b) {
        const Bone& bone = body.anatomy.bones[b];
        const Affine placement = stretch.bonePlacement(b);
        const Affine toBind = placement.inverse();
        const auto hit =
            TriangleTree(bone.mesh).cast((toBind * view.eye().cast<double>()).cast<float>(),
                                         (toBind.linear().cast<float>() * view.rayThrough(mouse)).normalized());
        if (!hit) continue;
        const float distance = (placement.cast<float>() * hit->position - view.eye()).norm();
        if (distance >= nearest) continue;
        nearest = distance;
        pin = {{body.figure.deformJoints.jointOf(bone.influences[0].joint), hit->position.cast<double>()}, b};
    }
    if (!pin) return;
    const std::optional<Pin> first = std::exchange(origin_, pin);
    if (!first) return;
    bench.edit(
        [&](Scene& scene) { bench.selectLater(addMuscle(body, first->place, pin->place, bench.mirrorsEdits, scene)); });
    stop(bench);
    bench.display.layers.muscles = true;
}

bool MuscleTools::dragHandles(Workbench& bench, const ViewSpace& view) {
    const Body& body = bench.body();
    const int muscle = bench.leadMuscle();
    const Muscle& own = body.anatomy.muscles[muscle];
    const int middle = count(own.strands) / 2;
    const ImGuiIO& io = ImGui::GetIO();
    std::vector<Vec3f> path = strandPath(bench, muscle, middle);
    if (dragged_ >= 0) {
        const Vec3f forward = view.camera.orientation.cast<float>() * -Vec3f::UnitZ();
        const auto onPlane = [&](const ImVec2& pixel) {
            return Vec3f(view.rayThrough(pixel) / view.rayThrough(pixel).dot(forward));
        };
        const Vec3f move = (onPlane(io.MousePos) - onPlane(io.MouseClickedPos[0])) *
                           (path[rowOfHandle(own, dragged_)] - view.eye()).dot(forward);
        const Vec3 inBind = turnOfHandle(bench, muscle, dragged_).conjugate() * move.cast<double>();
        const Vec3 mirrored = mirroredPoint(body.figure, inBind) - mirroredPoint(body.figure, Vec3::Zero());
        const int twin = bench.mirrorsEdits ? bench.twinOf(muscle) : -1;
        path = strandPath(bench, muscle, middle, dragged_, move);
        if (twin >= 0)
            drawPath(view,
                     strandPath(bench, twin, count(body.anatomy.muscles[twin].strands) / 2, dragged_,
                                (turnOfHandle(bench, twin, dragged_) * mirrored).cast<float>()),
                     kAccent);
        if (!io.MouseDown[0]) {
            if (hasDragged())
                bench.edit([&](Scene& scene) {
                    moveHandle(body, muscle, dragged_, inBind, scene);
                    if (twin >= 0) moveHandle(body, twin, dragged_, mirrored, scene);
                });
            dragged_ = -1;
        }
    }
    drawPath(view, path, kAccent);
    int hot = dragged_;
    for (int handle = 0; handle < kMuscleHandles; ++handle) {
        const auto pixel = view.pixelOf(path[rowOfHandle(own, handle)]);
        if (!pixel) continue;
        if (hot < 0 && isMouseFree() && isMouseNear(*pixel, 0.6F)) hot = handle;
        drawKnob(*pixel, handle == 0 || handle == kMuscleHandles - 1, handle == hot);
    }
    if (hot >= 0 && io.MouseClicked[0]) {
        dragged_ = hot;
        bench.playing = false;
    }
    return hot >= 0;
}

bool MuscleTools::drawOverlay(Workbench& bench, const ViewSpace& view) {
    if (layersBeforeDrawing_) {
        drawNewMuscle(bench, view);
        return ImGui::IsMouseReleased(ImGuiMouseButton_Left);
    }
    // Under solid skin, a selected muscle shows as the lines of its fibres.
    if (!bench.display.layers.muscles)
        for (const int muscle : bench.display.selectedMuscles)
            for (int strand = 0; strand < count(bench.body().anatomy.muscles[muscle].strands); ++strand)
                drawPath(view, strandPath(bench, muscle, strand), kAccent);
    if (bench.display.layers.muscles && bench.display.selectedMuscles.size() == 1) return dragHandles(bench, view);
    dragged_ = -1;
    return false;
}

}  // namespace sinew
