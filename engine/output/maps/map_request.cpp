#include "engine/output/maps/map_request.hpp"

#include "engine/core/text.hpp"

namespace sinew {

std::optional<UvRegion> parseRegion(const std::string& text) {
    constexpr double kFarthestUv = 1000;
    if (text.empty()) return std::nullopt;
    std::vector<double> numbers;
    for (const std::string_view part : split(text, ", ")) {
        const std::optional<double> number = parseNumber(part);
        if (!number || std::abs(*number) > kFarthestUv)
            throw Error("--map-region: \"{}\" is not a number from {} to {}.", excerpt(part), -kFarthestUv,
                        kFarthestUv);
        numbers.push_back(*number);
    }
    if (numbers.size() != 4 || numbers[2] - numbers[0] < 1e-6 || numbers[3] - numbers[1] < 1e-6)
        throw Error("--map-region: \"{}\" is not a window. Write U0,V0,U1,V1 with the smaller corner first.",
                    excerpt(text));
    return UvRegion(Vec2(numbers[0], numbers[1]), Vec2(numbers[2], numbers[3]));
}

}  // namespace sinew
