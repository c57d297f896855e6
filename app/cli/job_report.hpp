#pragma once

#include <chrono>
#include <optional>

#include "engine/core/files.hpp"
#include "engine/core/json_document.hpp"

namespace sinew {

/// The file of --report. Its clock starts when it is made.
class JobReport {
public:
    /// Finds out now whether `path` can be written. An empty one asks for no report.
    void stage(const Path& path, OutputSet& outputs);
    /// Prints a warning, and keeps it for the report.
    void warn(const std::string& message);
    /// The job's own figures, then its threads, time, memory and warnings.
    void write(Json figures) const;

private:
    std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
    std::vector<std::string> warnings_;
    std::optional<StagedPath> file_;
};

}  // namespace sinew
