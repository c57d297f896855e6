/// Mends what a marker solver gets wrong between one sample and the next.
#pragma once

#include "engine/formats/bvh.hpp"

namespace sinew {

struct CaptureRepair {
    int joint;
    int sample;   ///< the first that jumps, counted from 0
    bool isFlip;  ///< otherwise a spike
};

/// A joint that jumps and comes back within a tenth of a second has a spike, which is bridged. One that jumps and stays
/// has a flip, which is spread over up to half a second. Cuts of the whole figure among `takeStarts` are left alone.
[[nodiscard]] std::vector<CaptureRepair> repairCapture(BvhClip& clip, std::span<const int> takeStarts);

/// One sentence that names the largest joints first.
[[nodiscard]] std::string describeRepairs(const BvhClip& clip, std::span<const CaptureRepair> repairs);

}  // namespace sinew
