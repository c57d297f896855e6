/// Geometry caches, read a sample at a time. Points are in world space, in the file's own units and axes.
#pragma once

#include <memory>
#include <optional>

#include "engine/core/error.hpp"
#include "engine/core/files.hpp"
#include "solvers/math.hpp"

namespace sinew {

inline constexpr int kMostCachePoints = 20'000'000;
inline constexpr int kMostCacheSamples = 2'000'000;

/// One mesh's run of a cache's points.
struct CachePart {
    std::string name;  ///< empty in a .pc2 or .mdd, which have one part
    int firstPoint = 0;
    int pointCount = 0;
    int faceCount = 0;  ///< known in an OBJ sequence
};

class CacheReader {
public:
    virtual ~CacheReader() = default;

    /// All parts in turn. Throws if the sample has another count of points than the first, or one is not a number.
    /// Threads may call it together.
    [[nodiscard]] std::vector<Vec3f> points(int sample) const;

    [[nodiscard]] int pointCount() const {
        return parts.empty() ? 0 : parts.back().firstPoint + parts.back().pointCount;
    }
    [[nodiscard]] int sampleCount() const { return count(frames); }
    [[nodiscard]] int sampleNearest(double frame) const;

    std::string source;  ///< the file, for messages
    std::vector<CachePart> parts;
    /// Each sample's frame number, rising. Sub-frame samples have fractions. An .mdd has none, and counts from 1.
    std::vector<double> frames;
    std::optional<double> fps;   ///< a .pc2 and an OBJ sequence record none
    bool isRateGuessed = false;  ///< the samples are close enough to be sub-frames, and the file does not say

    /// Warns if the frames' numbers rest on a guess.
    void warnOfGuess(const Warn& warn) const;

protected:
    void addPart(std::string name, std::int64_t points);
    void requireSampleCount(std::int64_t samples) const;

private:
    [[nodiscard]] virtual std::vector<Vec3f> read(int sample) const = 0;
};

/// Whether samples at `rate` [Hz] are too close to be sure that each is a frame.
[[nodiscard]] inline bool couldBeSubframes(double rate) { return rate > 30.5; }

/// The rate of frames, for samples at `rate` [Hz]: a rate of film or television that divides it, or else itself.
[[nodiscard]] double likelyFrameRate(double rate);

/// A .abc, .pc2, .mdd, or .obj with #### in its name.
[[nodiscard]] bool isCacheFile(const Path& path);

/// Also takes a single .obj, as one sample.
[[nodiscard]] std::unique_ptr<CacheReader> readCache(const Path& path);

}  // namespace sinew
