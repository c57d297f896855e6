#include "engine/animation/retarget/capture_repair.hpp"

#include "tests/engine/retarget/clips.hpp"

namespace sinew::test {
namespace {

constexpr int kSwingFrames = 60;

/// Three limbs of three joints from one root, which all swing smoothly but for `fault`.
BvhClip swingingStar(unsigned seed, const std::function<void(int frame, LocalPose&)>& fault) {
    Dice dice(seed);
    Skeleton star{{"root", -1, {}}};
    std::vector<Vec3> swings{dice.vector()};
    for (int j = 1; j < 10; ++j) {
        star.push_back({fmt::format("j{}", j), j % 3 == 1 ? 0 : j - 1, {.translation = dice.vector()}});
        swings.push_back(dice.vector());
    }
    return clipOf(star, kSwingFrames, [&](int frame) {
        LocalPose pose(star.size());
        for (int j = 0; j < count(pose); ++j)
            pose[j].rotation = fromRotationVector(swings[j] * std::sin(frame / 12.0) / 2);
        fault(frame, pose);
        return pose;
    });
}

double fastestTurn(const BvhClip& clip, int joint) {
    double fastest = 0;
    for (int f = 1; f < clip.frameCount; ++f)
        fastest = std::max(fastest, clip.pose(f)[joint].rotation.angularDistance(clip.pose(f - 1)[joint].rotation));
    return fastest;
}

TEST_CASE("a spike of any joint is bridged and named, and a sound clip is left as it is") {
    for (unsigned seed = 0; seed < 30; ++seed) {
        CAPTURE(seed);
        const auto joint = static_cast<int>(seed % 10);
        const auto first = static_cast<int>(5 + seed);
        const int last = first + static_cast<int>(seed % 3);
        BvhClip sound = swingingStar(seed, [](int, LocalPose&) {});
        CHECK(repairCapture(sound, findTakeStarts(sound)).empty());
        BvhClip spiked = swingingStar(seed, [&](int frame, LocalPose& pose) {
            if (frame < first || frame > last) return;
            if (seed == 0)
                pose[0].translation.y() += 0.8;
            else
                pose[joint].rotation *= fromRotationVector(Dice(seed).vector().normalized() * (0.8 + seed / 13.0));
        });
        const std::vector<CaptureRepair> repairs = repairCapture(spiked, findTakeStarts(spiked));
        REQUIRE(repairs.size() == 1);
        CHECK_MENTIONS(describeRepairs(spiked, repairs),
                       fmt::format("spike of \"{}\" at sample {}", spiked.joints[joint].name, first));
        CHECK(findTakeStarts(spiked).size() == 1);
        for (int f = 0; f < kSwingFrames; ++f)
            CHECK(spiked.pose(f)[joint].rotation.angularDistance(sound.pose(f)[joint].rotation) < kDegree);
    }
}

TEST_CASE("a flipped limb is eased over, and a cut of the whole figure stays") {
    const auto turned = [](std::vector<int> joints) {
        return swingingStar(1, [&](int frame, LocalPose& pose) {
            for (const int j : joints)
                if (frame >= 30) pose[j].rotation *= fromRotationVector({0, 3, 0});
        });
    };
    BvhClip flipped = turned({4, 6});
    const BvhClip before = flipped;
    CHECK(repairCapture(flipped, findTakeStarts(flipped)).size() == 2);
    CHECK(fastestTurn(flipped, 4) < 25 * kDegree);
    for (const int frame : {15, 45})
        CHECK(flipped.pose(frame)[6].translation.isApprox(before.pose(frame)[6].translation, 1e-9));
    BvhClip cut = turned({1, 4, 7});
    CHECK(repairCapture(cut, findTakeStarts(cut)).empty());
    CHECK(findTakeStarts(cut) == std::vector{0, 30});
}

DATA_TEST_CASE("the dancer's thigh no longer flips, and the other captures need no repair of a limb") {
    for (const std::string& name : kClips) {
        INFO(name);
        BvhClip clip = readBvh(clipFile(name), ignoreWarning);
        const std::vector<CaptureRepair> repairs = repairCapture(clip, findTakeStarts(clip));
        CHECK(repairs.empty() == (name != "cmu_dance"));
    }
    const Figure& figure = figureOf(wholeBodyFile());
    std::string report;
    const MotionPtr motion = motionFromClip(readBvh(clipFile("cmu_dance"), ignoreWarning), figure, {},
                                            [&](const std::string& text) { report += text; });
    CHECK_MENTIONS(report, "spike of \"RightUpLeg\" at sample 122");
    CHECK(motion->takeAt(1).end == motion->duration());
    const auto onPelvis = [&](const Pose& pose, const Limb& leg) {
        return pose[figure.tetrapod.hips].rotation.conjugate() * pose[leg.upper].rotation;
    };
    double fastest = 0;
    for (int frame = 2; frame < 24 * motion->duration(); ++frame) {
        const Pose before = poseAt(figure, *motion, (frame - 1) / 24.0);
        const Pose now = poseAt(figure, *motion, frame / 24.0);
        for (const Limb& leg : figure.tetrapod.legs)
            fastest = std::max(fastest, onPelvis(now, leg).angularDistance(onPelvis(before, leg)));
    }
    MESSAGE("a thigh turns by at most ", fastest / kDegree, " degrees a frame");
    CHECK(fastest < 45 * kDegree);
}

}  // namespace
}  // namespace sinew::test
