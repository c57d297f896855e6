/// The species that are compiled into the program, one for each folder of assets/species.
#pragma once

#include <string>

namespace sinew {

struct Species;

/// Throws an Error if there is none of that name.
[[nodiscard]] const Species& builtInSpecies(const std::string& name);

/// The one that is fitted to a figure of that stance.
[[nodiscard]] inline const Species& speciesFor(bool isOnAllFours) {
    return builtInSpecies(isOnAllFours ? "quadruped" : "human");
}

}  // namespace sinew
