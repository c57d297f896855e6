#include "app/ui/weight_ramp.hpp"

namespace sinew {
namespace {

constexpr int kRampSteps = 4;

}  // namespace

Vec3f weightColour(float weight) {
    static const std::array<Vec3f, kRampSteps + 1> kRamp{
        {{0.16F, 0.2F, 0.52F}, {0.45F, 0.2F, 0.6F}, {0.8F, 0.28F, 0.42F}, {0.97F, 0.56F, 0.22F}, {0.99F, 0.9F, 0.42F}}};
    const int step = std::min(static_cast<int>(kRampSteps * weight), kRampSteps - 1);
    return mix(kRamp[step], kRamp[step + 1], kRampSteps * weight - static_cast<float>(step));
}

void drawWeightRamp(const ImVec2& at, float width) {
    for (int step = 0; step < kRampSteps; ++step) {
        const float from = static_cast<float>(step) / kRampSteps;
        const float to = static_cast<float>(step + 1) / kRampSteps;
        const ImU32 left = packedColour(weightColour(from));
        const ImU32 right = packedColour(weightColour(to));
        ImGui::GetWindowDrawList()->AddRectFilledMultiColor(
            {at.x + from * width, at.y}, {at.x + to * width, at.y + em(0.5F)}, left, right, right, left);
    }
}

ImU32 packedColour(const Vec3f& colour) { return ImColor(colour.x(), colour.y(), colour.z()); }

}  // namespace sinew
