#include "engine/core/input_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "engine/core/error.hpp"

namespace sinew {

InputFile::InputFile(Path path) : path_(std::move(path)) {
    constexpr int kTenTerabytes = 10'000'000;
    requireFile(path_, kTenTerabytes);
    size_ = std::filesystem::file_size(path_);
    descriptor_ = open(path_.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor_ < 0) throw Error("{}: cannot be read: {}.", path_.string(), std::generic_category().message(errno));
}

InputFile::~InputFile() {
    if (mapping_ != nullptr) munmap(mapping_, size_);
    close(descriptor_);
}

std::string_view InputFile::whole() {
    void* mapping = mapping_ != nullptr ? mapping_ : mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, descriptor_, 0);
    if (mapping == MAP_FAILED)
        throw Error("{}: cannot be read: {}.", path_.string(), std::generic_category().message(errno));
    return {static_cast<const char*>(mapping_ = mapping), size_};
}

void InputFile::require(std::uint64_t offset, std::uint64_t items, std::uint64_t itemSize) const {
    if (offset > size_ || items > (size_ - offset) / itemSize)
        throw Error("{}: is truncated or damaged: it refers to data past its {} bytes. Copy or export it again.",
                    path_.string(), size_);
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t got = pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (got <= 0)
            throw Error("{}: cannot be read: {}.", path_.string(),
                        got == 0 ? "it has shrunk since it was opened" : std::generic_category().message(errno));
        offset += got;
        bytes = bytes.subspan(got);
    }
}

std::string_view asText(std::string_view bytes, const Path& path) {
    if (bytes.starts_with("version https://git-lfs"))
        throw Error("{}: is a Git LFS pointer, not the file. Run `git lfs pull`.", path.string());
    if (bytes.find('\0') != std::string_view::npos)
        throw Error("{}: is not UTF-8 text. Check that it is the right file, and save it as UTF-8.", path.string());
    return bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string readObjText(const Path& path) {
    constexpr int kMostMegabytes = 2000;
    std::string text = readBytes(path, kMostMegabytes);
    text.erase(text.find_last_not_of('\0') + 1);  // some exporters write their string's terminator too
    text.erase(0, text.size() - asText(text, path).size());
    for (const std::string_view word : {"1.#IND", "1.#INF", "1.#QNAN"})  // the rest would pass for a comment
        if (text.find(word) != std::string::npos)
            throw Error("{}: holds {}, which is not a number. Export it again.", path.string(), word);
    for (std::size_t at = 0; (at = text.find('\\', at)) != std::string::npos; ++at) {
        const std::string_view rest = std::string_view(text).substr(at + 1);
        const std::size_t lineEnd = rest.starts_with("\r\n") ? 2 : rest.starts_with('\n') ? 1 : 0;
        if (lineEnd > 0) text.replace(at, 1 + lineEnd, 1 + lineEnd, ' ');
    }
    return text;
}

}  // namespace sinew
