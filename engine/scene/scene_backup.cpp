#include "engine/scene/scene_backup.hpp"

#include <sstream>

#include "engine/core/error.hpp"
#include "engine/scene/scene_file.hpp"

namespace sinew {

std::string textOnDisk(const Path& path) {
    std::ostringstream text;
    if (std::error_code fault; std::filesystem::is_regular_file(path, fault))
        text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

Path saveScene(const Scene& scene, const Path& path, std::string_view superseded, OutputSet& outputs) {
    const Path file = linkTarget(path);
    writeScene(scene, file, outputs);
    const std::string old = textOnDisk(file);
    if (old.empty() || old == superseded || old == sceneText(scene, file)) return {};
    for (int number = 1;; ++number) {
        Path backup = fmt::format("{}.{}.bak", file.string(), number);
        if (std::filesystem::exists(backup)) continue;
        std::filesystem::copy_file(file, outputs.stage(backup).temporary,
                                   std::filesystem::copy_options::overwrite_existing);
        return backup;
    }
}

}  // namespace sinew
