#include "app/ui/window/viewport.hpp"

#include "app/render/picking.hpp"
#include "app/ui/mouse.hpp"
#include "engine/animation/shot_camera.hpp"

namespace sinew {

namespace {

void pickUnderMouse(Workbench& bench, const ViewSpace& view) {
    const Vec3f ray = view.rayThrough(ImGui::GetMousePos());
    if (!bench.display.loupe)
        bench.select(pickMuscle(bench.model(), *bench.frame(), view.eye(), ray),
                     ImGui::GetIO().KeyShift || ImGui::GetIO().KeyCtrl);
    else if (const auto patch = pickSkin(*bench.model().surface, *bench.frame(), view.eye(), ray))
        bench.display.loupe = patch;
}

void dimOutside(const ImVec2& gate, const ImVec2& corner, const ImVec2& size) {
    const ImVec2 bar = gate.x < size.x ? ImVec2((size.x - gate.x) / 2, size.y) : ImVec2(size.x, (size.y - gate.y) / 2);
    for (const ImVec2& low : {corner, ImVec2(corner.x + size.x - bar.x, corner.y + size.y - bar.y)})
        ImGui::GetWindowDrawList()->AddRectFilled(low, {low.x + bar.x, low.y + bar.y}, IM_COL32(0, 0, 0, 200));
}

}  // namespace

/// Maya's Alt with each button and Blender's middle button both work, and so does the left button alone.
void Viewport::navigate(const Camera& camera) {
    const ImGuiIO& io = ImGui::GetIO();
    const Vec2 move = Vec2(io.MouseDelta.x, io.MouseDelta.y) / size_.y;
    const auto drags = [](ImGuiMouseButton button) {
        return ImGui::IsItemActive() && ImGui::IsMouseDragging(button, kDragThreshold);
    };
    const bool left = drags(ImGuiMouseButton_Left) && !isMouseTaken_;
    const bool middle = drags(ImGuiMouseButton_Middle);
    double zoom = ImGui::IsItemHovered() ? 0.15 * io.MouseWheel : 0;
    if (drags(ImGuiMouseButton_Right) || (middle && io.KeyCtrl)) {
        zoom = 3 * move.sum();
    } else if ((middle && io.KeyAlt) || ((left || middle) && io.KeyShift)) {
        orbit_.pan += camera.orientation * Vec3(-move.x(), move.y(), 0) * 2 * Camera::kHalfHeight * camera.distance;
    } else if (left || middle) {
        orbit_.yaw -= 4 * move.x();
        orbit_.pitch = std::clamp(orbit_.pitch + 4 * move.y(), -1.5, 1.5);
    }
    orbit_.distance = std::clamp(orbit_.distance * std::exp(-zoom), 0.005, 500.0);
}

ImVec2 Viewport::gateSize(const Model& model) const {
    const auto aspect =
        static_cast<float>(model.camera->at(model.scene.startFrame, model.scene.startFrame, model.scene.fps).aspect);
    return {std::min(size_.x, size_.y * aspect), std::min(size_.y, size_.x / aspect)};
}

void Viewport::aim(Workbench& bench) {
    if (std::get<ShownFrame>(drawn_).model && (toFrame_ || framesSelection_)) bench.looksThroughCamera = false;
    const Body& body = bench.body();
    const auto& drawn = std::get<ShownFrame>(drawn_).model;
    const bool isOtherShot = drawn && !bench.comparison.isOn &&
                             (drawn->scene.actor().rig.character != bench.model().scene.actor().rig.character ||
                              drawn->scene.actor().motion != bench.model().scene.actor().motion);
    if (isOtherShot || (drawn && drawn->scene.actors.size() != bench.model().scene.actors.size())) toFrame_ = subject();
    Box3f selection;
    if (std::exchange(framesSelection_, false)) {
        for (const TubeRange& tube : body.anatomy.tubes)
            if (std::ranges::count(bench.display.selectedMuscles, tube.owner) > 0)
                selection.extend(tubeBounds(tube.of(bench.frame()->sections)));
        if (selection.isEmpty()) toFrame_ = Subject::Body;
    }
    if (const auto subject = std::exchange(toFrame_, std::nullopt))
        orbit_ = Orbit::framing(body, bench.space(), *subject, size_.x / size_.y);
    if (selection.isEmpty()) return;
    orbit_.pan += selection.center().cast<double>() - orbit_.camera(body, bench.space(), *bench.frame()).target;
    orbit_.distance = 0.8 * selection.diagonal().norm() / Camera::kHalfHeight;
}

/// With no GPU, a picture that is about to be replaced is a draft. The Microstructure view is there for the pores.
bool Viewport::isDraft(const Workbench& bench) const {
    const bool moves = (bench.playing && bench.playRange().size() > 1) || isNavigating_;
    return moves && isSoftware(bench.gpu) && bench.display.look != SkinLook::Micro;
}

void Viewport::render(Workbench& bench, const Camera& camera) {
    const ShownFrame& picture = bench.picture();
    Display display = bench.display;
    if (!picture.model->hasPointsOf(bench.model())) {  // what they point at is of another body
        display.selectedMuscles.clear();
        display.loupe.reset();
    }
    display.isDraft = isDraft(bench);
    const float density = display.isDraft ? 1 : ImGui::GetIO().DisplayFramebufferScale.x;
    const ImVec2 pixels{size_.x * density, size_.y * density};
    const Picture wanted{picture, bench.others(), orbit_, display, bench.looksThroughCamera, pixels.x, pixels.y};
    if (wanted == drawn_) return;
    drawn_ = wanted;
    const auto started = std::chrono::steady_clock::now();
    canvas_.resize(static_cast<int>(pixels.x), static_cast<int>(pixels.y));
    renderer_.draw(*picture.model, bench.space(), *picture.frame, camera, display, canvas_, bench.others());
    glFinish();
    bench.drawSeconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started).count();
}

void Viewport::draw(Workbench& bench, const Overlay& overlay) {
    corner_ = ImGui::GetCursorScreenPos();
    size_ = {std::max(ImGui::GetContentRegionAvail().x, 16.0F), std::max(ImGui::GetContentRegionAvail().y, 16.0F)};
    ImGui::InvisibleButton(
        "picture", size_,
        ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight | ImGuiButtonFlags_MouseButtonMiddle);
    const ShownFrame& picture = bench.picture();
    renderer_.warn = [&bench](const std::string& text) { bench.notice = Notice{Notice::Kind::Warning, text}; };
    if (!picture.frame) {
        if (canvas_.width() == 0) {
            canvas_.resize(static_cast<int>(size_.x), static_cast<int>(size_.y));
            renderer_.warmUp(bench.model(), bench.space(), isDraft(bench), canvas_);
        }
        return caption({corner_.x + size_.x / 2 - em(3), corner_.y + size_.y / 2}, "Pre-rolling...");
    }

    if (bench.frame()) aim(bench);
    if (bench.display.look != SkinLook::Micro || bench.model().surface->metresPerUv == 0)
        bench.display.loupe.reset();
    else if (!bench.display.loupe)
        bench.display.loupe = SkinPatch::usual(bench.model(), orbit_.subject);
    const auto cameraNow = [&] { return orbit_.camera(*picture.model->body, bench.space(), *picture.frame); };
    const Orbit before = orbit_;
    navigate(cameraNow());
    if (orbit_ != before) bench.looksThroughCamera = false;
    isNavigating_ = ImGui::IsItemActive() && (isNavigating_ || orbit_ != before);
    Camera camera = cameraNow();
    ImVec2 gate = size_;
    if (bench.looksThroughCamera && picture.model->camera) {
        gate = gateSize(*picture.model);
        camera = shotCameraAt(*picture.model, bench.space(), *picture.frame, gate.x / size_.y);
        // An orbit sets out from the camera's side.
        const Vec3 back = camera.orientation * Vec3::UnitZ();
        if (orbit_.subject == Subject::Body)
            std::tie(orbit_.yaw, orbit_.pitch) = std::pair(std::atan2(back.x(), back.z()), std::asin(back.y()));
    }
    const ViewSpace view{camera, canvas_, corner_, size_};
    render(bench, view.camera);
    ImGui::GetWindowDrawList()->AddImage(std::bit_cast<ImTextureID>(std::uintptr_t{canvas_.picture()}), corner_,
                                         {corner_.x + size_.x, corner_.y + size_.y}, {0, 1}, {1, 0});

    dimOutside(gate, corner_, size_);
    const bool isLive = bench.frame() && !bench.comparison.isOn;
    const bool isClicked = isClick();
    const bool wasTaken = std::exchange(isMouseTaken_, isLive && overlay(view));
    if (isLive && isClicked && !wasTaken && !isMouseTaken_) pickUnderMouse(bench, view);
    if (bench.comparison.isOn) {
        const bool isSkinning = bench.comparison.reference == Comparison::kSkinning;
        view.prompt(isSkinning                                     ? "Plain skinning"
                    : bench.comparison.isReadyAt(bench.playhead()) ? "Saved take"
                                                                   : "Simulating the saved take...");
        ImGui::GetWindowDrawList()->AddRect({corner_.x + 1, corner_.y + 1},
                                            {corner_.x + size_.x - 1, corner_.y + size_.y - 1}, kAccent, 0.0F, 0, 2.0F);
    } else if (!bench.frame() || bench.frame()->number != bench.playhead()) {
        caption({corner_.x + em(1), corner_.y + em(1)}, fmt::format("Simulating frame {}...", bench.playhead()));
    }
}

}  // namespace sinew
