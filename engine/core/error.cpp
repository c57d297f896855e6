#include "engine/core/error.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "engine/core/text.hpp"

namespace sinew {
namespace {

std::size_t editDistance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 1; j < row.size(); ++j) {
            const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
            diagonal = row[j];
            row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
        }
    }
    return row.back();
}

}  // namespace

std::string didYouMean(std::string_view typed, std::span<const std::string> known) {
    const std::string wanted = lowerCase(typed);
    const std::string* best = nullptr;
    std::size_t bestDistance = 2 + typed.size() / 4;
    for (const std::string& name : known) {
        const std::string candidate = lowerCase(name);
        const bool begun = wanted.size() >= 4 && candidate.starts_with(wanted);
        const std::size_t distance = std::min(editDistance(wanted, candidate), begun ? 2 : SIZE_MAX);
        if (distance >= bestDistance) continue;
        bestDistance = distance;
        best = &name;
    }
    return best != nullptr ? fmt::format(" Did you mean \"{}\"?", *best) : "";
}

}  // namespace sinew
