#include "engine/scene/scene_backup.hpp"

#include <sstream>

#include "engine/core/error.hpp"
#include "engine/scene/rig_file.hpp"
#include "engine/scene/scene_file.hpp"

namespace sinew {

std::string textOnDisk(const Path& path) {
    std::ostringstream text;
    if (std::error_code fault; std::filesystem::is_regular_file(path, fault))
        text << std::ifstream(path, std::ios::binary).rdbuf();
    return text.str();
}

namespace {

Path saveKeepingBackup(const std::string& text, const Path& file, std::string_view superseded, OutputSet& outputs) {
    writeText(outputs, file, text);
    const std::string old = textOnDisk(file);
    if (old.empty() || old == superseded || old == text) return {};
    for (int number = 1;; ++number) {
        Path backup = fmt::format("{}.{}.bak", file.string(), number);
        if (std::filesystem::exists(backup)) continue;
        std::filesystem::copy_file(file, outputs.stage(backup).temporary,
                                   std::filesystem::copy_options::overwrite_existing);
        return backup;
    }
}

}  // namespace

Path saveScene(const Scene& scene, const Path& path, std::string_view superseded, OutputSet& outputs) {
    const Path file = linkTarget(path);
    if (extensionOf(file) != ".json") throw Error("{}: a scene's name ends in .json.", file.string());
    return saveKeepingBackup(sceneText(scene, file), file, superseded, outputs);
}

Path saveRig(Actor& actor, const Path& path, OutputSet& outputs) {
    const std::string text = rigText(actor, path);
    Path backup = saveKeepingBackup(text, linkTarget(path), {}, outputs);
    actor = withShotOf(parseRig(text, path), actor);
    return backup;
}

}  // namespace sinew
