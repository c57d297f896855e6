#include "engine/runtime/plain_skinning.hpp"

#include "engine/rigging/skinning/skinning.hpp"

namespace sinew {

Frame linearlySkinned(const Model& model, Frame frame) {
    const Body& body = *model.body;
    const Character& character = body.character();
    for (int p = 0; p < count(frame.skin); ++p) {
        const auto weights = character.weights[p];
        if (weights.empty() || isWithin(character.skeleton, weights[0].joint, body.figure.tetrapod.head)) continue;
        frame.skin[p] =
            skinLinearly(frame.joints, weights, (character.surface.points[p] + model.shapeDeltas[p]).cast<double>())
                .cast<float>();
    }
    frame.detail.clear();
    frame.refined.clear();
    if (!model.surface->isPlain()) frame.refined = model.surface->deform(frame.skin);
    return frame;
}

}  // namespace sinew
