/// A farm job as a file of Sinew's own command lines. A scheduler only ever runs `sinew task PLAN STAGE INDEX`, so no
/// name that a user chose passes through a shell or a template.
#pragma once

#include <array>

#include "engine/core/files.hpp"

namespace sinew {

enum FarmStage { kSimulate, kTextures, kSheet };
inline constexpr std::array<const char*, 3> kFarmStages{"simulate", "textures", "sheet"};

/// Slurm's arrays stop here by default.
inline constexpr int kMostArrayTasks = 1000;

struct FarmTask {
    std::string name;
    std::vector<std::string> arguments;
    int simulation = -1;  ///< the task that it cannot run without
};

struct FarmPlan {
    Path folder;     ///< absolute
    std::string id;  ///< a hash of the tasks, once they are written
    std::array<std::vector<FarmTask>, kFarmStages.size()> stages;

    [[nodiscard]] Path logFolder() const { return folder / "logs"; }
    /// No other job writes this. plan.json is a copy of the latest job's.
    [[nodiscard]] Path file() const { return folder / ("plan." + id + ".json"); }
    void write(OutputSet& outputs);
};

/// Becomes that task, in the folder from which the plan was made.
[[noreturn]] void runTask(const Path& plan, const std::string& stage, int index);

}  // namespace sinew
