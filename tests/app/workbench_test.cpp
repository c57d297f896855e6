#include "app/ui/workbench.hpp"

#include "app/render/picking.hpp"
#include "engine/scene/scene_backup.hpp"
#include "engine/scene/scene_file.hpp"
#include "tests/support/shots.hpp"

namespace sinew::test {
namespace {

Scene armScene() {
    Scene scene;
    scene.actor().rig.character = example("arm.fbx");
    scene.actor().motion = example("range_of_motion.bvh");
    return scene;
}

/// Lets a clock run until `isDone`. The limit only keeps a fault from hanging the tests.
template <class IsDone>
void runUntil(Workbench& bench, const IsDone& isDone) {
    static double now = 0;
    for (int i = 0; i < 60'000; ++i) {
        bench.update(now += 0.01);
        if (isDone()) return;
        std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    FAIL("it never happened");
}

void showFreshFrame(Workbench& bench, int number) {
    bench.playing = false;
    bench.seek(number);
    runUntil(bench, [&] {
        const Playback::Cached cached = bench.playback().at(number);
        return bench.model().scene == bench.document.scene() && cached.frame && !cached.stale &&
               cached.frame == bench.frame();
    });
}

TEST_CASE("playing shows the frames that a bake would write") {
    Workbench bench(armScene(), "");
    runUntil(bench, [&] { return bench.playhead() >= 20; });
    showFreshFrame(bench, 20);
    CHECK(bench.frame()->skin == play(bench.document.model(), 20).back().skin);
}

TEST_CASE("an edit during play shows after the frame that was under way, and leaves earlier frames stale") {
    Workbench bench(armScene(), "");
    const int biceps = muscleNamed(bench.body(), "biceps_long_head_l");
    runUntil(bench, [&] { return bench.playhead() >= 30; });
    bench.document.set("muscles.biceps_long_head_l.activation", "0.75");
    runUntil(bench, [&] { return bench.model().scene == bench.document.scene(); });
    const int edited = bench.playhead();
    runUntil(bench, [&] { return bench.playhead() > edited + 1; });
    CHECK(bench.frame()->activations[biceps] == 0.75F);
    CHECK(!bench.frame()->startsSegment);
    CHECK(bench.playback().at(2).stale);
}

TEST_CASE("a skin edit keeps the muscles, and gives the frames that a bake would write") {
    Workbench bench(armScene(), "");
    bench.loop = FrameRange{1, 20};
    runUntil(bench, [&] { return bench.playhead() == 20; });
    showFreshFrame(bench, 1);
    const auto before = bench.playback().at(20).frame;
    bench.document.set("skin.sliding", "2");
    showFreshFrame(bench, 1);
    runUntil(bench, [&] { return !bench.playback().at(20).stale; });
    const auto after = bench.playback().at(20).frame;
    CHECK(after->muscleSteps == before->muscleSteps);
    CHECK(after->skin != before->skin);
    CHECK(after->skin == play(bench.document.model(), 20).back().skin);
    CHECK(bench.playback().at(21).frame == nullptr);

    bench.document.set("muscles.*.activation", "1");
    showFreshFrame(bench, 18);
    CHECK(bench.frame()->activations[0] == 1);
    CHECK(!bench.frame()->startsSegment);
}

TEST_CASE("the picture flips to plain skinning and to the saved take") {
    Workbench bench(armScene(), "");
    bench.document.set("muscles.*.activation", "1");
    showFreshFrame(bench, 1);
    bench.comparison.isOn = true;
    runUntil(bench, [&] { return bench.picture().frame != bench.frame(); });
    Scene plain = armScene();
    plain.actor().set("skin.blend", "0");
    CHECK(farthestApart(bench.picture().frame->skin, play(compile(plain, ignoreWarning, &bench.model()), 1)[0].skin) <
          1e-6);
    bench.comparison.reference = Comparison::kSavedTake;
    runUntil(bench, [&] { return bench.picture().model->scene == armScene(); });
    CHECK(bench.picture().frame->skin == play(bench.picture().model, 1)[0].skin);
}

TEST_CASE("a cancelled load leaves the scene as it was") {
    Workbench bench(armScene(), "");
    bench.document.set("surface.subdivision", "2");
    bench.update(0);
    bench.document.cancelLoading();
    showFreshFrame(bench, 2);
    CHECK(bench.document.scene() == armScene());
    CHECK(bench.model().surface->isPlain());
}

TEST_CASE("a change of look simulates nothing again") {
    Workbench bench(armScene(), "");
    showFreshFrame(bench, 5);
    const auto before = bench.frame();
    bench.document.set("micro.strength", "2");
    showFreshFrame(bench, 5);
    CHECK(bench.frame() == before);
}

TEST_CASE("the frames kept stay within their budget, around the playhead") {
    const auto model = compile(armScene(), ignoreWarning);
    Playback playback(model, 10 * model->shapeDeltas.size() * sizeof(Vec3f));
    for (int number = 1; number <= 40; ++number) {
        playback.setPlayhead(number, true);
        while (!playback.isPlayable(number) && playback.failure().empty()) std::this_thread::yield();
        CHECK(playback.frames().size() <= 10);
    }
    CHECK(playback.at(40).frame != nullptr);
}

TEST_CASE("the first edit at a paused playhead simulates no frame before it") {
    Scene scene = armScene();
    const auto model = compile(scene, ignoreWarning);
    Playback playback(model, 1'000'000'000);
    const auto waitFor = [&](int number) {
        while ((!playback.at(number).frame || playback.at(number).stale) && playback.failure().empty())
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
    };
    playback.setLoop(FrameRange{1, 15});
    waitFor(15);
    playback.setPlayhead(13, false);
    playback.setLoop(std::nullopt);
    waitFor(playback.frames().rbegin()->first + 2);
    scene.actor().set("muscles.*.activation", "1");
    playback.setModel(compile(scene, ignoreWarning, model.get()));
    waitFor(13);
    CHECK(playback.at(13).frame->activations[0] == 1);
    CHECK(!playback.at(13).frame->startsSegment);
    CHECK(playback.at(12).stale);
}

TEST_CASE("a failed solve is shown, and an undo recovers from it") {
    Workbench bench(armScene(), "");
    bench.document.set("solver.tolerance", "1e-25");
    runUntil(bench, [&] { return bench.notice.has_value(); });
    CHECK_MENTIONS(bench.notice->text, "residual");
    REQUIRE(bench.leadMuscle() >= 0);
    CHECK_MENTIONS(bench.notice->text, bench.body().muscleNames[bench.leadMuscle()]);
    bench.document.undo();
    showFreshFrame(bench, 9);
    CHECK(!bench.notice);
}

TEST_CASE("a bad file is named, and the scene, its file and its history stay as they were") {
    const Scratch scratch;
    Workbench bench(armScene(), scratch / "mine.json");
    bench.document.set("skin.blend", "0.5");
    showFreshFrame(bench, 1);
    const Scene before = bench.document.scene();
    for (const Path& file : {scratch.write("bad.bvh", "HIERARCHY"), scratch.write("bad.glb", "glTF"),
                             scratch.write("bad.json", R"({"sinew_scene": 1, "character": "bad.glb"})")}) {
        bench.notice.reset();
        bench.attempt([&] { bench.document.open(file); });
        runUntil(bench, [&] { return bench.notice.has_value(); });
        CHECK_MENTIONS(bench.notice->text, "bad.");
        CHECK(bench.document.scene() == before);
        CHECK(bench.document.path() == scratch / "mine.json");
    }
    bench.document.undo();
    CHECK(bench.document.scene() == armScene());
}

TEST_CASE("one drag is one undo step, and saving marks the scene clean") {
    const Scratch scratch;
    Document document(armScene(), "");
    for (const char* value : {"0.9", "0.8", "0.7"}) document.set("skin.blend", value, 17);
    document.save(scratch / "a.json");
    CHECK(document.isSaved());
    CHECK(readScene(scratch / "a.json").actor().settings().skinBlend == 0.7);
    document.undo();
    CHECK(document.scene().actor().settings().skinBlend == 1);
    CHECK(document.path() == scratch / "a.json");
    CHECK(!document.isSaved());
    document.redo();
    CHECK(document.isSaved());
}

TEST_CASE("a window knows of another's save, keeps it as a backup, and knows what an open would drop") {
    const Scratch scratch;
    const Path file = scratch / "a.json";
    Document first(armScene(), "");
    first.save(file);
    Document second(readScene(file), file);
    first.set("skin.blend", "0.25");
    CHECK(first.losesWorkTo(example("arm.fbx")));
    CHECK(!first.losesWorkTo(example("range_of_motion.bvh")));
    CHECK(first.save(file).empty());
    CHECK(!first.losesWorkTo(example("arm.fbx")));
    CHECK(!first.hasChangedOnDisk(file));
    CHECK(second.hasChangedOnDisk(file));
    CHECK(readScene(second.save(file)).actor().settings().skinBlend == 0.25);
    CHECK(first.hasChangedOnDisk(file));

    const std::string commented = "// tuned by hand\n" + textOnDisk(file);
    Document third(readScene(scratch.write("a.json", commented)), file);
    CHECK(textOnDisk(third.save(file)) == commented);
    CHECK(third.save(file).empty());
}

TEST_CASE("a ray picks the muscle and the skin that it meets first") {
    const BodyPtr body = bodyOf(example("arm.fbx"));
    const auto model = modelOf(body, bentElbow(*body, 0));
    const Frame frame = play(model, 1)[0];
    const Vec3f middle = (Vec3(0.35, 1.4, 0) - frame.origin).cast<float>();
    CHECK(body->muscleNames.at(pickMuscle(*model, frame, middle + Vec3f::UnitZ(), -Vec3f::UnitZ()))
              .starts_with("biceps"));
    CHECK(body->muscleNames.at(pickMuscle(*model, frame, middle - Vec3f::UnitZ(), Vec3f::UnitZ()))
              .starts_with("triceps"));
    CHECK(pickMuscle(*model, frame, middle + Vec3f::UnitZ(), Vec3f::UnitY()) == -1);
    const Vec3f offset = pickSkin(*model->surface, frame, middle + Vec3f::UnitZ(), -Vec3f::UnitZ())
                             .value()
                             .centre(*model->surface, frame) -
                         middle;
    CHECK(offset.head<2>().norm() < 1e-5);
    CHECK(offset.z() > 0.04);
}

}  // namespace
}  // namespace sinew::test
