#pragma once

#include "app/ui/workbench.hpp"
#include "engine/content/humanoid.hpp"

namespace sinew {

/// Says which joint of a clip is which, where retargeting guesses wrong.
class JointDialog {
public:
    /// Throws if the clip cannot be read.
    void open(const Model& model, const Path& clip);
    void draw(Workbench& bench, bool enterPressed);

private:
    void drawRole(const std::string& role, int guess);

    bool opening_ = false;
    Path clip_;
    std::string take_;
    Skeleton skeleton_;
    Tetrapod guess_;
    JointMap map_;
    std::string fault_;  ///< why the map would not do
};

}  // namespace sinew
