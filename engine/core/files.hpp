/// Reading whole files, and writing so that a failure leaves nothing behind.
#pragma once

#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace sinew {

using Path = std::filesystem::path;

/// In lower case, with its dot.
[[nodiscard]] std::string extensionOf(const Path& path);

/// Throws unless `path` is a readable file of between 1 byte and `largestMegabytes`. Every reader starts here,
/// so this is also where the file becomes an input of each OutputSet that is alive.
void requireFile(const Path& path, int largestMegabytes);

/// The file that a symbolic link leads to; any other path as it is.
[[nodiscard]] Path linkTarget(const Path& path);

/// A path as a file in `folder` gives it. Backslashes part its folders, unless they are in a name on disk.
[[nodiscard]] Path pathFrom(const Path& folder, std::string written);

[[nodiscard]] std::string readBytes(const Path& path, int largestMegabytes);

/// Without a UTF-8 byte-order mark.
[[nodiscard]] std::string readText(const Path& path, int largestMegabytes);

/// A file name in which a run of `#` stands for the frame and `<UDIM>` for the UV tile.
class PathPattern {
public:
    explicit PathPattern(Path pattern) : pattern_(std::move(pattern)) {}

    [[nodiscard]] bool hasFrame() const;
    [[nodiscard]] bool hasTile() const;
    /// Throws if `frameCount` frames would overwrite each other.
    void requireRoomFor(int frameCount) const;
    [[nodiscard]] Path at(int frame, int tile = 1001) const;
    /// The frames for which a file exists, rising.
    [[nodiscard]] std::vector<int> framesOnDisk() const;
    /// The tiles for which a file exists, by frame and rising. Frame 1 and tile 1001 stand for a missing mark.
    [[nodiscard]] std::map<int, std::vector<int>> tilesOnDisk() const;
    [[nodiscard]] const Path& text() const { return pattern_; }

private:
    Path pattern_;
};

/// A file under way: it is written at `temporary`, and messages call it `target`.
struct StagedPath {
    Path target;
    Path temporary;
};

/// The outputs of one job. They take their names together on commit(); without it they are removed, with any folders
/// made for them, and files of the same names stay as they were. None may replace a file that is read while the
/// set is alive. One that replaces another file takes its mode and group.
class OutputSet {
public:
    OutputSet();
    OutputSet(const OutputSet&) = delete;
    OutputSet& operator=(const OutputSet&) = delete;
    ~OutputSet();

    /// Throws if `target` cannot be written, or is one of this job's inputs or outputs already.
    [[nodiscard]] StagedPath stage(const Path& target);
    /// Throws if another of the job's sequences has the same names.
    void reserve(const PathPattern& pattern);
    /// Keeps a file, or those of a pattern, that the job read earlier or will read later. Throws if one is an output.
    void protect(const Path& input);

    /// Lists a file that has its name already, so that commit() returns it too.
    void addFinished(const Path& target);

    /// Throws as stage() would, but adds nothing.
    void probe(const Path& target);
    /// Returns the files' names.
    std::vector<Path> commit();

private:
    friend void requireFile(const Path& path, int largestMegabytes);
    void addInput(const Path& file);

    std::vector<StagedPath> files_;
    std::vector<Path> folders_;
    std::set<Path> inputs_;  ///< canonical, as are the next two
    std::set<Path> outputs_;
    std::set<Path> patterns_;
    std::vector<Path> finished_;
    std::string mark_ = randomMark();  ///< in the temporary names; machines that share a folder may share a process id

    [[nodiscard]] static std::string randomMark();
};

/// Removes what killed jobs left of `targets`: their temporary files that nothing has written to since `since`.
void removeAbandoned(std::span<const Path> targets, std::filesystem::file_time_type since);

/// Stages a whole file.
void writeText(OutputSet& outputs, const Path& target, std::string_view text);

/// A binary stream to a staged file, which reports a full disk by the target's name.
class OutputFile {
public:
    explicit OutputFile(StagedPath path);

    void write(std::span<const std::byte> bytes);
    void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
    void seek(std::uint64_t offset);
    void close();

private:
    void check();

    StagedPath path_;
    std::ofstream stream_;
};

}  // namespace sinew
