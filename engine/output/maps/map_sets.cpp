#include "engine/output/maps/map_sets.hpp"

#include <map>
#include <set>

#include "engine/core/text.hpp"

namespace sinew {
namespace {

constexpr int kOverlapProbes = 128;  // along a tile's side

/// The faces of one mesh that have one material.
struct UvPart {
    std::string mesh;
    std::string material;
    std::vector<int> charts;
    double area = 0;  ///< on the skin [m^2]
};

/// From the largest down.
std::vector<UvPart> uvPartsOf(const Character& character, std::span<const ChartedTriangle> charts) {
    std::map<std::pair<int, int>, UvPart> found;
    for (int c = 0; c < count(charts); ++c) {
        const TriangleOrigin& origin = character.triangleOrigins[charts[c].triangle];
        const Mesh& mesh = character.meshes[origin.mesh];
        const int material = origin.face < count(mesh.faceMaterials) ? mesh.faceMaterials[origin.face] : -1;
        UvPart& part = found[{origin.mesh, material}];
        if (part.charts.empty()) part = {mesh.name, material < 0 ? "" : character.materials[material].name, {}, 0};
        part.charts.push_back(c);
        part.area += charts[c].chart.uvArea() / std::abs(charts[c].chart.uvPerMetre.determinant());
    }
    std::vector<UvPart> parts;
    parts.reserve(found.size());
    for (auto& [key, part] : found) parts.push_back(std::move(part));
    std::ranges::stable_sort(parts, std::greater(), &UvPart::area);
    return parts;
}

void keepNamedParts(const Character& character, std::span<const std::string> patterns, std::vector<UvPart>& parts) {
    std::vector<std::string> names;
    for (const Mesh& mesh : character.meshes) names.push_back(mesh.name);
    for (const Material& material : character.materials) names.push_back(material.name);
    const auto fits = [](const std::string& name, const std::string& pattern) {
        return matchesPattern(lowerCase(name), lowerCase(pattern));
    };
    for (const std::string& pattern : patterns)
        if (std::ranges::none_of(names, [&](const std::string& name) { return fits(name, pattern); }))
            throw Error("{}: has no mesh or material named \"{}\".{} `sinew info` lists them.", character.source,
                        excerpt(pattern), didYouMean(pattern, names));
    std::erase_if(parts, [&](const UvPart& part) {
        return !patterns.empty() && std::ranges::none_of(patterns, [&](const std::string& pattern) {
            return fits(part.mesh, pattern) || fits(part.material, pattern);
        });
    });
}

/// The numbers of the cells that a part covers, in a coarse grid over all the tiles.
std::vector<int> coveredProbes(const UvPart& part, std::span<const ChartedTriangle> charts) {
    std::map<int, std::vector<ChartedTriangle>> byTile;
    for (const int c : part.charts) byTile[tileOf(charts[c].chart)].push_back(charts[c]);
    byTile.erase(0);
    std::vector<int> probes;
    for (const auto& [tile, own] : byTile) {
        const Grid<TensionTexel> map = probeCharts(own, windowOver(regionOfTile(tile), kOverlapProbes, kOverlapProbes));
        for (int i = 0; i < count(map.cells); ++i)
            if (map.cells[i].triangle >= 0) probes.push_back((tile - 1001) * kOverlapProbes * kOverlapProbes + i);
    }
    return probes;
}

/// Parts that go into the same maps.
struct UvSheet {
    std::set<std::string> materials;
    std::vector<std::string> meshes;
    std::vector<int> charts;
    std::set<int> probes;

    [[nodiscard]] double overlap(std::span<const int> others) const {
        const auto shared = std::ranges::count_if(others, [&](int probe) { return probes.contains(probe); });
        return static_cast<double>(shared) / std::max(count(others), 1);
    }
    void add(const UvPart& part, std::span<const int> covered) {
        materials.insert(part.material);
        if (std::ranges::count(meshes, part.mesh) == 0) meshes.push_back(part.mesh);
        charts.insert(charts.end(), part.charts.begin(), part.charts.end());
        probes.insert(covered.begin(), covered.end());
    }
};

/// "t.####.exr" gives "t_head.####.exr".
MapRequest withSuffix(MapRequest request, const std::string& suffix) {
    for (Path* pattern : {&request.tension, &request.micro, &request.normal, &request.roughness, &request.detail}) {
        std::string name = pattern->filename();
        if (!name.empty())
            pattern->replace_filename(name.insert(std::min(name.find('.', 1), name.size()), "_" + suffix));
    }
    return request;
}

}  // namespace

std::vector<MapSet> mapSets(const Character& character, const TensionMesh& tension, const MapRequest& request,
                            const Warn& warn) {
    constexpr double kMostOverlap = 0.25;         // of parts with one material, which share a texture
    constexpr double kMostForeignOverlap = 0.03;  // of others
    const std::vector<ChartedTriangle> charts =
        chartMeshes(character, tension, std::vector(character.meshes.size(), true));
    std::vector<UvPart> parts = uvPartsOf(character, charts);
    keepNamedParts(character, request.meshes, parts);
    std::vector<UvSheet> sheets(1);
    std::vector<std::string> leftOut;
    for (const UvPart& part : parts) {
        const std::vector<int> probes = parts.size() > 1 ? coveredProbes(part, charts) : std::vector<int>();
        auto sheet =
            std::ranges::find_if(sheets, [&](const UvSheet& own) { return own.materials.contains(part.material); });
        if (sheet == sheets.end() && sheets[0].overlap(probes) <= kMostForeignOverlap) sheet = sheets.begin();
        if (sheet == sheets.end() && !request.region)
            sheets.emplace_back().add(part, probes);
        else if (sheet != sheets.end() && (!request.meshes.empty() || sheet->overlap(probes) <= kMostOverlap))
            sheet->add(part, probes);
        else
            leftOut.push_back(fmt::format("{} ({})", part.mesh, part.material));
    }
    if (!leftOut.empty())
        warn(fmt::format(
            "{}: the maps leave out {}, whose UVs lie on a larger surface's. --map-mesh chooses by mesh or material.",
            character.source, joined(leftOut, ", ")));

    std::vector<MapSet> sets;
    std::set<std::string> suffixes;
    for (UvSheet& sheet : sheets) {
        std::ranges::sort(sheet.charts);
        std::vector<ChartedTriangle> own;
        own.reserve(sheet.charts.size());
        for (const int c : sheet.charts) own.push_back(charts[c]);
        MapRequest named = request;
        if (!sets.empty()) {
            std::string suffix = safeName(*sheet.materials.begin());
            while (!suffixes.insert(suffix).second) suffix += "_";
            named = withSuffix(request, suffix);
            warn(fmt::format(
                "{}: the material {}, on {}, shares its UV tile, and has maps of its own with _{} in their names.",
                character.source, *sheet.materials.begin(), joined(sheet.meshes, ", "), suffix));
        }
        sets.push_back({named, UvLayout(character.source, std::move(own), request.region, warn)});
    }
    return sets;
}

}  // namespace sinew
