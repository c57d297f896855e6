#pragma once

#include <optional>
#include <utility>

#include "engine/core/files.hpp"

namespace sinew {

/// Chooses a file to open, or a name to save a scene, a species or a rig under.
class FileDialog {
public:
    enum class Purpose { Open, Save, SaveSpecies, SaveRig };

    explicit FileDialog(Purpose purpose) : purpose_(purpose) {}

    void open(const Path& start);
    /// Returns the file once it is chosen.
    [[nodiscard]] std::optional<Path> draw(bool enterPressed);
    [[nodiscard]] bool isOpening() const { return opening_; }

private:
    void list(const Path& folder);

    Purpose purpose_;
    bool opening_ = false;
    std::string typed_;
    Path listed_;
    std::vector<std::pair<bool, std::string>> entries_;  ///< whether it is a file, and its name
};

}  // namespace sinew
