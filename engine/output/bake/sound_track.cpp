#include "engine/output/bake/sound_track.hpp"

#include "engine/animation/face/face.hpp"

namespace sinew {

const Sound* soundOf(const Model& model) {
    return model.face->track() != nullptr ? model.face->track()->sound.get() : nullptr;
}

std::vector<std::int16_t> soundFrom(const Model& model, double time, std::size_t length) {
    const Sound& sound = *soundOf(model);
    const auto sampleAt = [&](double seconds) { return std::lround(seconds * sound.rate); };
    const long first = sampleAt(time + model.face->trackOffset());
    const Range range = model.face->trackRange();
    const long end = std::min({sampleAt(range.high), first + static_cast<long>(length), std::ssize(sound.samples)});
    std::vector<std::int16_t> samples(length, 0);
    for (long at = std::max(first, sampleAt(range.low)); at < end; ++at) samples[at - first] = sound.samples[at];
    return samples;
}

}  // namespace sinew
