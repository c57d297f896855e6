#include "app/ui/face/face_panel.hpp"

#include "app/render/offscreen.hpp"
#include "tests/engine/face/faces.hpp"

namespace sinew::test {
namespace {

/// The face panel, its overlay and its lane on the ICT head, with a mouse and no screen.
class FaceDesk {
public:
    FaceDesk() : bench(headScene(), "") {
        ImGui::CreateContext();
        applyTheme(1);
        ImGuiIO& io = ImGui::GetIO();
        io.IniFilename = nullptr;
        io.DisplaySize = {1200, 1000};
        io.DeltaTime = 1;  // so that no two clicks are a double click
        io.Fonts->Build();
        settle();
    }
    FaceDesk(const FaceDesk&) = delete;
    FaceDesk& operator=(const FaceDesk&) = delete;
    ~FaceDesk() { ImGui::DestroyContext(); }

    void drag(const ImVec2& from, const ImVec2& to) {
        for (const auto& [at, isDown] : {std::pair{from, false}, {from, true}, {to, true}, {to, false}, {to, false}}) {
            ImGui::GetIO().MousePos = at;
            ImGui::GetIO().MouseDown[0] = isDown;
            settle();
        }
    }
    void click(const ImVec2& at) { drag(at, at); }
    [[nodiscard]] ImVec2 pixelOf(int point) const { return view().pixelOf(bench.frame()->skin[point]).value(); }
    [[nodiscard]] const FaceScene& face() const { return bench.document.scene().actor().face; }
    [[nodiscard]] Ruler ruler() const { return {bench.model().shot(), 400, 5}; }

    Workbench bench;

private:
    static Scene headScene() {
        Scene scene;
        scene.actor().rig.character = wholeBodyFile("head/ict_head.glb");
        return scene;
    }
    [[nodiscard]] ViewSpace view() const {
        const Orbit orbit = Orbit::framing(bench.body(), bench.space(), Subject::Face, 1);
        return {orbit.camera(bench.body(), bench.space(), *bench.frame()), canvas_, {400, 0}, {800, 800}};
    }
    static void window(const char* name, const ImVec2& corner, const ImVec2& size, const std::function<void()>& draw) {
        ImGui::SetNextWindowPos(corner);
        ImGui::SetNextWindowSize(size);
        ImGui::Begin(name, nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
        draw();
        ImGui::End();
    }
    /// Draws once the last edit has reached the playhead's frame.
    void settle() {
        bench.playing = false;
        for (int wait = 0;; ++wait) {
            bench.update(0);
            const Playback::Cached cached = bench.playback().at(bench.playhead());
            if (bench.model().scene == bench.document.scene() && cached.frame && !cached.stale &&
                cached.frame == bench.frame())
                break;
            if (wait == 60'000) FAIL("it never happened");
            std::this_thread::sleep_for(std::chrono::milliseconds(1));
        }
        ImGui::NewFrame();
        window("panel", {0, 0}, {328, 1000}, [&] { panel_.draw(bench); });
        window("lane", {400, 900}, {800, 60}, [&] { panel_.drawLane(bench, ruler(), 910, 930); });
        window("picture", {400, 0}, {800, 800}, [&] { (void)panel_.drawOverlay(bench, view()); });
        ImGui::EndFrame();
    }

    OffscreenContext context_;
    Canvas canvas_;
    FacePanel panel_;
};

/// The middle of a row of the panel, and of one of three columns.
ImVec2 deskCell(int column, float y) { return {62 + 102 * static_cast<float>(column), y}; }

BODY_TEST_CASE("face: the panel's buttons queue clips, which move on the timeline and undo") {
    FaceDesk desk;
    desk.click(deskCell(0, 90));
    desk.bench.seek(5);
    desk.click(deskCell(1, 119));
    REQUIRE(desk.face().clips.size() == 2);
    CHECK(desk.face().clips[0].expression == "happiness");
    CHECK(desk.face().clips[1] == FaceClip{FaceClip::Action::ShowExpression, 5, 0.4, "anger"});
    CHECK(desk.bench.model().face->spanOf(1).start == near(1.4, 1e-9));
    desk.drag({desk.ruler().xOf(45), 920}, {desk.ruler().xOf(95), 920});
    CHECK(desk.face().clips[1].frame == 55);
    desk.bench.document.undo();
    CHECK(desk.face().clips[1].frame == 5);
}

DATA_TEST_CASE("face: a unit's slider holds it, and its shapes can be edited under it") {
    FaceDesk desk;
    desk.click(deskCell(1, 27));
    desk.drag({200, 180}, {400, 180});
    CHECK(desk.face().units == NamedWeights{{"1", 1}});
    desk.click(deskCell(0, 180));
    desk.click({292, 209});
    CHECK(desk.face().mapping == std::map<std::string, NamedWeights>{{"1", {{"browInnerUp_R", 1}}}});
}

DATA_TEST_CASE("face: lip points are dragged and picked in the picture, and zones are placed there") {
    FaceDesk desk;
    desk.click(deskCell(2, 27));
    CHECK(desk.bench.display.paint != nullptr);
    const int nose = ictLandmarks()[30];
    const int cheek = ictLandmarks()[35];
    const auto zoneIsAt = [&](int point) {
        return (Vec3(desk.face().zones.at(0).centre.data()).cast<float>() - desk.bench.frame()->skin[point]).norm() <
               0.002F;
    };
    desk.click(deskCell(2, 492));
    desk.click(desk.pixelOf(nose));
    CHECK(zoneIsAt(nose));
    desk.drag(desk.pixelOf(nose), desk.pixelOf(cheek));
    CHECK(zoneIsAt(cheek));

    const int lowerLip = desk.bench.model().face->lips()->curve.points[15];
    const ImVec2 from = desk.pixelOf(lowerLip);
    desk.drag(from, {from.x, from.y + 30});
    CHECK(desk.pixelOf(lowerLip).y - from.y == near(30, 0.1));

    desk.click(deskCell(0, 127));
    for (const int number : {48, 51, 54, 57}) desk.click(desk.pixelOf(ictLandmarks()[number]));
    desk.click(deskCell(0, 143));
    CHECK(desk.face().lipPoints.size() == 4);
    desk.click(deskCell(0, 27));
    CHECK(desk.bench.display.paint == nullptr);
}

}  // namespace
}  // namespace sinew::test
