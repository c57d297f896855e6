#include "engine/content/face/shape_names.hpp"

#include "engine/core/text.hpp"

namespace sinew {
namespace {

bool isNumeral(char c) { return c >= '0' && c <= '9'; }
bool isCapital(char c) { return c >= 'A' && c <= 'Z'; }
bool isSmallLetter(char c) { return c >= 'a' && c <= 'z'; }

std::optional<Side> sideOfWord(std::string_view word) {
    if (word == "l" || word == "left") return kLeft;
    if (word == "r" || word == "right") return kRight;
    return std::nullopt;
}

}  // namespace

std::vector<std::string> nameWords(std::string_view name) {
    std::vector<std::string> words;
    char before = ' ';
    for (const char c : name) {
        const bool continues =
            isNumeral(c) ? isNumeral(before) : isCapital(before) || (isSmallLetter(before) && !isCapital(c));
        before = c;
        if (!isNumeral(c) && !isCapital(c) && !isSmallLetter(c)) continue;
        if (!continues) words.emplace_back();
        if (words.back() == "0") words.back().clear();
        words.back() += lowerCase({&c, 1});
    }
    return words;
}

std::optional<Side> sideOfName(std::string_view name) {
    std::optional<Side> last;
    for (const std::string& word : nameWords(name))
        if (const std::optional<Side> side = sideOfWord(word)) last = side;
    return last;
}

ShapeName::ShapeName(std::string_view name) : side_(sideOfName(name)) {
    const std::vector<std::string> words = nameWords(name);
    letters_ = joined(words, "");
    // Daz marks a shape's level of subdivision, and its high detail.
    for (const std::string_view mark : {"div2", "hd"})
        if (letters_.ends_with(mark)) letters_.resize(letters_.size() - mark.size());
    std::string_view own = name.substr(name.find_last_of(".:|") + 1);
    if (const std::size_t bars = own.rfind("__"); bars != std::string_view::npos) own.remove_prefix(bars);
    // "smile.R" is a side, and not the viseme R.
    if (own.size() == name.size() || !sideOfWord(lowerCase(own))) whole_ = joined(nameWords(own), "");
    int numbers = 0;  // "AU1_2" and "AU12_AU25" correct a pair of units, and stand for neither
    for (std::size_t w = 1; w < words.size(); ++w) {
        if (!isNumeral(words[w][0]) || (numbers == 0 && !words[w - 1].ends_with("au"))) continue;
        number_ = ++numbers == 1 ? "au" + words[w] : "";
    }
}

std::optional<ShapeName::Match> ShapeName::match(std::string_view stem) const {
    if (stem.starts_with('=')) return lowerCase(stem.substr(1)) == whole_ ? std::optional(Match{}) : std::nullopt;
    if (const std::size_t colon = stem.find(':'); colon != std::string_view::npos)
        return match(stem.substr(0, colon)) ? std::optional(Match{sideOfName(stem.substr(colon))}) : std::nullopt;
    if (stem.starts_with("au")) return stem == number_ ? std::optional(Match{side_}) : std::nullopt;
    if (const std::size_t bar = stem.find('_'); bar != std::string_view::npos) {
        const std::optional<Match> found = match(stem.substr(0, bar));
        return found && found->side == sideOfName(stem) ? found : std::nullopt;
    }
    const std::size_t at = letters_.rfind(lowerCase(stem));
    if (at == std::string::npos) return std::nullopt;
    std::string_view rest = std::string_view(letters_).substr(at + stem.size());
    if (rest.ends_with("shape")) rest.remove_suffix(5);  // as Maya names a target's node
    if (rest.empty()) return Match{side_};
    return sideOfWord(rest) ? std::optional(Match{sideOfWord(rest)}) : std::nullopt;
}

bool ShapeName::contains(std::string_view stem) const { return letters_.find(lowerCase(stem)) != std::string::npos; }

}  // namespace sinew
