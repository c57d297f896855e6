/// Lips that press on each other and on the teeth. What the model or its own shapes overlap is left as it was sculpted.
#pragma once

#include "engine/rigging/face/lip_rig.hpp"

namespace sinew {

class LipContact {
public:
    LipContact(const Figure& figure, const Head& head, const LipRig& lips);

    /// `sculpted` is the part of `moves` that the rig's shapes gave. Both are by surface point, in the bind pose.
    void resolve(const LipRig& lips, std::span<const Vec3f> sculpted, std::span<Vec3f> moves) const;

private:
    /// Keeps `point` from passing `other` along `normal` by more than `slack` [m].
    struct Stop {
        int lipPoint;
        int point;
        int other;
        Vec3f normal;
        float slack;
        Vec3f response;  ///< of the lip, for each metre of overlap
    };

    std::vector<Stop> stops_;
    std::vector<float> falloff_;  ///< by follower
};

}  // namespace sinew
