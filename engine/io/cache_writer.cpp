#include "engine/io/cache_writer.hpp"

#include <fmt/format.h>

#include <bit>

#include "engine/error.hpp"
#include "engine/io/alembic_writer.hpp"
#include "engine/io/bytes.hpp"

namespace sinew {
namespace {

std::int32_t pointCount(const CacheLayout& layout) {
    int total = 0;
    for (const CacheMesh& mesh : layout.meshes) total += count(mesh.restPoints);
    return total;
}

/// Point Cache 2: a little-endian header, then every frame's points.
class Pc2Writer final : public CacheWriter {
public:
    Pc2Writer(const StagedPath& path, const CacheLayout& layout) : file_(path) {
        Bytes header;
        header.text({"POINTCACHE2\0", 12}).put<std::int32_t>(1).put(pointCount(layout));
        header.put(static_cast<float>(layout.firstFrame)).put(1.0F).put<std::int32_t>(layout.frameCount);
        file_.write(header);
    }
    void write(std::span<const MeshSample> samples) override {
        for (const MeshSample& sample : samples) file_.write(bytesOf(sample.points));
    }
    void finish() override { file_.close(); }

private:
    OutputFile file_;
};

/// LightWave's MDD: big-endian counts, each frame's time from the first, then every frame's points.
class MddWriter final : public CacheWriter {
public:
    MddWriter(const StagedPath& path, const CacheLayout& layout) : file_(path) {
        Bytes header;
        header.put(bigEndian(layout.frameCount)).put(bigEndian(pointCount(layout)));
        for (int i = 0; i < layout.frameCount; ++i) header.put(bigEndian(static_cast<float>(i / layout.fps)));
        file_.write(header);
    }
    void write(std::span<const MeshSample> samples) override {
        std::vector<std::uint32_t> words;
        for (const MeshSample& sample : samples)
            for (const Vec3f& point : sample.points)
                for (const float value : point) words.push_back(bigEndian(value));
        file_.write(bytesOf(words));
    }
    void finish() override { file_.close(); }

private:
    template <class Word>
    static std::uint32_t bigEndian(Word value) {
        return __builtin_bswap32(std::bit_cast<std::uint32_t>(value));
    }

    OutputFile file_;
};

class ObjSequenceWriter final : public CacheWriter {
public:
    ObjSequenceWriter(const Path& pattern, const CacheLayout& layout, OutputSet& outputs)
        : pattern_(pattern), layout_(layout), outputs_(outputs), frame_(layout.firstFrame) {
        pattern_.requireRoomFor(layout.frameCount);
        outputs.probe(pattern_.at(frame_));
        for (int firstPoint = 1, firstUv = 1; const CacheMesh& mesh : layout.meshes) {
            faceTexts_.push_back(facesOf(mesh.polygons, firstPoint, firstUv));
            firstPoint += count(mesh.restPoints);
            firstUv += count(mesh.polygons.uvs);
        }
    }
    void write(std::span<const MeshSample> samples) override {
        OutputFile file(outputs_.stage(pattern_.at(frame_++)));
        for (int m = 0; m < count(samples); ++m) {
            std::string text = fmt::format("o {}\n", layout_.meshes[m].name);
            for (const Vec3f& p : samples[m].points) text += fmt::format("v {} {} {}\n", p.x(), p.y(), p.z());
            for (const Vec3f& n : samples[m].normals)
                text += fmt::format("vn {:.4f} {:.4f} {:.4f}\n", n.x(), n.y(), n.z());
            file.write(text);
            file.write(faceTexts_[m]);
        }
        file.close();
    }
    void finish() override {}

private:
    static std::string facesOf(const Polygons& polygons, int firstPoint, int firstUv) {
        std::string text;
        for (const Vec2f& uv : polygons.uvs) text += fmt::format("vt {} {}\n", uv.x(), uv.y());
        for (int corner = 0; const int size : polygons.faceSizes) {
            text += 'f';
            for (const int end = corner + size; corner < end; ++corner) {
                const std::string uv =
                    polygons.cornerUvs.empty() ? "" : std::to_string(firstUv + polygons.cornerUvs[corner]);
                text += fmt::format(" {0}/{1}/{0}", firstPoint + polygons.cornerPoints[corner], uv);
            }
            text += '\n';
        }
        return text;
    }

    PathPattern pattern_;
    const CacheLayout& layout_;
    OutputSet& outputs_;
    int frame_;
    std::vector<std::string> faceTexts_;
};

}  // namespace

std::unique_ptr<CacheWriter> openCache(const Path& path, const CacheLayout& layout, OutputSet& outputs) {
    const std::string extension = extensionOf(path);
    if (extension == ".abc") return openAlembic(outputs.stage(path), layout);
    if (extension == ".pc2") return std::make_unique<Pc2Writer>(outputs.stage(path), layout);
    if (extension == ".mdd") return std::make_unique<MddWriter>(outputs.stage(path), layout);
    if (extension == ".obj") return std::make_unique<ObjSequenceWriter>(path, layout, outputs);
    throw Error("{}: unknown cache format. End the name in .abc, .pc2, .mdd or .####.obj.", path.string());
}

}  // namespace sinew
