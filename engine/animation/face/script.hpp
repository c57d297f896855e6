/// A recording's words, as people type them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sinew {

/// In lower case, with numbers spelt out, and without punctuation, directions in brackets or a subtitle's times.
[[nodiscard]] std::vector<std::string> scriptWords(std::string_view text);

/// A rough pronunciation from the spelling, in ARPAbet between spaces, for a word that the dictionary lacks.
[[nodiscard]] std::string guessedPhones(std::string_view word);

}  // namespace sinew
