#pragma once

#include "engine/output/bake/layers.hpp"
#include "engine/output/bake/morph_baker.hpp"
#include "engine/output/bake/shot.hpp"
#include "engine/output/maps/texture_maps.hpp"

namespace sinew {

inline constexpr int kMostHandles = 1000;
inline constexpr int kMostSubframes = 16;
/// In an output's name, it stands for the actor's.
inline constexpr std::string_view kActorMark = "<ACTOR>";

[[nodiscard]] std::vector<std::string> exportUnitNames();

struct BakeRequest {
    std::vector<Path> caches;
    Layers layers;
    MapRequest maps;
    std::optional<FrameRange> frames;
    bool measuresPenetration = false;
    int handles = 0;          ///< more frames at each end
    int subframes = 1;        ///< samples a frame, in the caches
    std::string units = {};   ///< one of exportUnitNames(); empty for the character file's
    std::string upAxis = {};  ///< "y" or "z"; likewise
    Path savedSkin = {};      ///< a .pc2 to write, from which the maps can be baked later, to the bit
    Path activations = {};    ///< a .csv to write
    Path faceCurves = {};     ///< likewise
    Path skinSource = {};     ///< a saved skin, to read in place of simulating
    MorphRequest morphs = {};
    bool isOfAllActors = false;  ///< or only of the one in hand
};

/// Sees each frame that is written of the actor in hand.
using FrameObserver = std::function<void(const Frame&)>;

/// Streams the shot into `outputs`, which the caller commits. Memory does not grow with the shot's length.
/// A request that cannot be met is refused before the simulation starts.
ShotStatistics bake(const std::shared_ptr<const Model>& model, const BakeRequest& request, OutputSet& outputs,
                    const Progress& progress, const Warn& warn, const FrameObserver& observe = {});

/// Throws and warns as bake() would at its start, and leaves nothing behind.
void checkBake(const std::shared_ptr<const Model>& model, const BakeRequest& request, const Warn& warn);

}  // namespace sinew
