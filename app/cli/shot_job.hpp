#pragma once

#include "app/cli/commands.hpp"
#include "app/cli/job_report.hpp"
#include "engine/output/bake/layers.hpp"
#include "engine/output/bake/shot.hpp"

namespace sinew {

[[nodiscard]] std::optional<Layers> parseLayers(std::span<const std::string> names);

/// What surrounds a command that simulates a shot: its model, its warnings, its outputs and its report.
class ShotJob {
public:
    explicit ShotJob(const ShotArguments& arguments);

    /// Writes the report, and gives every output its name.
    void finish(const ShotStatistics& statistics);

    const std::optional<FrameRange> frames;
    const std::optional<UvRegion> region;
    const Warn warn;
    std::optional<Layers> layers;
    OutputSet outputs;
    std::shared_ptr<const Model> model;
    std::string gpu;  ///< that drew its pictures, if it has any

private:
    std::filesystem::file_time_type startedAt_ = std::filesystem::file_time_type::clock::now();
    JobReport report_;
};

}  // namespace sinew
