/// Short lists of numbers in a scene file.
#pragma once

#include <array>

#include "engine/core/error.hpp"
#include "engine/core/json_document.hpp"
#include "engine/scene/curve.hpp"

namespace sinew {

inline constexpr double kFarthestPlace = 1e9;  ///< in the character file's units

template <std::size_t Size>
[[nodiscard]] std::array<double, Size> readNumbers(const JsonValue& list, double low, double high) {
    const std::vector<JsonValue> elements = list.elements();
    if (elements.size() != Size) list.fail(fmt::format("give {} numbers.", Size));
    std::array<double, Size> numbers{};
    for (std::size_t i = 0; i < Size; ++i) numbers[i] = elements[i].number(low, high);
    return numbers;
}

[[nodiscard]] inline std::array<double, 3> readPosition(const JsonValue& list) {
    return readNumbers<3>(list, -kFarthestPlace, kFarthestPlace);
}

[[nodiscard]] inline double readRadius(const JsonValue& json) { return json.number(1e-9, kFarthestPlace); }

[[nodiscard]] inline Curve readWeightKeys(const JsonValue& json) {
    const std::string text = json.text();
    try {
        return Curve(text);
    } catch (const Error& error) {
        json.fail(error.what());
    }
}

}  // namespace sinew
