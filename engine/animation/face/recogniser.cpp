#include "engine/animation/face/recogniser.hpp"

#include <pocketsphinx.h>
#include <sphinxbase/ckd_alloc.h>
#include <sphinxbase/err.h>

#include <filesystem>

#include "engine/core/error.hpp"
#include "engine/core/text.hpp"

namespace sinew {
namespace {

constexpr const char* kAcousticModel = SINEW_SPEECH_MODELS "/en-us/en-us";
constexpr const char* kDictionary = SINEW_SPEECH_MODELS "/en-us/cmudict-en-us.dict";
constexpr const char* kLanguageModel = SINEW_SPEECH_MODELS "/en-us/en-us.lm.bin";
/// PocketSphinx has no public call that aligns phones, so each is made a word, with this before its name.
constexpr char kPhoneMark = '@';

[[noreturn]] void failForModels() {
    throw Error("{}: the speech models cannot be read. Install the package pocketsphinx-en-us.", SINEW_SPEECH_MODELS);
}

}  // namespace

struct Recogniser::Decoder {
    Decoder() {
        err_set_logfp(nullptr);
        // Removing silence would shift the times. The second pass and the lattice cost more than they give the lips.
        cmd_ln_t* config = cmd_ln_init(nullptr, ps_args(), TRUE, "-hmm", kAcousticModel, "-dict", kDictionary,
                                       "-remove_silence", "no", "-fwdflat", "no", "-maxhmmpf", "3000", nullptr);
        handle = ps_init(config);
        cmd_ln_free_r(config);
        if (handle == nullptr) failForModels();
    }
    Decoder(const Decoder&) = delete;
    Decoder& operator=(const Decoder&) = delete;
    ~Decoder() { ps_free(handle); }

    /// A search takes these when it is made.
    void configure(double beam, double wordBeam, bool usesLattice) const {
        cmd_ln_t* config = ps_get_config(handle);
        cmd_ln_set_float_r(config, "-beam", beam);
        cmd_ln_set_float_r(config, "-pbeam", beam);
        cmd_ln_set_float_r(config, "-wbeam", wordBeam);
        cmd_ln_set_int_r(config, "-bestpath", usesLattice ? 1 : 0);
    }

    [[nodiscard]] std::optional<std::vector<Segment>> decode(const char* search, Samples samples) const {
        if (ps_set_search(handle, search) < 0 || ps_start_stream(handle) < 0 || ps_start_utt(handle) < 0 ||
            ps_process_raw(handle, samples.data(), samples.size(), FALSE, TRUE) < 0 || ps_end_utt(handle) < 0)
            return std::nullopt;
        ps_seg_t* each = ps_seg_iter(handle);
        if (each == nullptr) return std::nullopt;
        std::vector<Segment> segments;
        for (; each != nullptr; each = ps_seg_next(each)) {
            Segment segment{ps_seg_word(each), 0, 0};
            ps_seg_frames(each, &segment.start, &segment.end);
            ++segment.end;
            if (segment.name.find_first_of("<[(") != 0) segments.push_back(segment);
        }
        return segments;
    }

    ps_decoder_t* handle = nullptr;
    bool hasLanguage = false;
};

Recogniser::Recogniser() : decoder_(std::make_unique<Decoder>()) {}
Recogniser::~Recogniser() = default;

std::string Recogniser::phonesOf(const std::string& word) const {
    const std::unique_ptr<char, void (*)(void*)> phones(ps_lookup_word(decoder_->handle, word.c_str()), ckd_free);
    return phones ? phones.get() : "";
}

void Recogniser::addWord(const std::string& word, const std::string& phones) {
    ps_add_word(decoder_->handle, word.c_str(), phones.c_str(), FALSE);
}

std::vector<Recogniser::Segment> Recogniser::recognise(Samples samples) {
    if (!decoder_->hasLanguage) {
        decoder_->configure(1e-48, 7e-29, true);
        if (ps_set_lm_file(decoder_->handle, "english", kLanguageModel) < 0) failForModels();
        decoder_->hasLanguage = true;
    }
    return decoder_->decode("english", samples).value_or(std::vector<Segment>());
}

std::optional<std::vector<Recogniser::Segment>> Recogniser::alignWords(Samples samples,
                                                                       std::span<const std::string> words,
                                                                       bool mayStop) {
    const auto last = static_cast<int>(words.size());
    const std::unique_ptr<fsg_model_t, int (*)(fsg_model_t*)> grammar(
        fsg_model_init("line", ps_get_logmath(decoder_->handle), 1, last + 1), fsg_model_free);
    grammar->start_state = 0;
    grammar->final_state = last;
    for (int w = 0; w < last; ++w) {
        const int word = fsg_model_word_add(grammar.get(), words[w].c_str());
        fsg_model_trans_add(grammar.get(), w, w + 1, 0, word);
        if (mayStop && w + 1 < last) fsg_model_trans_add(grammar.get(), w, last, 0, word);
    }
    decoder_->configure(1e-80, 1e-60, false);
    if (ps_set_fsg(decoder_->handle, "line", grammar.get()) < 0) return std::nullopt;
    std::optional<std::vector<Segment>> placed = decoder_->decode("line", samples);
    ps_unset_search(decoder_->handle, "line");
    return placed && (mayStop || placed->size() == words.size()) ? placed : std::nullopt;
}

std::optional<std::vector<Recogniser::Segment>> Recogniser::alignPhones(Samples samples,
                                                                        std::span<const std::string> phones) {
    std::vector<std::string> words;
    for (const std::string& phone : phones)
        if (phonesOf(words.emplace_back(kPhoneMark + phone)).empty()) addWord(words.back(), phone);
    std::optional<std::vector<Segment>> placed = alignWords(samples, words, false);
    for (std::size_t p = 0; placed && p < phones.size(); ++p) (*placed)[p].name = phones[p];
    return placed;
}

}  // namespace sinew
