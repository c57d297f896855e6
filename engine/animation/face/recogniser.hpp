/// English speech to words and phones, through PocketSphinx. Its calls differ between versions, so they are all here.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace sinew {

inline constexpr int kSpeechRate = 16'000;                                             ///< of the samples [Hz]
inline constexpr int kSpeechHop = 160;                                                 ///< samples in a frame
inline constexpr double kSpeechFrame = static_cast<double>(kSpeechHop) / kSpeechRate;  ///< [s]

class Recogniser {
public:
    using Samples = std::span<const std::int16_t>;

    /// A word or a phone, without silences and noises.
    struct Segment {
        std::string name;  ///< a word's may end in the number of its pronunciation, as "and(2)"
        int start;         ///< [frames]
        int end;           ///< past its last
    };

    Recogniser();
    Recogniser(const Recogniser&) = delete;
    Recogniser& operator=(const Recogniser&) = delete;
    ~Recogniser();

    /// ARPAbet, between spaces. Empty if the dictionary lacks the word.
    [[nodiscard]] std::string phonesOf(const std::string& word) const;
    void addWord(const std::string& word, const std::string& phones);

    [[nodiscard]] std::vector<Segment> recognise(Samples samples);
    /// Places `words` in their order; with `mayStop`, as many of them as are said. Nothing if they do not fit.
    [[nodiscard]] std::optional<std::vector<Segment>> alignWords(Samples samples, std::span<const std::string> words,
                                                                 bool mayStop);
    [[nodiscard]] std::optional<std::vector<Segment>> alignPhones(Samples samples, std::span<const std::string> phones);

private:
    struct Decoder;
    std::unique_ptr<Decoder> decoder_;
};

}  // namespace sinew
