#include "app/cli/console.hpp"
#include "app/cli/info/descriptions.hpp"
#include "engine/core/text.hpp"
#include "engine/formats/cache/cache_reader.hpp"
#include "engine/formats/face_tracks/face_track.hpp"

namespace sinew {
namespace {

std::string spaced(std::string key) {
    std::ranges::replace(key, '_', ' ');
    return key;
}

std::string plain(const Json& value) {
    if (value.is_string()) return value.get<std::string>();
    if (value.is_number_float()) return fmt::format("{:.6g}", value.get<double>());
    if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
    if (value.is_null()) return "none";
    if (!value.is_structured()) return value.dump();
    std::vector<std::string> parts;
    for (const auto& item : value.items())
        parts.push_back((value.is_array() || item.key() == "name" ? "" : spaced(item.key()) + " ") +
                        plain(item.value()));
    return parts.empty() ? "none" : joined(parts, value.is_array() ? " " : ", ");
}

void printPlainly(const Json& info) {
    for (const auto& item : info.items()) {
        const std::string label = spaced(item.key());
        const bool isList = item.value().is_array() && !item.value().empty() && !item.value()[0].is_number();
        fmt::print("{}: {}\n", label, isList ? std::to_string(item.value().size()) : plain(item.value()));
        for (std::size_t i = 0; isList && i < item.value().size(); ++i) fmt::print("  {}\n", plain(item.value()[i]));
    }
}

}  // namespace

void runInfo(const InfoArguments& arguments) {
    const Path path = arguments.file;
    if (path.empty()) throw Error("info: give a file.");
    Json info;
    if (extensionOf(path) == ".bvh")
        info = describeClip(readBvh(path, printWarning), arguments.sample);
    else if (isCacheFile(path) && arguments.motion.empty())
        info = describeCache(path, arguments.sample);
    else if (isFaceTrack(path))
        info = describeFaceTrack(path);
    else
        info = describeCharacter(arguments);
    if (arguments.asJson)
        fmt::print("{}\n", info.dump(2, ' ', false, Json::error_handler_t::replace));
    else
        printPlainly(info);
    if (info.contains("problems") && !info["problems"].empty())
        throw Error("{}", info["problems"][0].get<std::string>());
}

}  // namespace sinew
