#include "app/ui/files/file_actions.hpp"

#include <utility>

#include "app/examples.hpp"
#include "app/ui/widgets.hpp"
#include "engine/formats/cache/cache_reader.hpp"
#include "engine/formats/character_reader.hpp"
#include "engine/rigging/build_body.hpp"
#include "engine/scene/face_channel.hpp"
#include "engine/scene/scene_backup.hpp"
#include "engine/scene/scene_file.hpp"

namespace sinew {

namespace {

struct Import {
    const char* label;
    void (*apply)(Scene&, const Path&);
};
/// The drop dialog offers the first three.
constexpr std::array kImports{
    Import{"Import a motion...",
           [](Scene& scene, const Path& file) {
               scene.actor().motion = file;
               scene.actor().take.clear();
               scene.actor().jointMap.clear();
           }},
    Import{"Import a prop...", [](Scene& scene, const Path& file) { scene.colliders.push_back({file}); }},
    Import{"Import a camera...", [](Scene& scene, const Path& file) { scene.camera = file; }},
    Import{"Import a face track...", [](Scene& scene, const Path& file) { setTrack(scene.actor().face, file); }},
    Import{"Import a render mesh...", [](Scene& scene, const Path& file) { scene.actor().renderMesh = file; }},
    Import{"Import a groom...", [](Scene& scene, const Path& file) { scene.actor().rig.groom = file; }},
    Import{"Import a saved species...", [](Scene& scene, const Path& file) { scene.actor().rig.setSpecies(file); }},
    Import{"Import modelled muscles...", [](Scene& scene, const Path& file) { scene.actor().rig.muscles = file; }},
    Import{"Import modelled bones...", [](Scene& scene, const Path& file) { scene.actor().rig.bones = file; }}};

std::string savedText(const Path& path, const Path& backup) {
    return "Saved " + path.string() + (backup.empty() ? "" : "; what it held is kept as " + backup.filename().string());
}

}  // namespace

FileActions::FileActions(Workbench& bench) : bench_(bench) {
    offersRecovery_ = abandoned_.emplace(folder_).adoptAbandoned();
    if (!bench.document.path().empty()) bench.attempt([&] { addRecentFile(folder_, bench.document.path()); });
}

void FileActions::drop(const Path& file) {
    dropped_ = file;
    asksAboutDrop_ = isCharacterFile(file);
    if (!asksAboutDrop_) open(file);
}

void FileActions::drawDropDialog(bool enterPressed) {
    const bool opens = std::exchange(asksAboutDrop_, false);
    if (!beginDialog("What is this file?", opens, 41)) return;
    hint(dropped_.filename().string());
    ImGui::Dummy({0, em(0.4F)});
    const auto choice = [&](const char* label, const char* tip, bool isUsual = false) {
        if (!isUsual) ImGui::SameLine();
        const bool isChosen = toolButton(label, tip, isUsual, em(6)) || (isUsual && enterPressed && !opens);
        if (isChosen) ImGui::CloseCurrentPopup();
        return isChosen;
    };
    if (choice(isCacheFile(dropped_) ? "Open" : "Character", "For the actor in hand", true)) open(dropped_);
    if (choice("New actor", "Beside those in the scene")) bench_.attempt([&] { bench_.document.addActor(dropped_); });
    for (int i = 0; const char* label : {"Motion", "Prop", "Camera"}) {
        if (choice(label, "")) bench_.edit([&](Scene& scene) { kImports[i].apply(scene, dropped_); });
        ++i;
    }
    endDialog();
}

void FileActions::saveTuning(const Path& path) {
    bench_.edit([&](Scene& scene) {
        OutputSet outputs;
        protectInputs(scene, outputs, path);
        outputs.protect(bench_.document.path());
        const Path backup = saveRig(scene.actor(), path, outputs);
        outputs.commit();
        bench_.notice = {Notice::Kind::Done, savedText(path, backup)};
    });
}

void FileActions::open(const Path& file) {
    toOpen_ = file;
    if (bench_.attempt([&] { asksToOpen_ = bench_.document.losesWorkTo(file); }) && !asksToOpen_) load(file);
}

void FileActions::load(const Path& file) {
    bench_.attempt([&] {
        bench_.document.open(file);
        addRecentFile(folder_, file);
    });
}

void FileActions::chooseFile() {
    import_ = nullptr;
    openDialog_.open(std::filesystem::current_path() / "");
}

void FileActions::saveTo(const Path& path) {
    toReplace_ = path;
    asksToReplace_ = bench_.document.hasChangedOnDisk(path);
    if (!asksToReplace_) write(path);
}

void FileActions::write(const Path& path) {
    const std::function<void()> next = std::exchange(onceSaved_, nullptr);
    bench_.attempt([&] {
        const Path backup = bench_.document.save(path);
        bench_.notice = {Notice::Kind::Done, savedText(path, backup)};
        if (next) next();
        addRecentFile(folder_, path);
    });
}

void FileActions::save(bool renames) {
    const Path& path = bench_.document.path();
    if (path.empty() || renames) return saveDialog_.open(path.empty() ? "scene.json" : path);
    saveTo(path);
}

void FileActions::saveSpecies(const Path& path) {
    bench_.attempt([&] {
        const Model& model = bench_.model();
        OutputSet outputs;
        protectInputs(model.scene, outputs);
        outputs.protect(bench_.document.path());
        writeText(outputs, path, speciesTextOf(*model.body, model.scene.actor().rig, model.settings));
        outputs.commit();
        bench_.notice = {Notice::Kind::Done, "Saved " + path.string()};
    });
}

void FileActions::editJoints() {
    const Document& document = bench_.document;
    const Path& clip = document.refusedMotion().empty() ? document.scene().actor().motion : document.refusedMotion();
    bench_.attempt([&] {
        if (clip.empty()) throw Error("Joints are mapped from a clip. Open one first.");
        joints_.open(bench_.model(), clip);
    });
}

void FileActions::quit() {
    autosave_.discard();
    hasQuit_ = true;
}

void FileActions::askToQuit() {
    asksToQuit_ = !bench_.document.isSaved() || exporter.isRunning();
    if (!asksToQuit_) quit();
}

void FileActions::drawMenu() {
    if (ImGui::MenuItem("Open...", "Ctrl+O")) chooseFile();
    if (ImGui::BeginMenu("Open recent")) {
        const std::vector<Path> files = recentFiles(folder_);
        if (files.empty()) colouredText(kQuietText, "Nothing yet");
        for (const Path& file : files) {
            ImGui::PushID(file.c_str());
            if (ImGui::Selectable("##recent")) open(file);
            ImGui::PopID();
            ImGui::SameLine(em(0.8F));
            colouredText(kText, file.filename().string());
            ImGui::SameLine();
            colouredText(kQuietText, file.parent_path().string());
        }
        ImGui::EndMenu();
    }
    if (ImGui::BeginMenu("Examples")) {
        for (const Example& example : kExamples)
            if (ImGui::MenuItem(example.label)) open(characterPath(example.name));
        ImGui::EndMenu();
    }
    ImGui::Separator();
    const auto importItem = [&](const char* label, std::function<void(const Path&)> action) {
        if (!ImGui::MenuItem(label)) return;
        chooseFile();
        import_ = std::move(action);
    };
    importItem("Add an actor...", [this](const Path& file) { bench_.document.addActor(file); });
    for (const Import& entry : kImports)
        importItem(entry.label,
                   [this, entry](const Path& file) { bench_.edit([&](Scene& scene) { entry.apply(scene, file); }); });
    importItem("Import a sculpt of this frame...", [this](const Path& file) { sculpt_ = file; });
    if (ImGui::MenuItem("Map the clip's joints...", "Ctrl+J")) editJoints();
    ImGui::Separator();
    if (ImGui::MenuItem("Save", "Ctrl+S")) save(false);
    if (ImGui::MenuItem("Save as...", "Ctrl+Shift+S")) save(true);
    if (ImGui::MenuItem("Save the tuning as a rig...")) {
        const Actor& actor = bench_.document.scene().actor();
        rigDialog_.open(actor.rigFile.empty() ? Path(actor.label() + ".rig.json") : actor.rigFile);
    }
    if (ImGui::MenuItem("Save the anatomy as a species...")) speciesDialog_.open("species.json");
    if (ImGui::MenuItem("Export...", "Ctrl+E")) exporter.open(bench_);
    ImGui::Separator();
    if (ImGui::MenuItem("Quit", "Ctrl+Q")) askToQuit();
}

void FileActions::drawButtons() {
    Document& document = bench_.document;
    if (flatButton(fmt::format("File  {}", icon::kMore), "")) ImGui::OpenPopup("file");
    ImGui::SetNextWindowPos({ImGui::GetItemRectMin().x, ImGui::GetItemRectMax().y + em(0.3F)}, ImGuiCond_Appearing);
    if (ImGui::BeginPopup("file")) {
        drawMenu();
        ImGui::EndPopup();
    }
    ImGui::SameLine(0, em(0.6F));
    if (flatButton(icon::kOpen,
                   "Open a scene, a character, a clip or a face track; or drop one on the window (Ctrl+O)"))
        chooseFile();
    ImGui::SameLine(0, 2);
    if (flatButton(icon::kSave, document.isSaved() ? "Save the scene (Ctrl+S)" : "Save the changes (Ctrl+S)",
                   document.isSaved() ? kText : kAccent))
        save(false);
    ImGui::SameLine(0, em(0.6F));
    if (flatButton(icon::kUndo, "Undo (Ctrl+Z)", document.canUndo() ? kText : kFill)) document.undo();
    ImGui::SameLine(0, 2);
    if (flatButton(icon::kRedo, "Redo (Ctrl+Shift+Z)", document.canRedo() ? kText : kFill)) document.redo();
}

void FileActions::drawSaveButton(const char* label, bool enterPressed, std::function<void()> next) {
    if (toolButton(label, "", true, em(8)) || enterPressed) {
        onceSaved_ = std::move(next);
        save(false);
        ImGui::CloseCurrentPopup();
    }
    ImGui::SameLine();
}

void FileActions::drawOpenDialog(bool enterPressed) {
    const bool opens = std::exchange(asksToOpen_, false);
    if (!beginDialog("Save the changes first?", opens)) return;
    hint(
        fmt::format("The scene has changes that are not saved, and {} would replace it.", toOpen_.filename().string()));
    ImGui::Dummy({0, em(0.4F)});
    drawSaveButton("Save and open", enterPressed && !opens, [this] { load(toOpen_); });
    if (toolButton("Discard", "", false, em(6))) {
        load(toOpen_);
        ImGui::CloseCurrentPopup();
    }
    endDialog();
}

void FileActions::drawConflictDialog(bool enterPressed) {
    const bool opens = std::exchange(asksToReplace_, false);
    if (!beginDialog("The file has changed on disk", opens)) return;
    hint(fmt::format(
        "Something else has saved {} since this window read it. If you replace it, that version is kept as a backup.",
        toReplace_.filename().string()));
    ImGui::Dummy({0, em(0.4F)});
    if (toolButton("Save as...", "", true, em(6)) || (enterPressed && !opens)) {
        save(true);
        ImGui::CloseCurrentPopup();
    }
    ImGui::SameLine();
    if (toolButton("Replace", "", false, em(6))) {
        write(toReplace_);
        ImGui::CloseCurrentPopup();
    }
    endDialog();
}

void FileActions::drawQuitDialog(bool enterPressed) {
    if (!beginDialog("Quit Sinew?", std::exchange(asksToQuit_, false))) return;
    const bool isSaved = bench_.document.isSaved();
    if (exporter.isRunning()) colouredText(kText, "The export has not finished, and would write no cache.");
    if (!isSaved) colouredText(kText, "The scene has changes that are not saved.");
    ImGui::Dummy({0, em(0.4F)});
    if (!isSaved) drawSaveButton("Save and quit", enterPressed, [this] { quit(); });
    if (toolButton(isSaved ? "Quit" : "Discard", "", isSaved, em(6))) quit();
    endDialog();
}

void FileActions::drawRecoveryDialog(bool enterPressed) {
    if (!beginDialog("Recover unsaved work?", std::exchange(offersRecovery_, false))) return;
    const Path original = abandoned_->originalFile();
    hint(fmt::format("Sinew stopped before the changes to {} were saved.",
                     original.empty() ? "a new scene" : original.string()));
    ImGui::Dummy({0, em(0.4F)});
    if (toolButton("Recover", "", true, em(6)) || enterPressed) {
        bench_.attempt([&] {
            recovered_ = readScene(abandoned_->sceneFile());
            bench_.document.recover(*recovered_, original);
        });
        ImGui::CloseCurrentPopup();
    }
    ImGui::SameLine();
    if (toolButton("Discard", "", false, em(6))) {
        abandoned_->discard();
        ImGui::CloseCurrentPopup();
    }
    endDialog("Later");
}

void FileActions::drawDialogs(bool enterPressed) {
    if (!ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup) && !saveDialog_.isOpening() && !asksToReplace_)
        onceSaved_ = nullptr;
    exporter.draw(bench_, enterPressed);
    if (const auto file = openDialog_.draw(enterPressed)) {
        if (import_)
            bench_.attempt([&] { import_(*file); });
        else
            open(*file);
    }
    if (const auto file = saveDialog_.draw(enterPressed)) saveTo(*file);
    if (const auto file = speciesDialog_.draw(enterPressed)) saveSpecies(*file);
    if (const auto file = rigDialog_.draw(enterPressed)) saveTuning(*file);
    drawDropDialog(enterPressed);
    joints_.draw(bench_, enterPressed);
    drawQuitDialog(enterPressed);
    drawOpenDialog(enterPressed);
    drawConflictDialog(enterPressed);
    drawRecoveryDialog(enterPressed);
    if (hasQuit_) return;
    // The recovered copy goes only once its scene has loaded and has a copy of this window's.
    if (bench_.attempt([&] { autosave_.update(bench_.document, ImGui::GetTime()); }) &&
        recovered_ == bench_.model().scene && (autosave_.holds(*recovered_) || bench_.document.isSaved())) {
        abandoned_->discard();
        recovered_.reset();
    }
}

}  // namespace sinew
