#include "engine/core/files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <charconv>
#include <mutex>
#include <random>

#include "engine/core/error.hpp"
#include "engine/core/input_file.hpp"
#include "engine/core/text.hpp"

namespace sinew {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kTileMark = "<UDIM>";
constexpr int kLongestFrame = -999'999'999;  // longer than any padding

std::string lastSystemError() { return std::generic_category().message(errno); }

/// The file's name, with Nuke's, Houdini's and Arnold's marks for the frame and the tile respelled as ours.
std::string markedName(const Path& pattern) {
    std::string name = pattern.filename().string();
    const auto respell = [&](std::string_view mark, std::string_view ours) {
        if (const std::size_t at = name.rfind(mark); at != std::string::npos) name.replace(at, mark.size(), ours);
    };
    respell("<udim>", kTileMark);
    for (int digits = 1; digits <= 9 && name.find_first_of("%$") != std::string::npos; ++digits) {
        respell(fmt::format("%0{}d", digits), std::string(digits, '#'));
        respell(fmt::format("$F{}", digits), std::string(digits, '#'));
    }
    return name;
}

struct LiveOutputSets {
    std::recursive_mutex mutex;  ///< over the list, and the sets' own inputs and outputs
    std::vector<OutputSet*> sets;
};

LiveOutputSets& liveOutputSets() {
    static LiveOutputSets live;
    return live;
}

Path canonicalName(const Path& path) {
    std::error_code fault;
    const Path name = fs::weakly_canonical(fs::absolute(path), fault);
    return fault ? fs::absolute(path) : name;
}

[[noreturn]] void refuseInput(const Path& path) {
    throw Error("{}: is also an input, which would be lost. Give the output another name.", path.string());
}

[[noreturn]] void refuseTwice(const Path& path) {
    throw Error("{}: is given for two outputs. Give each its own name.", path.string());
}

/// As far as this user may.
void copyOwnership(const Path& from, const Path& to) {
    struct stat old {};
    if (stat(from.c_str(), &old) != 0) return;
    [[maybe_unused]] const bool hasGroup =
        chown(to.c_str(), old.st_uid, old.st_gid) == 0 || chown(to.c_str(), static_cast<uid_t>(-1), old.st_gid) == 0;
    chmod(to.c_str(), old.st_mode & 0777U);
}

}  // namespace

std::string extensionOf(const Path& path) { return lowerCase(path.extension().string()); }

void requireFile(const Path& path, int largestMegabytes) {
    if (access(path.c_str(), R_OK) != 0)
        throw Error("{}: cannot be read: {}. Check the path{}.", path.string(), lastSystemError(),
                    path.native().find('\\') == std::string::npos ? "" : ", which has the backslashes of Windows");
    if (!fs::is_regular_file(path)) throw Error("{}: is a folder or a device. Give a file.", path.string());
    const std::uintmax_t size = fs::file_size(path);
    if (size == 0) throw Error("{}: the file is empty. Export it again.", path.string());
    if (size > static_cast<std::uintmax_t>(largestMegabytes) * 1'000'000)
        throw Error("{}: {} MB is over the limit of {} MB for this kind of file. Split or trim it.", path.string(),
                    size / 1'000'000, largestMegabytes);
    const std::scoped_lock lock(liveOutputSets().mutex);
    for (OutputSet* outputs : liveOutputSets().sets) outputs->addInput(path);
}

Path linkTarget(const Path& path) {
    constexpr int kMostLinks = 40;
    Path target = path;
    std::error_code fault;
    for (int link = 0; link < kMostLinks && fs::is_symlink(target, fault); ++link)
        target = target.parent_path() / fs::read_symlink(target);
    return target;
}

Path pathFrom(const Path& folder, std::string written) {
    Path literal = folder / written;
    std::ranges::replace(written, '\\', '/');
    std::error_code fault;
    if (fs::exists(literal, fault) || !fs::exists((folder / written).parent_path(), fault)) return literal;
    return folder / written;
}

std::string readBytes(const Path& path, int largestMegabytes) {
    requireFile(path, largestMegabytes);
    std::string text(fs::file_size(path), '\0');
    if (!std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text)))
        throw Error("{}: cannot be read: {}.", path.string(), lastSystemError());
    return text;
}

std::string readText(const Path& path, int largestMegabytes) {
    std::string text = readBytes(path, largestMegabytes);
    text.erase(0, text.size() - asText(text, path).size());
    return text;
}

bool PathPattern::hasFrame() const { return markedName(pattern_).find('#') != std::string::npos; }

bool PathPattern::hasTile() const { return markedName(pattern_).find(kTileMark) != std::string::npos; }

void PathPattern::requireRoomFor(int frameCount) const {
    if (frameCount > 1 && !hasFrame())
        throw Error("{}: {} frames would overwrite each other. Put #### in the name, as in {}.####{}.",
                    pattern_.string(), frameCount, pattern_.stem().string(), pattern_.extension().string());
}

Path PathPattern::at(int frame, int tile) const {
    std::string name = markedName(pattern_);
    if (hasFrame()) {
        const std::size_t end = name.rfind('#') + 1;
        const std::size_t start = name.find_last_not_of('#', end - 1) + 1;
        name.replace(start, end - start, fmt::format("{:0{}}", frame, end - start));
    }
    if (hasTile()) name.replace(name.find(kTileMark), kTileMark.size(), std::to_string(tile));
    return pattern_.parent_path() / name;
}

std::vector<int> PathPattern::framesOnDisk() const {
    const std::string zero = at(0).filename().string();
    const std::string nine = at(kLongestFrame).filename().string();
    const auto start = static_cast<std::size_t>(std::ranges::mismatch(zero, nine).in1 - zero.begin());
    std::vector<int> frames;
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator(fs::absolute(pattern_).parent_path(), ignored)) {
        const std::string name = entry.path().filename().string();
        int frame = 0;
        if (name.size() > start) std::from_chars(name.data() + start, name.data() + name.size(), frame);
        if (at(frame).filename() == name) frames.push_back(frame);
    }
    std::ranges::sort(frames);
    return frames;
}

std::map<int, std::vector<int>> PathPattern::tilesOnDisk() const {
    std::map<int, std::vector<int>> found;
    std::error_code fault;
    for (const auto& entry : fs::directory_iterator(fs::absolute(pattern_).parent_path(), fault)) {
        const std::string name = entry.path().filename().string();
        std::vector<int> frames{1};
        std::vector<int> tiles{1001};
        for (std::size_t start = 0; start < name.size(); ++start) {  // any number in the name may be either
            int number = 0;
            if (std::from_chars(&name[start], &name[name.size()], number).ec != std::errc()) continue;
            if (hasFrame()) frames.push_back(number);
            if (hasTile() && number > 1001 && number <= 2000) tiles.push_back(number);
        }
        for (const int frame : frames)
            for (const int tile : tiles)
                if (at(frame, tile).filename() == name) found[frame].push_back(tile);
    }
    for (auto& [frame, tiles] : found) {
        std::ranges::sort(tiles);
        tiles.erase(std::unique(tiles.begin(), tiles.end()), tiles.end());
    }
    return found;
}

OutputSet::OutputSet() {
    const std::scoped_lock lock(liveOutputSets().mutex);
    liveOutputSets().sets.push_back(this);
}

OutputSet::~OutputSet() {
    {
        const std::scoped_lock lock(liveOutputSets().mutex);
        std::erase(liveOutputSets().sets, this);
    }
    std::error_code ignored;
    for (const StagedPath& file : files_) fs::remove(file.temporary, ignored);
    for (; !folders_.empty(); folders_.pop_back()) fs::remove(folders_.back(), ignored);
}

std::string OutputSet::randomMark() { return fmt::format("{:08x}", std::random_device()()); }

void OutputSet::addInput(const Path& file) {
    const std::scoped_lock lock(liveOutputSets().mutex);
    if (outputs_.contains(*inputs_.insert(canonicalName(file)).first)) refuseInput(file);
}

void OutputSet::protect(const Path& input) {
    if (input.empty()) return;
    if (std::error_code fault; fs::exists(input, fault)) return addInput(input);
    const PathPattern pattern(input);
    for (const auto& [frame, tiles] : pattern.tilesOnDisk())
        for (const int tile : tiles) addInput(pattern.at(frame, tile));
}

void OutputSet::reserve(const PathPattern& pattern) {
    if (!patterns_.insert(canonicalName(pattern.at(kLongestFrame))).second) refuseTwice(pattern.text());
}

void OutputSet::addFinished(const Path& target) {
    const std::scoped_lock lock(liveOutputSets().mutex);
    outputs_.insert(canonicalName(target));
    finished_.push_back(target);
}

StagedPath OutputSet::stage(const Path& target) {
    const std::scoped_lock lock(liveOutputSets().mutex);
    std::error_code fault;
    Path folder;
    for (const Path& part : target.parent_path()) {
        folder /= part;
        if (fs::create_directory(folder, fault)) folders_.push_back(folder);
        if (fault)
            throw Error("{}: cannot make the folder {}: {}. Choose another place.", target.string(), folder.string(),
                        fault.message());
    }
    if (!target.has_filename() || (fs::exists(target, fault) && !fs::is_regular_file(target, fault)))
        throw Error("{}: is a folder or a device. Give a file name.", target.string());
    const Path name = canonicalName(target);
    if (inputs_.contains(name)) refuseInput(target);
    if (outputs_.contains(name)) refuseTwice(target);
    if (access(target.c_str(), W_OK) != 0 && errno != ENOENT)
        throw Error("{}: cannot be written: {}. Choose another place.", target.string(), lastSystemError());
    StagedPath file{target, folder / fmt::format(".{}.{}.part", target.filename().string(), mark_)};
    const int descriptor = open(file.temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (descriptor < 0)
        throw Error("{}: cannot be written: {}. Choose another place.", target.string(), lastSystemError());
    close(descriptor);
    files_.push_back(file);
    outputs_.insert(name);
    return file;
}

void OutputSet::probe(const Path& target) {
    const std::scoped_lock lock(liveOutputSets().mutex);
    fs::remove(stage(target).temporary);
    outputs_.erase(canonicalName(target));
    files_.pop_back();
}

std::vector<Path> OutputSet::commit() {
    const std::scoped_lock lock(liveOutputSets().mutex);
    for (const StagedPath& file : files_)
        if (inputs_.contains(canonicalName(file.target))) refuseInput(file.target);
    std::vector<Path> names;
    for (const StagedPath& file : files_) {
        std::error_code fault;
        copyOwnership(file.target, file.temporary);
        fs::rename(file.temporary, file.target, fault);
        if (fault) throw Error("{}: cannot be written: {}.", file.target.string(), fault.message());
        names.push_back(file.target);
    }
    names.insert(names.end(), finished_.begin(), finished_.end());
    files_.clear();
    folders_.clear();
    finished_.clear();
    outputs_.clear();
    patterns_.clear();
    return names;
}

void removeAbandoned(std::span<const Path> targets, fs::file_time_type since) {
    std::map<Path, std::set<Path>> hiddenNames;
    for (const Path& target : targets)
        hiddenNames[fs::absolute(target).parent_path()].insert("." + target.filename().string());
    std::error_code ignored;
    for (const auto& [folder, names] : hiddenNames)
        for (const auto& entry : fs::directory_iterator(folder, ignored))
            if (entry.path().extension() == ".part" && names.contains(entry.path().stem().stem()) &&
                entry.last_write_time(ignored) < since)
                fs::remove(entry, ignored);
}

void writeText(OutputSet& outputs, const Path& target, std::string_view text) {
    OutputFile file(outputs.stage(target));
    file.write(text);
    file.close();
}

OutputFile::OutputFile(StagedPath path) : path_(std::move(path)), stream_(path_.temporary, std::ios::binary) {
    check();
}

void OutputFile::write(std::span<const std::byte> bytes) {
    stream_.write(reinterpret_cast<const char*>(bytes.data()), std::ssize(bytes));
    check();
}

void OutputFile::seek(std::uint64_t offset) {
    stream_.seekp(static_cast<std::streamoff>(offset));
    check();
}

void OutputFile::close() {
    stream_.close();
    check();
}

void OutputFile::check() {
    if (!stream_)
        throw Error("{}: cannot be written: {}. Free some space or choose another place.", path_.target.string(),
                    lastSystemError());
}

}  // namespace sinew
