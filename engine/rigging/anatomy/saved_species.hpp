/// An edited anatomy as a file that fits other bodies. It names the species that it was made from, and holds what
/// differs: each node of a changed or added muscle is placed against the nearest section of that species' own muscles.
#pragma once

#include <map>

#include "engine/core/files.hpp"
#include "engine/rigging/anatomy/anatomy.hpp"

namespace sinew {

struct SavedSpecies {
    struct Node {
        std::string anchor;  ///< a muscle of the base
        int section;
        Vec3 offset, wideAxis;  ///< in that section's axes; lengths are in the square root of the anchor's area
        Vec2 radii;
        double belly;
        std::string carrier;  ///< with `carrierSection`, the base's node that moves as it does
        int carrierSection;
    };
    struct Part {
        std::string name;
        std::vector<std::vector<Node>> fibres;
    };

    std::string base;  ///< "human", "quadruped" or "plain"
    std::vector<std::string> removed;
    std::vector<Part> muscles;
    /// How many fibres each muscle of the base had, which its sections were numbered by.
    std::map<std::string, int> fibreCounts;
};

[[nodiscard]] SavedSpecies readSavedSpecies(const Path& path);
/// The text of a file for what `edited` has that `base`, named `baseName`, has not. Throws if `base` has no muscles.
[[nodiscard]] std::string savedSpeciesText(const std::string& baseName, const Anatomy& base, const Anatomy& edited);
/// Muscles whose anchors `base` lacks are left out, with a note.
[[nodiscard]] Anatomy withSavedSpecies(const Figure& figure, Anatomy base, const SavedSpecies& saved, double margin);

}  // namespace sinew
