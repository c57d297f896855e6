#include "engine/formats/export/cache_writer.hpp"

#include <fmt/format.h>

#include <bit>

#include "engine/core/bytes.hpp"
#include "engine/core/error.hpp"
#include "engine/formats/export/alembic_writer.hpp"
#include "engine/formats/export/usd_writer.hpp"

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
        header.put(static_cast<float>(layout.firstFrame)).put(static_cast<float>(1.0 / layout.samplesPerFrame));
        header.put<std::int32_t>(layout.sampleCount());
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
        header.put(bigEndian(layout.sampleCount())).put(bigEndian(pointCount(layout)));
        for (int i = 0; i < layout.sampleCount(); ++i)
            header.put(bigEndian(static_cast<float>(i / (layout.fps * layout.samplesPerFrame))));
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
            faceTexts_.push_back(facesOf(mesh, firstPoint, firstUv));
            firstPoint += count(mesh.restPoints);
            firstUv += count(mesh.polygons.uvs);
        }
    }
    void write(std::span<const MeshSample> samples) override {
        if (sample_++ % layout_.samplesPerFrame != 0) return;  // a file's number is a whole frame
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
    static std::string facesOf(const CacheMesh& mesh, int firstPoint, int firstUv) {
        const Polygons& polygons = mesh.polygons;
        std::vector<const FaceSet*> sets(polygons.faceSizes.size(), nullptr);
        for (const FaceSet& set : mesh.faceSets)
            for (const int face : set.faces) sets[face] = &set;
        std::string text;
        for (const Vec2f& uv : polygons.uvs) text += fmt::format("vt {} {}\n", uv.x(), uv.y());
        for (int face = 0, corner = 0; face < count(sets); ++face) {
            if (sets[face] != nullptr && (face == 0 || sets[face] != sets[face - 1]))
                text += fmt::format("usemtl {}\n", sets[face]->name);
            text += 'f';
            for (const int end = corner + polygons.faceSizes[face]; corner < end; ++corner) {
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
    int sample_ = 0;
    std::vector<std::string> faceTexts_;
};

}  // namespace

std::string exportName(std::string name) {
    std::ranges::replace_if(
        name, [](unsigned char c) { return c < ' ' || c == '/' || c == '\\'; }, '_');
    return name.empty() ? "_" : name;
}

std::string uniqueName(const std::string& name, std::set<std::string>& taken) {
    std::string unique = name;
    for (int n = 2; !taken.insert(unique).second; ++n) unique = fmt::format("{}_{}", name, n);
    return unique;
}

std::unique_ptr<CacheWriter> openCache(const Path& path, const CacheLayout& layout, OutputSet& outputs) {
    const std::string extension = extensionOf(path);
    if (extension == ".abc") return openAlembic(outputs.stage(path), layout);
    if (extension == ".usda") return openUsd(outputs.stage(path), layout);
    if (extension == ".pc2") return std::make_unique<Pc2Writer>(outputs.stage(path), layout);
    if (extension == ".mdd") return std::make_unique<MddWriter>(outputs.stage(path), layout);
    if (extension == ".obj") return std::make_unique<ObjSequenceWriter>(path, layout, outputs);
    throw Error("{}: unknown cache format. End the name in .abc, .usda, .pc2, .mdd or .####.obj.", path.string());
}

}  // namespace sinew
