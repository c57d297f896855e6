#include "app/ui/face/lip_paint.hpp"

#include "app/ui/weight_ramp.hpp"

namespace sinew {

Vec3f LipPaint::siblingColour(int lipPoint, int lipPoints) {
    Vec3f colour;
    ImGui::ColorConvertHSVtoRGB(static_cast<float>(lipPoint % lipPoints) / static_cast<float>(lipPoints), 0.62F,
                                lipPoint % 2 == 0 ? 0.95F : 0.72F, colour.x(), colour.y(), colour.z());
    return colour;
}

void LipPaint::update(Workbench& bench, Mode mode) {
    const Model& model = bench.model();
    if (mode == kNone || model.face->lips() == nullptr) {
        if (paint_ && bench.display.paint == paint_) bench.display.paint.reset();
        paint_.reset();
        face_.reset();
        return;
    }
    if (model.face == face_ && mode == mode_) return;
    face_ = model.face;
    mode_ = mode;
    const Body& body = *model.body;
    const LipRig& rig = *face_->lips();
    std::vector<Vec4f> paint(body.character().surface.points.size(), Vec4f::Zero());
    for (int i = 0; i < count(rig.followers); ++i) {
        const float falloff = face_->falloff()[i];
        const auto nearest = static_cast<int>(std::lround(rig.followers[i].sibling));
        paint[rig.followers[i].point] << (mode == kWeights ? weightColour(falloff)
                                                           : siblingColour(nearest, count(rig.curve.points))),
            0.85F * smoothstep(0.0F, 0.22F, falloff);
    }
    bench.display.paint = paint_ = std::make_shared<const std::vector<Vec4f>>(model.surface->sampled(paint));
}

}  // namespace sinew
