#pragma once

#include "engine/runtime/model.hpp"

namespace sinew {

/// Gives every actor's model what they share: the shot's length, its camera, the props, and each other to press on.
/// `before` holds each one's last model, or null; what has not changed is taken from those.
void joinCast(std::span<const std::shared_ptr<Model>> cast, std::span<const Model* const> before, const Warn& warn);

}  // namespace sinew
