#include "engine/formats/bvh.hpp"

#include <rapidcheck.h>

#include <regex>

#include "engine/core/text.hpp"
#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

const std::string kClip = R"(HIERARCHY
ROOT base
{
  OFFSET 0 0 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT tip
  {
    OFFSET 2.0 0 0
    CHANNELS 3 Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 1 0 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.04
0 0 0 0 0 0 0 0 0
1.5 0 0 90 0 0 0 0 0
)";

std::string clipWith(const char* pattern, const char* replacement) {
    return std::regex_replace(kClip, std::regex(pattern), replacement);
}

std::string bvhError(const std::string& text) {
    return errorOf([&] { (void)parseBvh(text, "walk.bvh", ignoreWarning); });
}

TEST_CASE("a BVH reads the same however it was saved") {
    const Scratch scratch;
    for (const std::string& text :
         {kClip, clipWith("\n", "\r\n"), clipWith("\n", "\r"), clipWith("\n", " \n\n"), clipWith(" ", "\t"),
          clipWith("\\.", ","), clipWith("\n *\\{", " {"), clipWith("Frames:", "Frames :"), lowerCase(kClip),
          "\xEF\xBB\xBF" + kClip, "Take 3\n" + kClip, kClip.substr(0, kClip.size() - 1)}) {
        INFO(text);
        const BvhClip clip = readBvh(scratch.write("walk.bvh", text), ignoreWarning);
        CHECK(clip.frameTime == 0.04);
        CHECK(clip.joints[1].name == "tip");
        CHECK((clip.pose(1)[1].translation - Vec3(1.5, 2, 0)).norm() < 1e-12);
    }
}

TEST_CASE("a faulty BVH is refused with its name and line") {
    CHECK_MENTIONS(bvhError(clipWith("90", "ninety")), "walk.bvh:20");
    CHECK_MENTIONS(bvhError(clipWith("90", "nan")), "walk.bvh:20");
    CHECK_MENTIONS(bvhError(clipWith("90 0", "90")), "walk.bvh:20");
    CHECK_MENTIONS(bvhError(clipWith("Xposition", "Wposition")), "walk.bvh:5");
    CHECK_MENTIONS(bvhError(clipWith("0.04", "0")), "walk.bvh:18");
    CHECK_MENTIONS(bvhError(clipWith("Frames: 2", "Frames: 99999999999")), "walk.bvh:17");
    std::string deep = "HIERARCHY\nROOT a\n{\nOFFSET 0 0 0\n";
    for (int i = 0; i < 100000; ++i) deep += "JOINT a\n{\nOFFSET 0 0 0\n";
    CHECK_MENTIONS(bvhError(deep), std::to_string(kMostBvhJoints));
}

TEST_CASE("a BVH with any byte changed or its end cut off gives finite poses or an Error") {
    CHECK(rc::check([](unsigned place, char byte, bool cut) {
        std::string text = kClip;
        text[place % text.size()] = byte;
        if (cut) text.resize(place % text.size());
        try {
            const BvhClip clip = parseBvh(text, "walk.bvh", ignoreWarning);
            for (const Rigid& joint : clip.pose(clip.frameCount - 1)) RC_ASSERT(joint.translation.allFinite());
        } catch (const Error& error) {
            RC_ASSERT(std::string(error.what()).starts_with("walk.bvh"));
        }
    }));
}

DATA_TEST_CASE("the quirky clips pose as the clean one does") {
    const BvhClip clean = readBvh(data("quirks/clean.bvh"), ignoreWarning);
    for (const std::string name :
         {"rotation_orders", "six_channels", "names_with_spaces", "tiny_exponents", "decimal_comma", "extra_row"}) {
        INFO(name);
        const BvhClip clip = readBvh(data("quirks/" + name + ".bvh"), ignoreWarning);
        REQUIRE(clip.frameCount == 6);
        REQUIRE(clip.joints.size() == 17);
        for (int frame = 0; frame < 6; ++frame)
            for (int j = 0; j < 17; ++j)
                CHECK((clip.pose(frame)[j].translation - clean.pose(frame)[j].translation).norm() < 0.001);
    }
}

}  // namespace
}  // namespace sinew::test
