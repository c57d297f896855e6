#pragma once

#include "engine/formats/export/glb_writer.hpp"
#include "engine/output/bake/shot.hpp"

namespace sinew {

/// How closely a .glb follows the simulation [m].
struct MorphRequest {
    bool isWanted = true;  ///< without, it holds the skeleton, the clip and the face's shapes alone
    double rms = 0.0005;
    double worst = 0.008;
};

/// Gathers a shot, and writes it as linear skinning plus morph targets, for a game engine.
class MorphBaker {
public:
    /// Throws if the shown surface is not the character's own, or the shot is too large to hold.
    MorphBaker(const Model& model, const MorphRequest& request, FrameRange frames, const Path& path,
               OutputSet& outputs);

    void add(const Frame& frame);
    [[nodiscard]] MorphFit finish();

private:
    /// By point: the bind pose with every target so far, on that frame.
    [[nodiscard]] std::vector<Vec3f> morphed(int frame) const;
    /// What a player would lack of the simulation [m], taken back to the bind pose if `isUnskinned`.
    [[nodiscard]] std::vector<Vec3f> shortfall(int frame, bool isUnskinned) const;

    const Model& model_;
    MorphRequest request_;
    StagedPath path_;
    GlbClip clip_;
    std::vector<std::pair<Vec3, std::vector<Vec3f>>> goals_;  ///< by frame: its origin and its points
};

}  // namespace sinew
