#include "app/ui/files/file_actions.hpp"
#include "app/ui/theme.hpp"
#include "tests/support/support.hpp"

namespace sinew::test {
namespace {

/// Drops the file on the example arm, and clicks that button of the dialog, counted from 0.
Scene afterDropping(const Path& file, int button) {
    const Scratch scratch;
    setenv("XDG_STATE_HOME", (scratch / "state").c_str(), 1);
    Scene scene;
    scene.actor().rig.character = example("arm.fbx");
    Workbench bench(scene, "");
    ImGui::CreateContext();
    applyTheme(1);
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.DisplaySize = {1200, 1000};
    io.Fonts->Build();
    FileActions files(bench);
    files.drop(file);
    for (int frame = 0; frame < 8; ++frame) {
        io.MouseDown[0] = frame == 5;
        ImGui::NewFrame();
        io.MousePos = {600 + em(6.5F * static_cast<float>(button) - 16.3F), 500 + em(1.8F)};
        files.drawDialogs(false);
        ImGui::EndFrame();
    }
    ImGui::DestroyContext();
    return bench.document.scene();
}

TEST_CASE("a dropped model becomes what the dialog is told") {
    const Path box = example("box.obj");
    CHECK(afterDropping(box, 0).actor().rig.character == box);
    CHECK(afterDropping(box, 1).actorLabels() == std::vector<std::string>{"arm", "box"});
    CHECK(afterDropping(box, 2).actor().motion == box);
    CHECK(afterDropping(box, 3).colliders == std::vector{Collider{box}});
    CHECK(afterDropping(box, 4).camera == box);
    CHECK(afterDropping(example("sit.bvh"), 3).actor().motion == example("sit.bvh"));
}

}  // namespace
}  // namespace sinew::test
