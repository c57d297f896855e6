/// Maps that are made from files alone, with no simulation.
#pragma once

#include "engine/output/maps/texture_maps.hpp"

namespace sinew {

struct MapTally {
    FrameRange frames;
    int written = 0;
    int kept = 0;  ///< finished by an earlier run
};

struct TensionJob {
    Path rest;
    Path animation;
    std::optional<FrameRange> frames;  ///< by the cache's own numbers; else all
    MapRequest maps;
};

MapTally bakeTension(const TensionJob& job, OutputSet& outputs, const ShareDone& progress, const Warn& warn);

struct MicroJob {
    Path tension;      ///< a pattern
    double texel = 0;  ///< [m]
    Path rest;         ///< in place of `texel`, the mesh that gives each texel its true size
    LookSettings settings{};
    LookFiles look;
    std::optional<FrameRange> frames;  ///< else all that have tension
    MapRequest maps;
};

MapTally bakeMicro(const MicroJob& job, OutputSet& outputs, const ShareDone& progress, const Warn& warn);

}  // namespace sinew
