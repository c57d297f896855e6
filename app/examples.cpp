#include "app/examples.hpp"

#include <algorithm>

#include "app/messages.hpp"

namespace sinew {
namespace {

Path examplePath(const std::string& name) {
    return std::filesystem::read_symlink("/proc/self/exe").parent_path() / "examples" / name;
}

}  // namespace

Path characterPath(const std::string& name) {
    if (std::ranges::count(kExamples, name, &Example::name) == 0 || std::filesystem::is_regular_file(name)) return name;
    if (name == "arm") return examplePath("arm.fbx");
    if (std::filesystem::exists(examplePath(name + ".fbx"))) return examplePath(name + ".fbx");
    printError("the example " + name +
               " has not been downloaded (scripts/run does that), so the example arm stands in.");
    return examplePath("arm.fbx");
}

Path motionPath(const std::string& name) {
    const bool isExample =
        std::ranges::count(kExamples, name, &Example::clip) > 0 && !std::filesystem::is_regular_file(name);
    return isExample ? examplePath(name + ".bvh") : Path(name);
}

}  // namespace sinew
