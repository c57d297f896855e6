#include "app/cli/farm/schedulers.hpp"

#include <omp.h>

#include <map>
#include <set>
#include <thread>

#include "app/cli/console.hpp"
#include "app/cli/shots/process.hpp"
#include "engine/core/json_document.hpp"
#include "engine/core/text.hpp"

namespace sinew {
namespace {

constexpr std::string_view kWithoutSlurm = "Run this where Slurm is installed, or give --local or --openjd.";

std::string lastLineOf(const Path& log) {
    std::string last = "it was killed.";
    std::ifstream stream(log);
    for (std::string line; std::getline(stream, line);) last = line;
    return last;
}

/// Slurm fills in what follows a %. A backslash turns that off for the whole name, so the tasks then share one log.
std::string slurmLog(const std::string& stem) {
    const char special = stem.find('\\') == std::string::npos ? '%' : '\\';
    std::string pattern;
    for (const char c : stem) pattern.append(c == special ? 2 : 1, c);
    return pattern + (special == '%' ? ".%A_%a.log" : ".log");
}

class SlurmSubmission {
public:
    SlurmSubmission(const FarmPlan& plan, const std::vector<std::string>& options, int threads)
        : plan_(plan), options_(options), threads_(std::max(threads, 1)) {}

    /// An array of `tasks` from `first` on. Returns its job id.
    std::string submit(FarmStage stage, int first, int tasks, const std::string& dependency) {
        std::vector<std::string> command{"sbatch", fmt::format("--job-name=sinew-{}", kFarmStages[stage]),
                                         fmt::format("--cpus-per-task={}", threads_), "--open-mode=append",
                                         "--output=" + slurmLog(plan_.logFolder() / kFarmStages[stage])};
        command.insert(command.end(), options_.begin(), options_.end());
        // Without the last, a failed job's dependants would wait for ever.
        if (!dependency.empty())
            command.insert(command.end(), {"--dependency=" + dependency, "--kill-on-invalid-dep=yes"});
        command.insert(command.end(), {"--parsable", fmt::format("--array=0-{}", tasks - 1), script(), ownProgram(),
                                       plan_.file(), kFarmStages[stage], std::to_string(first)});
        Process sbatch(command, Process::Pipe::Output, kWithoutSlurm);
        const std::string reply = sbatch.readAll();
        if (!sbatch.wait()) {
            std::vector<std::string> cancel = jobs_;
            cancel.insert(cancel.begin(), "scancel");
            if (!jobs_.empty()) Process(cancel, Process::Pipe::None, "").wait();
            throw Error("sbatch refused the job, so nothing is queued; see its message above.");
        }
        jobs_.push_back(reply.substr(0, reply.find_first_of(";\n")));
        fmt::print("Submitted job {}: {} ({} task{})\n", jobs_.back(), kFarmStages[stage], tasks,
                   tasks == 1 ? "" : "s");
        return jobs_.back();
    }

    void writeScript() const {
        OutputSet outputs;
        writeText(outputs, script(), R"sh(#!/bin/sh
# The arguments are the program, the plan, the stage and the array's first task.
export OMP_NUM_THREADS="${SLURM_CPUS_PER_TASK:-1}"
exec "$1" task "$2" "$3" "$(($4 + SLURM_ARRAY_TASK_ID))"
)sh");
        outputs.commit();
    }

private:
    [[nodiscard]] Path script() const { return plan_.folder / "task.sh"; }

    const FarmPlan& plan_;
    const std::vector<std::string>& options_;
    int threads_;
    std::vector<std::string> jobs_;
};

}  // namespace

void runLocally(const FarmPlan& plan, int jobs, int threads) {
    const Progress progress = consoleProgress("Running tasks");
    const int cores = omp_get_num_procs();
    if (jobs == 0) jobs = std::max(cores / std::max(threads, 1), 1);
    int total = 0;
    for (const std::vector<FarmTask>& tasks : plan.stages) total += count(tasks);
    int done = 0;
    int failures = 0;
    std::set<int> failedSimulations;
    for (const FarmStage stage : {kSimulate, kTextures, kSheet}) {
        const std::vector<FarmTask>& tasks = plan.stages[stage];
        const int share = std::max(cores / std::clamp(count(tasks), 1, jobs), 1);
        setenv("OMP_NUM_THREADS", std::to_string(threads > 0 ? threads : share).c_str(), 1);
        const auto logOf = [&](int task) {
            return plan.logFolder() / fmt::format("{}.{}_{}.log", kFarmStages[stage], plan.id, task);
        };
        std::map<int, Process> running;
        for (int next = 0; next < count(tasks) || !running.empty();) {
            if (!progress(done, total)) throw Error("cancelled; finished tasks keep their files.");
            for (; next < count(tasks) && count(running) < jobs; ++next) {
                const std::vector<std::string> command{ownProgram(), "task", plan.file(), kFarmStages[stage],
                                                       std::to_string(next)};
                if (failedSimulations.contains(tasks[next].simulation))
                    ++done;
                else
                    running.try_emplace(next, command, Process::Pipe::None, "", logOf(next));
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
            for (auto at = running.begin(); at != running.end();) {
                if (at->second.isRunning()) {
                    ++at;
                    continue;
                }
                if (!at->second.wait()) {
                    printError(fmt::format("{} failed: {}", tasks[at->first].name, lastLineOf(logOf(at->first))));
                    ++failures;
                    if (stage == kSimulate) failedSimulations.insert(at->first);
                }
                ++done;
                at = running.erase(at);
            }
        }
    }
    if (failures > 0)
        throw Error("{} of {} tasks failed. Their logs are in {}.", failures, total, plan.logFolder().string());
    printWritten({plan.folder});
}

void requireSlurm() {
    Process sbatch({"sbatch", "--version"}, Process::Pipe::None, kWithoutSlurm, "/dev/null");
    sbatch.wait();
}

void submitToSlurm(const FarmPlan& plan, const std::vector<std::string>& sbatchOptions, int threads) {
    SlurmSubmission slurm(plan, sbatchOptions, threads);
    slurm.writeScript();
    const std::string simulations = slurm.submit(kSimulate, 0, count(plan.stages[kSimulate]), "");
    const std::vector<FarmTask>& textures = plan.stages[kTextures];
    for (int first = 0, end = 0; first < count(textures); first = end) {
        while (end < count(textures) && textures[end].simulation == textures[first].simulation) ++end;
        slurm.submit(kTextures, first, end - first,
                     fmt::format("afterok:{}_{}", simulations, textures[first].simulation));
    }
    if (!plan.stages[kSheet].empty()) slurm.submit(kSheet, 0, count(plan.stages[kSheet]), "afterany:" + simulations);
}

std::string openJobTemplate(const FarmPlan& plan, int threads) {
    Json steps = Json::array();
    for (const FarmStage stage : {kSimulate, kTextures, kSheet}) {
        const int tasks = count(plan.stages[stage]);
        if (tasks == 0) continue;
        Json step{{"name", kFarmStages[stage]}};
        if (stage != kSimulate) step["dependencies"] = {{{"dependsOn", kFarmStages[kSimulate]}}};
        if (threads > 0) step["hostRequirements"]["amounts"] = {{{"name", "amount.worker.vcpu"}, {"min", threads}}};
        step["parameterSpace"]["taskParameterDefinitions"] = {
            {{"name", "Index"}, {"type", "INT"}, {"range", tasks == 1 ? "0" : fmt::format("0-{}", tasks - 1)}}};
        step["script"]["actions"]["onRun"] = {
            {"command", "{{Param.Sinew}}"},
            {"args", {"task", "{{Param.Plan}}", kFarmStages[stage], "{{Task.Param.Index}}"}},
            {"cancelation", {{"mode", "NOTIFY_THEN_TERMINATE"}}}};
        steps.push_back(step);
    }
    const auto parameter = [](const char* name, const Path& value) {
        return Json{{"name", name}, {"type", "STRING"}, {"default", value.string()}};
    };
    const Json job{{"specificationVersion", "jobtemplate-2023-09"},
                   {"name", "sinew " + safeName(plan.folder.filename()).substr(0, 100)},
                   {"parameterDefinitions", {parameter("Sinew", ownProgram()), parameter("Plan", plan.file())}},
                   {"steps", steps}};
    return job.dump(2) + "\n";
}

}  // namespace sinew
