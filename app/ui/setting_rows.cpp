#include "app/ui/setting_rows.hpp"

#include "app/ui/widgets.hpp"
#include "engine/core/text.hpp"

namespace sinew {

void drawSceneParams(Workbench& bench, std::initializer_list<std::string_view> prefixes) {
    const SceneSettings settings = bench.document.scene().actor().settings();
    for (const auto& param : sceneParams()) {
        if (std::ranges::none_of(prefixes, [&](std::string_view prefix) { return param.spec.key.starts_with(prefix); }))
            continue;
        if (const auto edit = paramRow(param.spec, param.get(settings)))
            bench.document.set(std::string(param.spec.key), edit->value, edit->gesture);
    }
}

std::string muscleSettingText(const Workbench& bench, std::string_view key) {
    const std::string whole =
        fmt::format("muscles.{}.{}", bench.body().muscleNames[std::max(bench.leadMuscle(), 0)], key);
    std::string text;
    for (const Assignment& assignment : bench.document.scene().actor().assignments())
        if (matchesPattern(whole, assignment.key)) text = assignment.value;
    return text;
}

void setOnMuscles(Workbench& bench, std::string_view key, const std::string& value, const std::string& place,
                  int gesture) {
    std::vector<std::string> names;
    for (const int muscle : bench.editedMuscles()) names.push_back(bench.body().muscleNames[muscle]);
    if (names.empty()) names = {"*"};
    bench.edit(
        [&](Scene& scene) {
            for (const std::string& name : names)
                scene.actor().set(fmt::format("muscles.{}.{}", name, key), value, place);
        },
        gesture);
}

}  // namespace sinew
