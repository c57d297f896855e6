#include "engine/formats/cache/cache_reader.hpp"

#include <bit>

#include "engine/core/input_file.hpp"
#include "engine/core/text.hpp"
#include "engine/formats/cache/alembic_scene.hpp"

namespace sinew {
namespace {

constexpr double kFarthestCacheFrame = 1e8;

class Pc2Reader final : public CacheReader {
public:
    explicit Pc2Reader(const Path& path) : file_(path) {
        source = path.string();
        if (file_.size() < kHeader || std::string_view(file_.array<char>(0, 11).data(), 11) != "POINTCACHE2")
            throw Error("{}: is not a Point Cache 2 file. Check that it is the right file.", source);
        addPart("", file_.number<std::int32_t>(16));
        const double first = file_.number<float>(20);
        const double step = file_.number<float>(24);
        const int samples = file_.number<std::int32_t>(28);
        requireSampleCount(samples);
        file_.require(kHeader, static_cast<std::uint64_t>(samples) * pointCount(), sizeof(Vec3f));
        for (int i = 0; i < samples; ++i) frames.push_back(first + i * step);
    }

private:
    static constexpr std::uint64_t kHeader = 32;
    [[nodiscard]] std::vector<Vec3f> read(int sample) const override {
        return file_.array<Vec3f>(kHeader + sizeof(Vec3f) * pointCount() * sample, pointCount());
    }

    InputFile file_;
};

class MddReader final : public CacheReader {
public:
    explicit MddReader(const Path& path) : file_(path) {
        source = path.string();
        const auto samples = swapped(file_.number<std::int32_t>(0));
        requireSampleCount(samples);
        addPart("", swapped(file_.number<std::int32_t>(4)));
        start_ = 8 + sizeof(float) * samples;
        file_.require(start_, static_cast<std::uint64_t>(samples) * pointCount(), sizeof(Vec3f));
        const std::vector<float> times = file_.array<float>(8, samples);
        const double rate = (samples - 1) / (static_cast<double>(swapped(times.back())) - swapped(times[0]));
        double perFrame = 1;
        if (rate > 0.01 && rate < 1e5) {  // some exporters leave the times at zero
            fps = likelyFrameRate(usualFrameRate(rate));
            isRateGuessed = couldBeSubframes(rate);
            perFrame = std::round(rate / *fps);
        }
        for (int i = 0; i < samples; ++i) frames.push_back(1 + i / perFrame);
    }

private:
    template <class Word>
    static Word swapped(Word value) {
        return std::bit_cast<Word>(__builtin_bswap32(std::bit_cast<std::uint32_t>(value)));
    }
    [[nodiscard]] std::vector<Vec3f> read(int sample) const override {
        std::vector<Vec3f> points = file_.array<Vec3f>(start_ + sizeof(Vec3f) * pointCount() * sample, pointCount());
        for (Vec3f& point : points)
            for (float& value : point) value = swapped(value);
        return points;
    }

    InputFile file_;
    std::uint64_t start_ = 0;
};

/// A file may have # in its own name.
bool isSequence(const Path& path) {
    std::error_code ignored;
    return PathPattern(path).hasFrame() && !std::filesystem::exists(path, ignored);
}

class ObjSequenceReader final : public CacheReader {
public:
    explicit ObjSequenceReader(const Path& path) {
        source = path.string();
        const PathPattern pattern(path);
        const bool isMany = isSequence(path);
        for (const int frame : isMany ? pattern.framesOnDisk() : std::vector{1}) {
            frames.push_back(frame);
            files_.push_back(isMany ? pattern.at(frame) : path);
        }
        if (files_.empty()) throw Error("{}: no file has such a name. Check the path and the count of #.", source);
        for (const Path& file : files_) requireFile(file, std::numeric_limits<int>::max());
        if (countPoints(files_[0]) > kMostCachePoints)
            throw Error("{}: has over {} points. Use a lighter model.", files_[0].string(), kMostCachePoints);
        std::vector<CachePart> objects{{}};
        const int total = count(parse(files_[0], &objects));
        for (int i = 0; i < count(objects); ++i) {
            const int end = i + 1 < count(objects) ? objects[i + 1].firstPoint : total;
            if (end > objects[i].firstPoint) addPart(objects[i].name, end - objects[i].firstPoint);
            if (!parts.empty()) parts.back().faceCount += objects[i].faceCount;
        }
        if (parts.empty()) throw Error("{}: has no points. Export it again.", files_[0].string());
    }

private:
    [[nodiscard]] std::vector<Vec3f> read(int sample) const override { return parse(files_[sample], nullptr); }

    /// Far quicker than parsing them.
    static std::int64_t countPoints(const Path& path) {
        InputFile file(path);
        const std::string_view text = file.whole();
        std::int64_t points = 0;
        for (std::size_t at = 0; points <= kMostCachePoints && (at = text.find("v ", at)) != std::string_view::npos;
             ++at)
            points += at == 0 || text[at - 1] == '\n';
        return points;
    }

    static std::vector<Vec3f> parse(const Path& path, std::vector<CachePart>* objects) {
        const std::string text = readObjText(path);
        std::vector<Vec3f> points;
        for (std::string_view line : split(text, "\r\n")) {
            line = trimmed(line);
            if (line.size() < 2 || (line[1] != ' ' && line[1] != '\t')) continue;
            if (line[0] == 'o' && objects != nullptr)
                objects->push_back({std::string(trimmed(line.substr(2))), count(points), 0});
            if (line[0] == 'f' && objects != nullptr) ++objects->back().faceCount;
            if (line[0] != 'v') continue;
            const std::vector<std::string_view> words = split(line.substr(0, line.find('#')), " \t");
            Vec3f& point = points.emplace_back();
            for (int axis = 0; axis < 3; ++axis) {
                const std::optional<double> value = count(words) > 3 ? parseNumber(words[axis + 1]) : std::nullopt;
                if (!value || std::abs(*value) > 1e30)
                    throw Error("{}: \"{}\" is not a point. Export it again.", path.string(), excerpt(line));
                point[axis] = static_cast<float>(*value);
            }
        }
        return points;
    }

    std::vector<Path> files_;
};

class AlembicReader final : public CacheReader {
public:
    explicit AlembicReader(const Path& path) : scene_(path), times_(scene_.times()) {
        source = path.string();
        scene_.requireMeshes();
        for (const AlembicScene::Mesh& mesh : scene_.meshes) addPart(scene_.nameOf(mesh), scene_.pointCount(mesh, 0));
        fps = scene_.fps();
        isRateGuessed = scene_.isRateGuessed();
        frames = scene_.frames();
    }

private:
    [[nodiscard]] std::vector<Vec3f> read(int sample) const override {
        const std::vector<Eigen::Affine3d> world = scene_.worldTransforms(times_[sample]);
        std::vector<Vec3f> all;
        for (const AlembicScene::Mesh& mesh : scene_.meshes) {
            for (const Vec3f& point : scene_.points(mesh, times_[sample]))
                all.emplace_back((world[mesh.node] * point.cast<double>()).cast<float>());
            if (count(all) > pointCount()) break;
        }
        return all;
    }

    AlembicScene scene_;
    std::vector<double> times_;
};

std::unique_ptr<CacheReader> readerFor(const Path& path) {
    const std::string extension = extensionOf(path);
    if (extension == ".abc") return std::make_unique<AlembicReader>(path);
    if (extension == ".pc2") return std::make_unique<Pc2Reader>(path);
    if (extension == ".mdd") return std::make_unique<MddReader>(path);
    if (extension == ".obj") return std::make_unique<ObjSequenceReader>(path);
    throw Error("{}: is not a cache. Give a .abc, .pc2, .mdd or .####.obj.", path.string());
}

}  // namespace

std::vector<Vec3f> CacheReader::points(int sample) const {
    std::vector<Vec3f> all = read(sample);
    if (count(all) != pointCount())
        throw Error("{}: has {} points at first, but {} at frame {}. Export it with unchanging topology.", source,
                    pointCount(), all.size(), frames[sample]);
    if (!std::ranges::all_of(all, [](const Vec3f& point) { return point.allFinite(); }))
        throw Error("{}: a point is not a number at frame {}. Export it again.", source, frames[sample]);
    return all;
}

int CacheReader::sampleNearest(double frame) const {
    const auto next = static_cast<int>(std::lower_bound(frames.begin(), frames.end() - 1, frame) - frames.begin());
    return next > 0 && frame - frames[next - 1] < frames[next] - frame ? next - 1 : next;
}

void CacheReader::addPart(std::string name, std::int64_t points) {
    if (points < 0 || pointCount() + points > kMostCachePoints)
        throw Error("{}: declares {} points; the limit is {}. Check that it is the right file.", source,
                    pointCount() + points, kMostCachePoints);
    parts.push_back({std::move(name), pointCount(), static_cast<int>(points)});
}

void CacheReader::requireSampleCount(std::int64_t samples) const {
    if (samples < 1 || samples > kMostCacheSamples)
        throw Error("{}: declares {} samples, but must have from 1 to {}. Check that it is the right file.", source,
                    samples, kMostCacheSamples);
}

void CacheReader::warnOfGuess(const Warn& warn) const {
    if (isRateGuessed && sampleCount() > 1)
        warn(fmt::format("{}: declares no frame rate, so {:.5g} frames a second is a guess from its samples' times.",
                         source, fps.value_or(0)));
}

double likelyFrameRate(double rate) {
    for (const double usual : {60.0, 60 / 1.001, 50.0})
        if (std::abs(rate / usual - 1) < 1e-5) return rate;
    for (const double usual : {24.0, 24000.0 / 1001, 25.0, 30.0, 30000.0 / 1001})
        if (couldBeSubframes(rate) && std::abs(std::remainder(rate, usual)) < 1e-3) return usual;
    return rate;
}

bool isCacheFile(const Path& path) {
    const std::string extension = extensionOf(path);
    return extension == ".abc" || extension == ".pc2" || extension == ".mdd" ||
           (extension == ".obj" && isSequence(path));
}

std::unique_ptr<CacheReader> readCache(const Path& path) {
    std::unique_ptr<CacheReader> reader = readerFor(path);
    const std::vector<double>& frames = reader->frames;
    if (reader->pointCount() == 0) throw Error("{}: has no points. Export it again.", path.string());
    if (!std::ranges::all_of(frames, [](double frame) { return std::abs(frame) < kFarthestCacheFrame; }) ||
        std::ranges::adjacent_find(frames, std::greater_equal()) != frames.end())
        throw Error("{}: its samples' frames do not rise, or are out of range. Export it again.", path.string());
    return reader;
}

}  // namespace sinew
