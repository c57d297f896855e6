#include "app/cli/farm/farm_plan.hpp"

#include "app/cli/shots/process.hpp"
#include "engine/core/json_document.hpp"

namespace sinew {

void FarmPlan::write(OutputSet& outputs) {
    Json json{{"sinew_farm", 1}, {"folder", std::filesystem::current_path().string()}};
    for (std::size_t stage = 0; stage < stages.size(); ++stage)
        for (Json& tasks = json[kFarmStages[stage]] = Json::array(); const FarmTask& task : stages[stage])
            tasks.push_back({{"name", task.name}, {"arguments", task.arguments}});
    try {
        const std::string text = json.dump(2) + "\n";
        id = fmt::format("{:016x}", std::hash<std::string>()(text));
        for (const Path& path : {file(), folder / "plan.json"}) writeText(outputs, path, text);
    } catch (const Json::type_error&) {
        throw Error("{}: cannot be saved: a path or name in it is not UTF-8. Rename that file.", folder.string());
    }
}

void runTask(const Path& plan, const std::string& stage, int index) {
    constexpr int kMostMegabytes = 500;
    std::vector<std::string> arguments;
    Path folder;
    try {
        const Json json = Json::parse(readText(plan, kMostMegabytes));
        const Json& tasks = json.at(stage);
        if (index < 0 || index >= std::ssize(tasks))
            throw Error("{}: has {} tasks to {}, counted from 0, and so no task {}.", plan.string(), tasks.size(),
                        stage, index);
        folder = json.at("folder").get<std::string>();
        arguments = tasks.at(index).at("arguments").get<std::vector<std::string>>();
    } catch (const Json::exception&) {
        throw Error("{}: is not a plan that `sinew farm` wrote. Run that again.", plan.string());
    }
    if (arguments.empty() || (arguments[0] != "bake" && arguments[0] != "sheet"))
        throw Error("{}: a task must be a bake or a sheet. Run `sinew farm` again.", plan.string());
    std::error_code ignored;  // a farm machine may lack it; only options' own relative paths need it
    std::filesystem::current_path(folder, ignored);
    arguments.insert(arguments.begin(), "sinew");
    restart(arguments);
}

}  // namespace sinew
