#pragma once

#include <utility>

#include "app/ui/file_dialog.hpp"
#include "app/ui/files/export_dialog.hpp"
#include "app/ui/files/joint_dialog.hpp"
#include "app/ui/files/user_state.hpp"

namespace sinew {

/// Opening, importing, saving, recovering and quitting, with their buttons and dialogs.
class FileActions {
public:
    explicit FileActions(Workbench& bench);

    /// Asks first if that would drop unsaved changes.
    void open(const Path& file);
    /// Opens it or, if it could be several things, asks which.
    void drop(const Path& file);
    void chooseFile();
    /// Asks for a name if it has none, or if `renames`.
    void save(bool renames);
    void editJoints();
    /// Asks first if that would lose something.
    void askToQuit();

    void drawButtons();
    void drawDialogs(bool enterPressed);

    /// The sculpt that was chosen for import since the last call, if any.
    [[nodiscard]] Path takeSculpt() { return std::exchange(sculpt_, {}); }
    [[nodiscard]] bool hasQuit() const { return hasQuit_; }

    ExportDialog exporter;

private:
    void drawMenu();
    void drawDropDialog(bool enterPressed);
    void drawQuitDialog(bool enterPressed);
    void drawRecoveryDialog(bool enterPressed);
    void drawOpenDialog(bool enterPressed);
    void drawConflictDialog(bool enterPressed);
    /// Draws the button that saves and then does `next`.
    void drawSaveButton(const char* label, bool enterPressed, std::function<void()> next);
    void load(const Path& file);
    /// Asks first if something else has changed the file.
    void saveTo(const Path& path);
    void write(const Path& path);
    void saveSpecies(const Path& path);
    void saveTuning(const Path& path);
    void quit();

    Workbench& bench_;
    Path folder_ = stateFolder();
    Autosave autosave_{folder_};
    std::optional<Autosave> abandoned_;
    std::optional<Scene> recovered_;
    bool offersRecovery_ = false;
    FileDialog openDialog_{FileDialog::Purpose::Open};
    FileDialog saveDialog_{FileDialog::Purpose::Save};
    FileDialog speciesDialog_{FileDialog::Purpose::SaveSpecies};
    FileDialog rigDialog_{FileDialog::Purpose::SaveRig};
    std::function<void(const Path&)> import_;  ///< what the open dialog's file is for; empty to open it
    JointDialog joints_;
    bool asksToQuit_ = false;
    bool asksToOpen_ = false;
    bool asksToReplace_ = false;
    bool asksAboutDrop_ = false;
    Path dropped_;
    Path sculpt_;
    Path toOpen_;
    Path toReplace_;
    std::function<void()> onceSaved_;
    bool hasQuit_ = false;
};

}  // namespace sinew
