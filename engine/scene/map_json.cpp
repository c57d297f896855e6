#include "engine/scene/map_json.hpp"

#include "engine/core/text.hpp"
#include "engine/scene/json_numbers.hpp"

namespace sinew {
namespace {

/// One text, since a list of lists would pass the limit on a scene's values and bury its settings.
std::vector<std::array<float, 4>> readSamples(const JsonValue& json, double most) {
    const std::string text = json.text();
    std::vector<std::array<float, 4>> samples;
    for (const std::string_view row : split(trimmed(text), ";")) {
        const std::vector<std::string_view> words = split(row, " ");
        std::array<float, 4>& sample = samples.emplace_back();
        for (std::size_t i = 0; i < sample.size(); ++i) {
            const std::optional<double> number = words.size() == sample.size() ? parseNumber(words[i]) : std::nullopt;
            if (!number || std::abs(*number) > kFarthestPlace || (i == 3 && (*number < 0 || *number > most)))
                json.fail(fmt::format("sample {} is \"{}\". Give x y z and a value from 0 to {}.", samples.size(),
                                      excerpt(row), most));
            sample[i] = static_cast<float>(*number);
        }
    }
    if (samples.empty()) json.fail("give at least one sample.");
    return samples;
}

MapLayer readLayer(const JsonValue& json, const SkinMapSpec& spec, const Path& folder) {
    json.allowOnly({"value", "texture", "selection", "sphere", "mesh", "points", "faces", "samples", "keys"});
    if (std::ranges::count_if(std::array{"texture", "selection", "sphere", "points", "faces", "samples"},
                              [&](const char* key) { return json.find(key).has_value(); }) > 1)
        json.fail(
            "give one of texture, selection, sphere, points, faces and samples, and the others in layers of their "
            "own.");
    MapLayer layer;
    layer.place = {json.place()};
    if (const auto texture = json.find("texture")) {
        layer.texture = pathFrom(folder, texture->text());
        layer.value = spec.white;
    }
    if (const auto value = json.find("value")) layer.value = value->number(0, spec.most);
    if (const auto selection = json.find("selection")) layer.selection = pathFrom(folder, selection->text());
    if (const auto sphere = json.find("sphere")) {
        const std::vector<JsonValue> numbers = sphere->elements();
        if (numbers.size() != 4) sphere->fail("give x, y, z and a radius.");
        layer.sphere = readNumbers<4>(*sphere, -kFarthestPlace, kFarthestPlace);
        layer.sphere->back() = readRadius(numbers[3]);
    }
    if (const auto mesh = json.find("mesh")) layer.mesh = mesh->text();
    for (const auto& [key, list] : {std::pair{"points", &layer.points}, std::pair{"faces", &layer.faces}}) {
        const std::optional<JsonValue> numbers = json.find(key);
        if (!numbers) continue;
        for (const JsonValue& number : numbers->elements()) list->push_back(number.whole(0, 1'000'000'000));
        if (list->empty()) numbers->fail("give at least one number.");
    }
    if (const auto samples = json.find("samples")) layer.samples = readSamples(*samples, spec.most);
    if (const auto keys = json.find("keys")) {
        if (&spec >= &kSkinMaps[kWrinkleMap]) keys->fail("this map cannot change during a shot. Leave the keys out.");
        layer.keys = readWeightKeys(*keys);
    }
    return layer;
}

Json layerJson(const MapLayer& layer, const std::function<std::string(const Path&)>& spell) {
    std::vector<std::string> samples;
    for (const auto& [x, y, z, value] : layer.samples) samples.push_back(fmt::format("{} {} {} {}", x, y, z, value));
    Json json = samples.empty() ? Json{{"value", layer.value}} : Json{{"samples", joined(samples, "; ")}};
    if (!layer.keys.empty()) json["keys"] = layer.keys.text();
    if (!layer.texture.empty()) json["texture"] = spell(layer.texture);
    if (!layer.selection.empty()) json["selection"] = spell(layer.selection);
    if (layer.sphere) json["sphere"] = *layer.sphere;
    if (!layer.mesh.empty()) json["mesh"] = layer.mesh;
    if (!layer.points.empty()) json["points"] = layer.points;
    if (!layer.faces.empty()) json["faces"] = layer.faces;
    return json;
}

}  // namespace

std::vector<MapLayer> readMapLayers(const JsonValue& list, int map, const Path& folder) {
    std::vector<MapLayer> layers;
    for (const JsonValue& layer : list.elements()) layers.push_back(readLayer(layer, kSkinMaps[map], folder));
    return layers;
}

Json mapsJson(const MapLayers& maps, const std::function<std::string(const Path&)>& spell) {
    Json json = Json::object();
    for (std::size_t m = 0; m < maps.size(); ++m)
        for (const MapLayer& layer : maps[m]) json[std::string(kSkinMaps[m].name)].push_back(layerJson(layer, spell));
    return json;
}

}  // namespace sinew
