#include "app/render/overlays.hpp"

#include "engine/rigging/flesh/flesh_rig.hpp"
#include "engine/runtime/plain_skinning.hpp"

namespace sinew {
namespace {

std::vector<float> distanceShares(const Model& model, const Frame& frame) {
    const Frame plain = linearlySkinned(model, frame);
    std::vector<float> shares(frame.shown().size());
    for (int p = 0; p < count(shares); ++p)
        shares[p] = (frame.shown()[p] - plain.shown()[p]).norm() /
                    (kDistanceSpan * static_cast<float>(model.body->figure.size));
    return shares;
}

std::vector<float> contactShares(const Model& model, const Frame& frame) {
    constexpr float kNear = 0.005F;  // [adult m]
    const Weights& rows = model.body->flesh->boundary.interpolation;
    std::vector<float> shares(frame.skin.size(), 0.0F);
    for (int p = 0; p < count(shares) && !frame.headroom.empty(); ++p)
        for (const auto& [point, weight] : rows[p])
            shares[p] += weight * smoothstep(kNear, 0.0F, frame.headroom[point]);
    return model.surface->sampled(shares);
}

}  // namespace

std::vector<Vec4f> overlayColours(const Model& model, const Frame& frame, SkinOverlay overlay) {
    std::vector<Vec4f> colours;
    for (const float share :
         overlay == SkinOverlay::Distance ? distanceShares(model, frame) : contactShares(model, frame)) {
        const int low = share < 0.5F ? 0 : 1;
        colours.emplace_back() << mix(Vec3f(kActivationColours[low].data()), Vec3f(kActivationColours[low + 1].data()),
                                      std::min(2 * share - static_cast<float>(low), 1.0F)),
            1;
    }
    return colours;
}

}  // namespace sinew
