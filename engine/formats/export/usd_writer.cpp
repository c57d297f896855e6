#include "engine/formats/export/usd_writer.hpp"

#include <fmt/format.h>

#include <bit>
#include <map>
#include <optional>

#include "engine/core/bytes.hpp"
#include "engine/core/error.hpp"

namespace sinew {
namespace {

template <class Number>
std::string usdList(std::span<const Number> numbers, int extent) {
    std::string text = "[";
    for (std::size_t i = 0; i < numbers.size(); i += extent)
        fmt::format_to(std::back_inserter(text), "{}{}{}{}", i > 0 ? ", " : "", extent > 1 ? "(" : "",
                       fmt::join(numbers.subspan(i, extent), ", "), extent > 1 ? ")" : "");
    return text + "]";
}

std::string usdList(const std::vector<int>& numbers) { return usdList<int>(numbers, 1); }

template <int Extent>
std::string usdList(const std::vector<Eigen::Vector<float, Extent>>& vectors) {
    return usdList<float>({reinterpret_cast<const float*>(vectors.data()), vectors.size() * Extent}, Extent);
}

/// The letters of the commoner scripts. USD takes any Unicode identifier.
bool isUsdLetter(char32_t code) {
    constexpr std::array<std::array<char32_t, 2>, 13> kRanges{{{'0', '9'},
                                                               {'A', 'Z'},
                                                               {'a', 'z'},
                                                               {0xC0, 0xD6},
                                                               {0xD8, 0xF6},
                                                               {0xF8, 0x2C1},
                                                               {0x3A3, 0x3F5},
                                                               {0x400, 0x481},
                                                               {0x1E00, 0x1EFF},
                                                               {0x3041, 0x3096},
                                                               {0x30A1, 0x30FA},
                                                               {0x4E00, 0x9FEF},
                                                               {0xAC00, 0xD7A3}}};
    return std::ranges::any_of(kRanges, [&](const auto& range) { return code >= range[0] && code <= range[1]; });
}

/// A prim's or an attribute's name: letters, digits and _, with no leading digit.
std::string usdName(std::string_view name) {
    std::string own = name[0] >= '0' && name[0] <= '9' ? "_" : "";
    for (std::size_t size = 0; !name.empty(); name.remove_prefix(size)) {
        const auto lead = static_cast<unsigned char>(name[0]);
        char32_t code = lead & 0xFFU >> std::countl_one(lead);
        for (size = 1; size < name.size() && (name[size] & 0xC0) == 0x80; ++size)
            code = code << 6U | (name[size] & 0x3FU);
        const std::size_t properSize = code < 0x80 ? 1 : code < 0x800 ? 2 : 3;
        const bool isValid = size == properSize && std::countl_one(lead) == (size == 1 ? 0 : static_cast<int>(size));
        own += isValid && isUsdLetter(code) ? name.substr(0, size) : "_";
    }
    return own;
}

/// The metadata that keeps a name which USD does not allow. Other bytes than ASCII's are escaped.
std::string displayNameOf(const std::string& name, const std::string& asWritten) {
    if (name == asWritten) return {};
    std::string text;
    for (const unsigned char c : name)
        text += c == '"' || c > '~' ? fmt::format("\\{:03o}", c) : std::string(1, static_cast<char>(c));
    return fmt::format("displayName = \"{}\"", text);
}

/// Text keeps all of an attribute's samples together, so they wait in a nameless file until the last has come.
class UsdWriter final : public CacheWriter {
public:
    UsdWriter(const StagedPath& path, const CacheLayout& layout) : layout_(layout), file_(path), target_(path.target) {
        const Path spooled = path.temporary.string() + ".samples";
        spool_.emplace(StagedPath{path.target, spooled});
        reader_.open(spooled, std::ios::binary);
        std::filesystem::remove(spooled);
    }

    void write(std::span<const MeshSample> samples) override {
        attributes_.resize(samples.size());
        std::uint64_t offset = 0;
        for (int m = 0; m < count(samples); ++m) {
            const MeshSample& sample = samples[m];
            attributes_[m].clear();
            const auto add = [&](const char* declaration, const char* interpolation, int extent, const auto& values) {
                attributes_[m].push_back({declaration, interpolation, extent, offset, bytesOf(values).size()});
                spool_->write(bytesOf(values));
                offset += bytesOf(values).size();
            };
            const Box3f bounds = boundsOf(sample.points);
            add("float3[] extent", nullptr, 3, std::array<Vec3f, 2>{bounds.min(), bounds.max()});
            add("point3f[] points", nullptr, 3, sample.points);
            add("vector3f[] velocities", nullptr, 3, sample.velocities);
            if (layout_.meshes[m].curveSizes.empty()) add("normal3f[] normals", "vertex", 3, sample.normals);
            if (sample.tension.empty()) continue;
            std::vector<float> major;
            std::vector<float> minor;
            for (const PrincipalStretch& stretch : sample.tension) {
                major.push_back(stretch.major);
                minor.push_back(stretch.minor);
            }
            add("float[] primvars:stretch_major", "vertex", 1, major);
            add("float[] primvars:stretch_minor", "vertex", 1, minor);
            add("vector3f[] primvars:stretch_axis", "vertex", 3, sample.stretchAxes);
        }
        sampleBytes_ = offset;
    }

    void finish() override {
        spool_->close();
        file_.write(fmt::format(R"(#usda 1.0
(
    defaultPrim = "sinew"
    startTimeCode = {0}
    endTimeCode = {1}
    timeCodesPerSecond = {2}
    framesPerSecond = {2}
    metersPerUnit = {3:.9g}
    upAxis = "{4}"
)

def Xform "sinew" (kind = "component")
{{
    def Scope "geo"
    {{
)",
                                layout_.firstFrame, layout_.firstFrame + layout_.frameCount - 1, layout_.fps,
                                layout_.space.metresPerUnit, layout_.space.toYUp(1, 2) > 0 ? "Z" : "Y"));
        std::map<std::string, Vec3f> colours;
        for (const CacheMesh& mesh : layout_.meshes)
            for (const FaceSet& set : mesh.faceSets) colours.emplace(set.name, set.colour);
        for (std::set<std::string> taken; const auto& material : colours)
            materials_[material.first] = uniqueName(usdName(material.first), taken);
        std::set<std::string> taken;
        for (int m = 0; m < count(layout_.meshes); ++m)
            writeMesh(layout_.meshes[m], uniqueName(usdName(layout_.meshes[m].name), taken), attributes_[m]);
        file_.write("    }\n    def Scope \"mtl\"\n    {\n");
        for (const auto& [name, colour] : colours) writeMaterial(materials_[name], colour);
        file_.write("    }\n}\n");
        file_.close();
    }

private:
    struct Attribute {
        const char* declaration;
        const char* interpolation;
        int extent;
        std::uint64_t offset;  ///< within a sample
        std::uint64_t bytes;
    };

    void line(std::string_view text) { file_.write(fmt::format("            {}\n", text)); }

    void writeCurves(const CacheMesh& curves, const std::string& name, std::span<const Attribute> attributes) {
        file_.write(
            fmt::format("        def BasisCurves \"{}\" ({})\n        {{\n", name, displayNameOf(curves.name, name)));
        line("uniform token type = \"linear\"");
        line("int[] curveVertexCounts = " + usdList(curves.curveSizes));
        line("float[] widths = " + usdList<float>(curves.widths, 1) + " (interpolation = \"vertex\")");
        for (const Attribute& attribute : attributes) writeSamples(attribute);
        file_.write("        }\n");
    }

    void writeMesh(const CacheMesh& mesh, const std::string& name, std::span<const Attribute> attributes) {
        if (!mesh.curveSizes.empty()) return writeCurves(mesh, name, attributes);
        const Polygons& polygons = mesh.polygons;
        file_.write(fmt::format("        def Mesh \"{}\" ({})\n        {{\n", name, displayNameOf(mesh.name, name)));
        line("uniform token subdivisionScheme = \"none\"");
        line("int[] faceVertexCounts = " + usdList(polygons.faceSizes));
        line("int[] faceVertexIndices = " + usdList(polygons.cornerPoints));
        line("point3f[] primvars:Pref = " + usdList(mesh.restPoints) + " (interpolation = \"vertex\")");
        // Renderers look for the main UVs as st.
        std::set<std::string> taken{"Pref",         "stretch_major", "stretch_minor",
                                    "stretch_axis", "normals",       "displayColor"};
        for (const CornerSet& set : polygons.allSets()) {
            const bool isMain = !set.isColour && !taken.contains("st");
            writeCornerSet(set, uniqueName(isMain ? "st" : usdName(exportName(set.name)), taken));
        }
        for (const Attribute& attribute : attributes) writeSamples(attribute);
        if (!mesh.faceSets.empty()) line("uniform token subsetFamily:materialBind:familyType = \"partition\"");
        for (const FaceSet& set : mesh.faceSets) writeSubset(set);
        file_.write("        }\n");
    }

    void writeCornerSet(const CornerSet& set, const std::string& name) {
        const int extent = set.isColour ? 4 : 2;
        std::vector<float> values;
        for (const Vec4f& value : set.values) values.insert(values.end(), value.data(), value.data() + extent);
        line(fmt::format("{}[] primvars:{} = {} (interpolation = \"faceVarying\"; {})",
                         set.isColour ? "color4f" : "texCoord2f", name, usdList<float>(values, extent),
                         displayNameOf(set.name.empty() ? name : exportName(set.name), name)));
        line(fmt::format("int[] primvars:{}:indices = {}", name, usdList(set.corners)));
    }

    void writeSamples(const Attribute& attribute) {
        if (attribute.interpolation != nullptr)
            line(fmt::format("{} (interpolation = \"{}\")", attribute.declaration, attribute.interpolation));
        line(fmt::format("{}.timeSamples = {{", attribute.declaration));
        std::vector<float> values(attribute.bytes / sizeof(float));
        for (int sample = 0; sample < layout_.sampleCount(); ++sample) {
            reader_.seekg(static_cast<std::streamoff>(sample * sampleBytes_ + attribute.offset));
            if (!reader_.read(reinterpret_cast<char*>(values.data()), static_cast<std::streamsize>(attribute.bytes)))
                throw Error("{}: its samples cannot be read back. Choose another place.", target_.string());
            line(fmt::format("    {}: {},", layout_.frameOf(sample), usdList<float>(values, attribute.extent)));
        }
        line("}");
    }

    void writeSubset(const FaceSet& set) {
        line(fmt::format(R"(def GeomSubset "{}" (prepend apiSchemas = ["MaterialBindingAPI"]))", materials_[set.name]));
        line("{");
        line("    uniform token elementType = \"face\"");
        line("    uniform token familyName = \"materialBind\"");
        line("    int[] indices = " + usdList(set.faces));
        line(fmt::format("    rel material:binding = </sinew/mtl/{}>", materials_[set.name]));
        line("}");
    }

    void writeMaterial(const std::string& name, const Vec3f& colour) {
        file_.write(fmt::format(R"(        def Material "{0}"
        {{
            token outputs:surface.connect = </sinew/mtl/{0}/preview.outputs:surface>
            def Shader "preview"
            {{
                uniform token info:id = "UsdPreviewSurface"
                color3f inputs:diffuseColor = ({1}, {2}, {3})
                token outputs:surface
            }}
        }}
)",
                                name, colour.x(), colour.y(), colour.z()));
    }

    const CacheLayout& layout_;
    OutputFile file_;
    Path target_;
    std::optional<OutputFile> spool_;
    std::ifstream reader_;
    std::vector<std::vector<Attribute>> attributes_;  ///< by mesh
    std::map<std::string, std::string> materials_;    ///< their prims' names, by their own
    std::uint64_t sampleBytes_ = 0;
};

}  // namespace

std::unique_ptr<CacheWriter> openUsd(const StagedPath& path, const CacheLayout& layout) {
    return std::make_unique<UsdWriter>(path, layout);
}

}  // namespace sinew
