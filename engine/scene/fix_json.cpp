#include "engine/scene/fix_json.hpp"

#include "engine/core/text.hpp"
#include "engine/scene/json_numbers.hpp"

namespace sinew {

Fix readFix(const JsonValue& json) {
    json.allowOnly({"keys", "joint", "turn", "muscle", "activation", "moves"});
    Fix fix{json.key()};
    fix.place = {json.place()};
    if (const auto keys = json.find("keys")) fix.keys = readWeightKeys(*keys);
    if (const auto joint = json.find("joint")) {
        fix.joint = joint->text();
        fix.turn = readNumbers<3>(json.at("turn"), -360, 360);
    }
    if (const auto muscle = json.find("muscle")) fix.muscle = muscle->text();
    if (const auto activation = json.find("activation")) fix.activation = activation->number(0.01, 1);
    const std::string text = json.at("moves").text();
    for (const std::string_view row : split(trimmed(text), ";")) {
        const std::vector<std::string_view> words = split(row, " ");
        std::array<float, 6>& move = fix.moves.emplace_back();
        for (std::size_t i = 0; i < move.size(); ++i) {
            const std::optional<double> number = words.size() == move.size() ? parseNumber(words[i]) : std::nullopt;
            if (!number || std::abs(*number) > kFarthestPlace)
                json.at("moves").fail(fmt::format("move {} is \"{}\". Give x y z and its move along each.",
                                                  fix.moves.size(), excerpt(row)));
            move[i] = static_cast<float>(*number);
        }
    }
    return fix;
}

Json fixJson(const Fix& fix) {
    Json json = Json::object();
    if (!fix.keys.empty()) json["keys"] = fix.keys.text();
    if (!fix.joint.empty()) json.update({{"joint", fix.joint}, {"turn", fix.turn}});
    if (!fix.muscle.empty()) json.update({{"muscle", fix.muscle}, {"activation", fix.activation}});
    std::vector<std::string> rows;
    rows.reserve(fix.moves.size());
    for (const auto& [x, y, z, dx, dy, dz] : fix.moves)
        rows.push_back(fmt::format("{} {} {} {} {} {}", x, y, z, dx, dy, dz));
    json["moves"] = joined(rows, "; ");
    return json;
}

}  // namespace sinew
