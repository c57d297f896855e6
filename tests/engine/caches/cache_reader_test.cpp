#include "engine/formats/cache/cache_reader.hpp"

#include <nlohmann/json.hpp>

#include "engine/core/bytes.hpp"
#include "engine/formats/alembic_character.hpp"
#include "engine/formats/cache/alembic_scene.hpp"
#include "engine/formats/export/cache_writer.hpp"
#include "engine/formats/export/ogawa_writer.hpp"
#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

template <class Vector>
void checkNumbers(const Vector& found, const nlohmann::json& expected) {
    for (int i = 0; i < found.size(); ++i) CHECK(found[i] == doctest::Approx(expected[i].get<double>()).epsilon(1e-5));
}

void checkSample(const AlembicScene& scene, const AlembicScene::Mesh& mesh, const nlohmann::json& check) {
    const double time = check["time"];
    const Eigen::Affine3d world = scene.worldTransforms(time)[mesh.node];
    const std::vector<Vec3f> points = scene.points(mesh, time);
    for (const auto& item : check["world_positions"].items())
        checkNumbers(Vec3(world * points.at(std::stoi(item.key())).cast<double>()), item.value());
    const Polygons polygons = scene.polygons(mesh, time, true, ignoreWarning);
    for (int c = 0; c < count(check["first_face"]); ++c) CHECK(polygons.cornerPoints.at(c) == check["first_face"][c]);
    if (!check["params"].contains("uv") || metadataValue(mesh.sets.at(0).values.metadata, "geoScope") != "fvr") return;
    for (const auto& item : check["params"]["uv"].items())
        checkNumbers(polygons.uvs[polygons.cornerUvs.at(std::stoi(item.key()))], item.value());
}

DATA_TEST_CASE("Alembic's times, points, faces and UVs are those that the official library reads") {
    const auto files = nlohmann::json::parse(readText(data("alembic/expected.json"), 10))["files"];
    for (const auto& file : files.items()) {
        if (file.value().contains("error")) continue;
        INFO(file.key());
        const AlembicScene scene(data("alembic/" + file.key()));
        REQUIRE(scene.meshes.size() == file.value()["meshes"].size());
        for (int m = 0; m < count(scene.meshes); ++m) {
            const nlohmann::json& expected = file.value()["meshes"][m];
            for (int i = 0; i < count(expected["times"]); ++i)
                CHECK(scene.meshes[m].points.sampling->at(i) == doctest::Approx(expected["times"][i].get<double>()));
            for (const nlohmann::json& check : expected["checks"]) checkSample(scene, scene.meshes[m], check);
        }
    }
}

DATA_TEST_CASE("closed Alembic meshes face outward, mirrored instances included") {
    for (const char* name : {"hierarchy.abc", "maya_face_sets.abc", "blender_cube.abc"}) {
        Character character = readAlembicCharacter(data(std::string("alembic/") + name), ignoreWarning);
        character.triangulate();
        std::vector<std::vector<Triangle>> byMesh(character.meshes.size());
        for (int t = 0; t < count(character.surface.triangles); ++t)
            byMesh[character.triangleOrigins[t].mesh].push_back(character.surface.triangles[t]);
        for (const auto& triangles : byMesh) CHECK(enclosedVolume(character.surface.points, triangles) > 0);
    }
}

/// Three frames of a triangle that moves along X, from frame -1.
Path writeTriangle(const Scratch& scratch, const std::string& name) {
    const std::vector<Vec3f> rest{Vec3f::Zero(), Vec3f::UnitY(), Vec3f::UnitZ()};
    const CacheLayout layout{{{"tri", {{3}, {0, 1, 2}, {}, {}}, rest, {}}}, -1, 3, 30, 1, {}};
    OutputSet outputs;
    const auto writer = openCache(scratch / name, layout, outputs);
    for (MeshSample sample{rest, rest, rest, {}}; sample.points[0].x() < 3;) {
        writer->write({&sample, 1});
        for (Vec3f& point : sample.points) point.x() += 1;
    }
    writer->finish();
    outputs.commit();
    return scratch / name;
}

TEST_CASE("every cache reads back as it was written") {
    const Scratch scratch;
    for (const std::string name : {"a.abc", "a.PC2", "a.mdd", "a 1.###.obj"}) {
        const auto cache = readCache(writeTriangle(scratch, name));
        CHECK(cache->frames == (name == "a.mdd" ? std::vector{1.0, 2.0, 3.0} : std::vector{-1.0, 0.0, 1.0}));
        CHECK(cache->fps.value_or(30) == 30);
        CHECK(cache->points(2) == std::vector{Vec3f(2, 0, 0), Vec3f(2, 1, 0), Vec3f(2, 0, 1)});
    }
}

TEST_CASE("a damaged cache gives an Error or finite points") {
    const Scratch scratch;
    std::mt19937 random(1);
    for (const char* name : {"a.abc", "a.pc2", "a.mdd"}) {
        const std::string sound = readBytes(writeTriangle(scratch, name), 1);
        CHECK_MENTIONS(errorOf([&] { (void)readCache(scratch.write(name, sound.substr(0, sound.size() - 1))); }),
                       "truncated");
        for (int trial = 0; trial < 500; ++trial) {
            std::string bytes = sound;
            bytes[random() % bytes.size()] = static_cast<char>(random());
            const std::string message = errorOf([&] {
                const Vec3f point = readCache(scratch.write(name, bytes))->points(0).at(0);
                CHECK(point.allFinite());
            });
            CHECK((message == "no error" || message.find(name) != std::string::npos));
        }
    }
}

TEST_CASE("an archive whose shared groups describe a vast tree is refused") {
    const Scratch scratch;
    OutputSet outputs;
    OgawaWriter file(outputs.stage(scratch / "a.abc"));
    Bytes headers;
    for (const char* name : {"a", "b"}) headers.put<std::uint32_t>(1).text(name).put<std::uint8_t>(0);
    const OgawaWriter::Reference names = file.data(headers, bytesOf(std::array<char, 32>{}));
    OgawaWriter::Reference object = 0;
    for (int depth = 0; depth < 60; ++depth)
        object = file.group(std::array<OgawaWriter::Reference, 4>{0, object, object, names});
    const OgawaWriter::Reference zero = file.data(Bytes().put(0));
    constexpr OgawaWriter::Reference kNone = OgawaWriter::kEmptyData;
    file.finish(file.group(std::array{zero, zero, object, kNone, kNone, kNone}));
    outputs.commit();
    CHECK_MENTIONS(errorOf([&] { (void)readCache(scratch / "a.abc"); }), "50000 objects");
}

}  // namespace
}  // namespace sinew::test
