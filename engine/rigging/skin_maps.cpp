#include "engine/rigging/skin_maps.hpp"

#include "engine/formats/character_reader.hpp"
#include "engine/formats/image/image_reader.hpp"
#include "engine/rigging/flesh/underlay.hpp"
#include "engine/rigging/garments/wardrobe.hpp"
#include "engine/rigging/map_places.hpp"
#include "engine/rigging/skin_regions.hpp"

namespace sinew {
namespace {

/// Skin slides farthest around joints, where the flesh beneath it slides too.
SkinMaps automaticMaps(const Body& body) {
    constexpr float kJointSliding = 0.8F;  // more than elsewhere
    SkinMaps maps;
    maps.fill(std::vector(body.figure.isSkin.size(), 1.0F));
    maps[kReserveMap] = skinReserves(body.figure);
    body.wardrobe->guessHolds(maps[kHoldMap]);
    const FleshRig& flesh = *body.flesh;
    if (flesh.isEmpty()) return maps;
    std::vector<float> nearness;
    for (const int p : flesh.boundary.sources) {
        const int cell = flesh.lattice.places[p].cell;
        nearness.push_back(cell < 0 ? 0 : flesh.jointShares[cell]);
    }
    nearness = body.underlay->blur.blurred(std::move(nearness));
    std::vector<float> sewn;  // hems and laces are no sheet, and only follow the flesh
    sewn.reserve(nearness.size());
    for (const float apart : flesh.leastApart) sewn.push_back(apart > 0 ? 1 : 0);
    for (int p = 0; p < count(body.skin->freedom); ++p) {
        const std::span<const Influence> under = flesh.boundary.interpolation[p];
        if (under.empty()) continue;
        maps[kStiffnessMap][p] = std::max(1 - weightedSum(under, sewn), 0.0F);
        maps[kSlidingMap][p] = maps[kStiffnessMap][p] * (1 + kJointSliding * weightedSum(under, nearness));
    }
    return maps;
}

void applyTexture(const Character& character, const MapLayer& layer, std::vector<float>& values) {
    const Grid<float> image = readImage(layer.texture);
    std::vector<Vec2f> sums(values.size(), Vec2f::Zero());  // a point on a seam has several UVs
    for (int t = 0; t < count(character.surface.triangles); ++t) {
        for (int c = 0; c < 3 && character.hasUvs(t); ++c) {
            const std::array<Vec2f, 3> uvs = character.uvsOf(t);
            const Vec2f uv = uvs[c].array() - ((uvs[0] + uvs[1] + uvs[2]) / 3).array().floor();
            const auto pixel = [](float place, int size) {
                return static_cast<int>(std::clamp(place * size, 0.0F, size - 1.0F));
            };
            sums[character.surface.triangles[t][c]] +=
                Vec2f(image.at(pixel(uv.x(), image.width), pixel(1 - uv.y(), image.height)), 1);
        }
    }
    if (std::ranges::none_of(sums, [](const Vec2f& sum) { return sum.y() > 0; }))
        throw Error("{} has no UVs to lay {} on. Export it with UVs.", character.source, layer.texture.string());
    for (int p = 0; p < count(values); ++p)
        if (sums[p].y() > 0) values[p] = static_cast<float>(layer.value) * sums[p].x() / sums[p].y();
}

void applySelection(const Body& body, const MapLayer& layer, std::vector<float>& values) {
    const Character& character = body.character();
    const TriangleTree selected(readBeside(layer.selection, character).surface);
    int found = 0;
    for (int p = 0; p < count(values); ++p) {
        if (!selected.nearestWithin(character.surface.points[p], static_cast<float>(0.004 * body.figure.size)))
            continue;
        values[p] = static_cast<float>(layer.value);
        ++found;
    }
    if (found == 0)
        throw Error("{} lies on no point of {}. Export the faces in the bind pose.", layer.selection.string(),
                    character.source);
}

void applyNumbers(const Character& character, const MapLayer& layer, std::vector<float>& values) {
    const auto mesh =
        layer.mesh.empty() ? character.meshes.begin() : std::ranges::find(character.meshes, layer.mesh, &Mesh::name);
    if (mesh == character.meshes.end())
        throw Error("there is no mesh \"{}\". `sinew info` lists the meshes.", layer.mesh);
    std::vector<int> starts{0};
    for (const int size : mesh->polygons.faceSizes) starts.push_back(starts.back() + size);
    std::vector<int> points = layer.points;
    for (const int face : layer.faces) {
        if (face + 1 >= count(starts))
            throw Error("\"{}\" has no face {}. Give 0 to {}.", mesh->name, face, count(starts) - 2);
        points.insert(points.end(), mesh->polygons.cornerPoints.begin() + starts[face],
                      mesh->polygons.cornerPoints.begin() + starts[face + 1]);
    }
    for (const int point : points) {
        if (point >= count(mesh->surfacePoints))
            throw Error("\"{}\" has no point {}. Give 0 to {}.", mesh->name, point, count(mesh->surfacePoints) - 1);
        values[mesh->surfacePoints[point]] = static_cast<float>(layer.value);
    }
}

void applySamples(const Body& body, const MapLayer& layer, std::vector<float>& values) {
    const Character& character = body.character();
    if (isSampledByPoint(character, layer)) {
        for (int p = 0; p < count(values); ++p) values[p] = layer.samples[p][3];
        return;
    }
    std::vector<Vec3f> places;
    for (const std::array<float, 4>& sample : layer.samples)
        places.emplace_back(character.space.fromFile(Vec3f(sample.data()).cast<double>()).cast<float>());
    const TriangleTree tree = TriangleTree::ofPoints(std::move(places));
    for (int p = 0; p < count(values); ++p)
        if (const auto hit =
                tree.nearestWithin(character.surface.points[p], static_cast<float>(0.1 * body.figure.size)))
            values[p] = layer.samples[hit->triangle][3];
}

void applyLayer(const Body& body, const MapLayer& layer, std::vector<float>& values) {
    const Character& character = body.character();
    if (!layer.texture.empty()) return applyTexture(character, layer, values);
    if (!layer.selection.empty()) return applySelection(body, layer, values);
    if (!layer.points.empty() || !layer.faces.empty()) return applyNumbers(character, layer, values);
    if (!layer.samples.empty()) return applySamples(body, layer, values);
    for (int p = 0; p < count(values); ++p) {
        const Vec3 point = character.space.toFile(character.surface.points[p].cast<double>());
        const double share =
            layer.sphere ? smoothstep(1.0, 0.5, (point - Vec3(layer.sphere->data())).norm() / layer.sphere->back()) : 1;
        values[p] = static_cast<float>(std::lerp(values[p], layer.value, share));
    }
}

}  // namespace

SkinMaps evaluateMaps(const Body& body, const MapLayers& layers) {
    SkinMaps maps = automaticMaps(body);
    for (std::size_t m = 0; m < maps.size(); ++m) {
        for (const MapLayer& layer : layers[m]) {
            try {
                applyLayer(body, layer, maps[m]);
            } catch (const Error& error) {
                throw Error("{}: the {} map: {}", layer.place.text, kSkinMaps[m].name, error.what());
            }
        }
    }
    return maps;
}

MapLayer sampledLayer(const Body& body, std::span<const float> values) {
    MapLayer layer;
    for (int p = 0; p < count(values); ++p) {
        const Vec3f point =
            body.character().space.toFile(body.character().surface.points[p].cast<double>()).cast<float>();
        layer.samples.push_back({point.x(), point.y(), point.z(), values[p]});
    }
    return layer;
}

}  // namespace sinew
