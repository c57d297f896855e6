/// The image files of a bake. Each takes its name once it is whole, and records a fingerprint of all that it was made
/// from, so that a bake that is run again can tell which are finished.
#pragma once

#include <future>

#include "engine/core/bytes.hpp"
#include "engine/output/maps/map_request.hpp"
#include "engine/output/maps/tile_files.hpp"
#include "solvers/detail/tension_map.hpp"

namespace sinew {

inline constexpr int kBandRows = 512;  ///< maps are made and written in bands, so a large one needs little memory

class Fingerprint {
public:
    Fingerprint& add(std::span<const std::byte> bytes);
    Fingerprint& add(std::initializer_list<double> numbers) { return add(bytesOf(numbers)); }
    Fingerprint& add(const Fingerprint& other) { return add(std::as_bytes(std::span(&other.hash_, 1))); }
    Fingerprint& add(const TexelWindow& window);
    Fingerprint& addFile(const Path& path);
    [[nodiscard]] std::string text() const;

private:
    std::uint64_t hash_ = 2;  ///< raise it when the same inputs come to give other maps
};

class MapFiles;

/// One image under way. A band is compressed while the next is computed.
class MapFile {
public:
    MapFile(MapFiles& files, const Path& path, const ImageLayout& layout);

    /// Takes the rows, and leaves a spare buffer in their place.
    void write(Grid<float>& rows);
    void finish();

    const Path target;

private:
    MapFiles& files_;
    OutputSet own_;
    std::unique_ptr<ImageWriter> image_;
    Grid<float> rows_;
    std::future<void> writing_;
};

class MapFiles {
public:
    MapFiles(const MapRequest& request, OutputSet& outputs) : request_(request), outputs_(outputs) {}

    /// Throws unless the pattern, if any, can be written and has room for every frame and tile.
    void check(const Path& pattern, int firstFrame, int frameCount, std::span<const int> tiles);
    void protect(const Path& input) { outputs_.protect(input); }

    /// Null if the file is finished already.
    [[nodiscard]] std::unique_ptr<MapFile> open(const Path& path, ImageLayout layout, Fingerprint inputs);

    int written = 0;
    int kept = 0;

private:
    friend MapFile;
    const MapRequest& request_;
    OutputSet& outputs_;
};

}  // namespace sinew
