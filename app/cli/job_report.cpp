#include "app/cli/job_report.hpp"

#include <omp.h>
#include <sys/resource.h>

#include "app/cli/console.hpp"

namespace sinew {

void JobReport::stage(const Path& path, OutputSet& outputs) {
    if (!path.empty()) file_ = outputs.stage(path);
}

void JobReport::warn(const std::string& message) { printWarning(warnings_.emplace_back(message)); }

void JobReport::write(Json figures) const {
    if (!file_) return;
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    figures["threads"] = omp_get_max_threads();
    figures["total_seconds"] = std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
    figures["peak_memory_mb"] = usage.ru_maxrss / 1024;
    figures["warnings"] = warnings_;
    OutputFile file(*file_);
    file.write(figures.dump(2, ' ', false, Json::error_handler_t::replace) + "\n");
    file.close();
}

}  // namespace sinew
