#include "engine/scene/migration.hpp"

#include <nlohmann/json.hpp>

#include "engine/core/error.hpp"
#include "engine/scene/settings.hpp"

namespace sinew {

std::string_view format1Asset();

namespace {

const ParamSpec* specOfSavedKey(const std::string& key) {
    for (const auto& param : sceneParams())
        if (param.spec.key == key) return &param.spec;
    for (const auto& param : muscleParams())
        if (fmt::format("muscles.*.{}", param.spec.key) == key) return &param.spec;
    return nullptr;
}

bool readAlike(const ParamSpec& spec, const std::string& a, const std::string& b) {
    try {
        return spec.format(spec.parse(a)) == spec.format(spec.parse(b));
    } catch (const Error&) {
        return false;  // reported with its line when it is set
    }
}

}  // namespace

std::optional<std::string> migrateFormat1Setting(const std::string& key, const std::string& value) {
    static const auto kDefaults = nlohmann::json::parse(format1Asset());
    const auto entry = kDefaults.find(key);
    if (entry == kDefaults.end()) return value;
    const auto released = entry->get<std::string>();
    const ParamSpec* spec = specOfSavedKey(key);
    if (spec == nullptr) return value == released ? std::nullopt : std::optional(value);
    // Replaced and not dropped, since it may override a pattern before it.
    return value == released || readAlike(*spec, value, released) ? spec->format(spec->initial) : value;
}

}  // namespace sinew
