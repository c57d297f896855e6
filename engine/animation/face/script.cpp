#include "engine/animation/face/script.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "engine/core/text.hpp"

namespace sinew {
namespace {

void spellNumber(int number, std::vector<std::string>& words) {
    static const std::vector<std::string_view> kSmall = split(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
        "seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety",
        " ");
    const int unit = number >= 1000 ? 1000 : number >= 100 ? 100 : number >= 20 ? 10 : 1;
    if (unit > 10) spellNumber(number / unit, words);
    words.emplace_back(unit == 1000  ? "thousand"
                       : unit == 100 ? "hundred"
                                     : kSmall[unit == 10 ? 18 + number / 10 : number]);
    if (number % unit > 0) spellNumber(number % unit, words);
}

void addScriptWord(std::string_view word, std::vector<std::string>& words) {
    const std::size_t first = word.find_first_not_of('\'');
    if (first == std::string_view::npos) return;
    word = word.substr(first, word.find_last_not_of('\'') + 1 - first);
    if (word.find_first_not_of("0123456789") != std::string_view::npos)
        words.emplace_back(word);
    else if (word.size() <= 6)
        spellNumber(std::stoi(std::string(word)), words);
    else
        for (const char digit : word) spellNumber(digit - '0', words);
}

/// Letters, digits and apostrophes, with Latin accents taken off and all else turned to spaces.
std::string plainLetters(std::string_view text) {
    constexpr std::string_view kUnaccented = "aaaaaaaceeeeiiiidnooooo ouuuuyts";  // from U+00C0, and from U+00E0
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char c = text[at];
        if (const std::size_t close = text.find(c == '[' ? ']' : ')', c == '[' || c == '(' ? at : text.size());
            close != std::string_view::npos) {
            at = close;
            plain += ' ';
        } else if (text.substr(at).starts_with("\xE2\x80\x99")) {  // a typesetter's apostrophe
            at += 2;
            plain += '\'';
        } else if (c == '\xC3' && at + 1 < text.size()) {
            plain += kUnaccented[static_cast<unsigned char>(text[++at]) % kUnaccented.size()];
        } else {
            plain += (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '\'' ? c : ' ';
        }
    }
    return plain;
}

}  // namespace

std::vector<std::string> scriptWords(std::string_view text) {
    const std::vector<std::string_view> lines = split(text, "\r\n");
    const auto isTimes = [&](std::size_t l) {
        return l < lines.size() && lines[l].find("-->") != std::string_view::npos;
    };
    std::vector<std::string> words;
    for (std::size_t l = 0; l < lines.size(); ++l) {
        if (isTimes(l) || isTimes(l + 1)) continue;
        const std::string plain = plainLetters(lowerCase(lines[l]));
        for (const std::string_view word : split(plain, " ")) addScriptWord(word, words);
    }
    return words;
}

std::string guessedPhones(std::string_view word) {
    static const std::map<std::string_view, std::string_view> kSounds{
        {"ai", "EY"}, {"ay", "EY"}, {"au", "AO"}, {"ch", "CH"}, {"ck", "K"},  {"ea", "IY"}, {"ee", "IY"}, {"er", "ER"},
        {"ng", "NG"}, {"oa", "OW"}, {"oi", "OY"}, {"oo", "UW"}, {"ou", "AW"}, {"ow", "OW"}, {"ph", "F"},  {"qu", "K W"},
        {"sh", "SH"}, {"th", "TH"}, {"wh", "W"},  {"a", "AA"},  {"b", "B"},   {"c", "K"},   {"d", "D"},   {"e", "EH"},
        {"f", "F"},   {"g", "G"},   {"h", "HH"},  {"i", "IH"},  {"j", "JH"},  {"k", "K"},   {"l", "L"},   {"m", "M"},
        {"n", "N"},   {"o", "OW"},  {"p", "P"},   {"q", "K"},   {"r", "R"},   {"s", "S"},   {"t", "T"},   {"u", "AH"},
        {"v", "V"},   {"w", "W"},   {"x", "K S"}, {"y", "IY"},  {"z", "Z"}};
    if (word.size() > 3 && word.ends_with('e')) word.remove_suffix(1);
    std::vector<std::string> phones;
    while (!word.empty()) {
        auto sound = kSounds.find(word.substr(0, 2));
        if (sound == kSounds.end()) sound = kSounds.find(word.substr(0, 1));
        word.remove_prefix(sound == kSounds.end() ? 1 : sound->first.size());
        if (sound != kSounds.end() && (phones.empty() || phones.back() != sound->second))
            phones.emplace_back(sound->second);
    }
    return phones.empty() ? "AH" : joined(phones, " ");
}

}  // namespace sinew
