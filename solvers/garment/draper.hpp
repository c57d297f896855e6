#pragma once

#include <functional>
#include "solvers/garment/drape_contacts.hpp"

namespace sinew {

/// What garments see of the body at one time.
struct DrapeWearer {
    std::vector<Vec3f> body;   ///< the ContactBody's points
    std::vector<Vec3f> goals;  ///< by particle, as are the turns
    std::vector<Quatf> turns;
};

struct DrapeFrame {
    float duration;  ///< [s]
    float reach;     ///< as LayerTracker takes them
    float gap;
};

/// Takes cloth and hair through a frame, in stages that each find their contacts afresh.
class Draper {
public:
    /// Adds the wind and any obstacles to a stage, which ends at that share of the frame.
    using Surroundings = std::function<void(float share, DrapeStage& stage)>;

    /// `body` may be null.
    void step(const DrapeSystem& system, const ContactBody* body, const DrapeWearer& from, const DrapeWearer& to,
              const DrapeFrame& frame, const Surroundings& surround);

    DrapeSolver solver;

private:
    BodyTracker bodyTracker_;
    LayerTracker layerTracker_;
};

}  // namespace sinew
