/// Bakes the maps of a deforming surface.
#pragma once

#include "engine/output/maps/map_request.hpp"
#include "engine/runtime/frame.hpp"
#include "engine/runtime/model.hpp"

namespace sinew {

class MapBaker {
public:
    /// Throws if the maps cannot be made or written, and warns if they will not show what is wanted.
    MapBaker(const Model& model, const MapRequest& request, FrameRange frames, OutputSet& outputs, const Warn& warn);
    ~MapBaker();

    /// Each file takes its name when it is whole. One that an earlier bake finished from the same inputs is kept.
    void write(const Frame& frame, const ShareDone& progress);

private:
    struct Work;
    std::vector<std::unique_ptr<Work>> sets_;
};

}  // namespace sinew
