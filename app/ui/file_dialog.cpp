#include "app/ui/file_dialog.hpp"

#include "app/ui/widgets.hpp"
#include "engine/formats/cache/cache_reader.hpp"
#include "engine/formats/character_reader.hpp"

namespace sinew {

void FileDialog::open(const Path& start) {
    opening_ = true;
    typed_ = std::filesystem::absolute(start).string();
    listed_.clear();
}

void FileDialog::list(const Path& folder) {
    constexpr std::array kTextInputs{".bvh", ".csv", ".dat", ".tsv"};
    listed_ = folder;
    entries_ = {{false, ".."}};
    std::error_code error;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        const std::string name = entry.path().filename().string();
        const bool isFile = !entry.is_directory(error);
        const bool opens = purpose_ == Purpose::Open && (std::ranges::count(kTextInputs, extensionOf(name)) > 0 ||
                                                         isCharacterFile(name) || isCacheFile(name));
        if (!name.starts_with('.') && (!isFile || opens || extensionOf(name) == ".json"))
            entries_.emplace_back(isFile, name);
    }
    std::sort(entries_.begin() + 1, entries_.end());
}

std::optional<Path> FileDialog::draw(bool enterPressed) {
    const bool saves = purpose_ != Purpose::Open;
    constexpr std::array kTitles{"Choose a file", "Save the scene", "Save the species", "Save the rig"};
    if (!beginDialog(kTitles[static_cast<int>(purpose_)], std::exchange(opening_, false))) return std::nullopt;
    if (ImGui::IsWindowAppearing()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    textField("##path", "", typed_, ImGuiInputTextFlags_AutoSelectAll);
    if (Path(typed_).parent_path() != listed_) list(Path(typed_).parent_path());
    bool chosen = enterPressed;
    ImGui::BeginChild("entries", {0, em(18)}, true);
    for (const auto& [isFile, name] : entries_) {
        ImGui::PushID(name.c_str());
        if (ImGui::Selectable("##entry", listed_ / name == typed_,
                              ImGuiSelectableFlags_AllowDoubleClick | ImGuiSelectableFlags_DontClosePopups)) {
            typed_ = (isFile ? listed_ / name : listed_ / name / (saves ? Path(typed_).filename() : ""))
                         .lexically_normal()
                         .string();
            chosen = isFile && !saves && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
        }
        ImGui::PopID();
        ImGui::SameLine(em(0.8F));
        colouredText(kQuietText, isFile ? "" : icon::kOpen);
        ImGui::SameLine(em(2.3F));
        colouredText(kText, name);
    }
    ImGui::EndChild();
    std::error_code error;
    const bool replaces = saves && std::filesystem::exists(typed_, error);
    chosen = (toolButton(replaces ? "Replace"
                         : saves  ? "Save"
                                  : "Open",
                         "", true, em(6)) ||
              chosen) &&
             !std::filesystem::is_directory(typed_, error);
    if (chosen) ImGui::CloseCurrentPopup();
    endDialog();
    return chosen ? std::optional<Path>(typed_) : std::nullopt;
}

}  // namespace sinew
