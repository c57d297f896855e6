#include "app/ui/setting_rows.hpp"

#include "app/ui/key_plot.hpp"
#include "app/ui/widgets.hpp"
#include "engine/core/text.hpp"

namespace sinew {

void keyedRow(Workbench& bench, const ParamSpec& spec, const KeyChannel& channel, double held, double automatic) {
    const Curve curve = channel.get(bench.document.scene());
    Keys keys = curve.points();
    const double frame = bench.playhead();
    const auto isHere = [&](const auto& key) { return key.first == frame; };
    const KeyMark mark = keys.empty()                        ? KeyMark::Unkeyed
                         : std::ranges::any_of(keys, isHere) ? KeyMark::OnKey
                                                             : KeyMark::Between;
    const std::optional<ParamEdit> edit = paramRow(spec, keys.empty() ? held : curve(frame), automatic, mark);
    if (!edit) return;
    const double value = spec.parse(edit->value);
    if (spec.canBeAutomatic() && value == kAutomatic)
        keys.clear();
    else if (edit->togglesKey && mark == KeyMark::OnKey)
        std::erase_if(keys, isHere);
    else if (edit->togglesKey || !keys.empty())
        insertKey(keys, frame, value);
    bench.edit([&](Scene& scene) { channel.set(scene, Curve(keys), value); }, edit->gesture);
    if (keys.empty()) return;
    bench.channel = channel;
    bench.playing = false;
}

void settingRow(Workbench& bench, const ParamSpec& spec, const std::vector<std::string>& keys, double held,
                double automatic) {
    const auto get = [spec, key = keys[0]](const Scene& scene) {
        std::string text;
        for (const Assignment& assignment : scene.actor().assignments())
            if (matchesPattern(key, assignment.key)) text = assignment.value;
        return isKeys(text) ? spec.parseKeys(text) : Curve();
    };
    const auto set = [spec, keys](Scene& scene, const Curve& curve, double value) {
        for (const std::string& key : keys)
            scene.actor().set(key, curve.empty() ? spec.format(value) : spec.formatKeys(curve), "Inspector");
    };
    if (spec.takesKeys())
        keyedRow(bench, spec, {keys[0], spec.slider, get, set}, held, automatic);
    else if (const auto edit = paramRow(spec, held, automatic))
        bench.edit([&](Scene& scene) { set(scene, {}, spec.parse(edit->value)); }, edit->gesture);
}

void drawSceneParams(Workbench& bench, std::initializer_list<std::string_view> prefixes) {
    const SceneSettings settings = bench.document.scene().actor().settings();
    for (const auto& param : sceneParams()) {
        if (std::ranges::none_of(prefixes, [&](std::string_view prefix) { return param.spec.key.starts_with(prefix); }))
            continue;
        settingRow(bench, param.spec, {std::string(param.spec.key)}, param.get(settings));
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

std::vector<std::string> muscleKeys(const Workbench& bench, std::string_view key) {
    std::vector<std::string> keys;
    for (const int muscle : bench.editedMuscles())
        keys.insert(muscle == bench.leadMuscle() ? keys.begin() : keys.end(),
                    fmt::format("muscles.{}.{}", bench.body().muscleNames[muscle], key));
    return keys.empty() ? std::vector{fmt::format("muscles.*.{}", key)} : keys;
}

void setOnMuscles(Workbench& bench, std::string_view key, const std::string& value, const std::string& place,
                  int gesture) {
    bench.edit(
        [&](Scene& scene) {
            for (const std::string& whole : muscleKeys(bench, key)) scene.actor().set(whole, value, place);
        },
        gesture);
}

}  // namespace sinew
