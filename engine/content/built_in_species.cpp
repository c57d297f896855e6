#include "engine/content/built_in_species.hpp"

#include "engine/content/species.hpp"
#include "engine/core/error.hpp"

namespace sinew {

std::map<std::string_view, std::string_view> speciesAssets();

const Species& builtInSpecies(const std::string& name) {
    static const std::map<std::string, Species> kSpecies = [] {
        std::map<std::string, Species> all;
        const auto assets = speciesAssets();
        for (const auto& [path, text] : assets) {
            if (!path.ends_with("/species.json")) continue;
            const std::string folder(path.substr(0, path.find('/')));
            all[folder] = parseSpecies("assets/species/" + folder, text, assets.at(folder + "/muscles.json"),
                                       assets.at(folder + "/bones.json"));
        }
        return all;
    }();
    const auto found = kSpecies.find(name);
    if (found == kSpecies.end()) throw Error("There is no species named \"{}\".", name);
    return found->second;
}

}  // namespace sinew
