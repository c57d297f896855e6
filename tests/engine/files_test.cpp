#include "engine/core/files.hpp"

#include "engine/core/bytes.hpp"
#include "engine/formats/export/ogawa_writer.hpp"
#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

void writeStaged(OutputSet& outputs, const Path& path) {
    OutputFile file(outputs.stage(path));
    file.write("new");
    file.close();
}

TEST_CASE("outputs take their names together, or leave everything as it was") {
    const Scratch scratch;
    const Path old = scratch.write("a.txt", "old");
    for (const bool commits : {false, true}) {
        {
            OutputSet outputs;
            writeStaged(outputs, old);
            writeStaged(outputs, scratch / "deep/er/b.txt");
            if (commits) outputs.commit();
        }
        CHECK(readText(old, 1) == (commits ? "new" : "old"));
        CHECK(std::distance(std::filesystem::recursive_directory_iterator(old.parent_path()), {}) == (commits ? 4 : 1));
    }
}

TEST_CASE("an output may not replace an input, another output or a folder") {
    const Scratch scratch;
    OutputSet outputs;
    outputs.protect(scratch.write("in.obj", "v"));
    writeStaged(outputs, scratch / "sub/out.obj");
    for (const char* name : {"sub/../in.obj", "sub/out.obj", "sub"})
        CHECK_MENTIONS(errorOf([&] { (void)outputs.stage(scratch / name); }), name);
}

TEST_CASE("whatever is read while a job's outputs are open is kept, before or after it is staged") {
    const Scratch scratch;
    const Path early = scratch.write("early.txt", "kept");
    const Path late = scratch.write("late.txt", "kept");
    std::filesystem::create_symlink(early, scratch / "link.txt");
    OutputSet outputs;
    (void)readText(scratch / "link.txt", 1);
    CHECK_MENTIONS(errorOf([&] { writeStaged(outputs, early); }), "also an input");
    writeStaged(outputs, late);
    CHECK_MENTIONS(errorOf([&] { (void)readText(late, 1); }), "also an input");
    CHECK_MENTIONS(errorOf([&] { outputs.commit(); }), "also an input");
}

TEST_CASE("a pattern fills in the frame and the tile, and nothing else") {
    CHECK(PathPattern("take#2/{} %d.<UDIM>.####.exr").at(7, 1012) == "take#2/{} %d.1012.0007.exr");
    CHECK(PathPattern("a.##.png").at(1001) == "a.1001.png");
    CHECK_MENTIONS(errorOf([] { PathPattern("a.png").requireRoomFor(2); }), "####");
}

TEST_CASE("sample keys are those that Alembic writes") {
    CHECK(murmurHash(bytesOf(std::array{3})) == Digest{0x4848de7f7bd2a13b, 0xfa2d406c5c866ea8});
    CHECK(murmurHash(bytesOf(std::array<float, 9>{0, 0, 0, 0, 1, 0, 1, 0, 0})) ==
          Digest{0x79a291cb87e93765, 0xd29a60744ed5e35b});
}

}  // namespace
}  // namespace sinew::test
