#pragma once

#include <cstdint>
#include <vector>

namespace sinew {

/// A recording, in one channel.
struct Sound {
    int rate = 0;  ///< [Hz]
    std::vector<std::int16_t> samples;

    [[nodiscard]] double duration() const { return static_cast<double>(samples.size()) / rate; }
};

}  // namespace sinew
