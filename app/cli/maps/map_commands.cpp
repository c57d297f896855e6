#include "app/cli/maps/map_commands.hpp"

#include "app/cli/console.hpp"
#include "app/cli/job_report.hpp"

namespace sinew {
namespace {

template <class Job, class Bake>
void runMapJob(const Job& job, const Bake& bake, const Path& reportPath) {
    constexpr int kSteps = 10'000;
    JobReport report;
    const Progress progress = consoleProgress("Baking");
    OutputSet outputs;
    report.stage(reportPath, outputs);
    const MapTally tally = bake(
        job, outputs,
        [&](double share) {
            if (!progress(static_cast<int>(share * kSteps), kSteps)) throw MapsStopped();
        },
        [&](const std::string& message) { report.warn(message); });
    report.write({{"frames", {tally.frames.first, tally.frames.last}},
                  {"maps_written", tally.written},
                  {"maps_kept", tally.kept}});
    const std::vector<Path> files = outputs.commit();
    if (tally.kept == 0) return printWritten(files);
    printWritten({});
    fmt::print("Maps written: {}. Finished already, and kept: {}; --force bakes those again.\n", tally.written,
               tally.kept);
}

}  // namespace

void runTension(const TensionJob& job, const Path& report) { runMapJob(job, bakeTension, report); }

void runMicro(const MicroJob& job, const Path& report) {
    if (!job.maps.wantsMicro())
        throw Error("micro: there is nothing to write. Give -o, --normal-maps or --roughness-maps.");
    if (job.texel == 0 && job.rest.empty())
        throw Error("micro: the size of a texel on the skin is not known. Give --texel-size, or the mesh as --rest.");
    runMapJob(job, bakeMicro, report);
}

}  // namespace sinew
