#include "app/cli/farm/farm_command.hpp"

#include <set>
#include <utility>

#include "app/cli/console.hpp"
#include "app/cli/farm/schedulers.hpp"
#include "engine/core/text.hpp"
#include "engine/scene/scene_backup.hpp"
#include "engine/scene/scene_file.hpp"

namespace sinew {
namespace {

constexpr int kMostVariants = 100;

using Variant = std::vector<std::pair<std::string, std::string>>;

/// Every combination, with the last key changing fastest.
std::vector<Variant> variantsOf(std::span<const std::string> wedges) {
    std::vector<Variant> variants{{}};
    for (const std::string& wedge : wedges) {
        const std::size_t equals = std::min(wedge.rfind('='), wedge.size());
        const std::string_view list = std::string_view(wedge).substr(std::min(equals + 1, wedge.size()));
        const std::vector<std::string_view> values = split(list, list.find(';') == std::string_view::npos ? "," : ";");
        if (values.empty()) throw Error("--wedge: \"{}\" has no values. Write KEY=A,B,C.", excerpt(wedge));
        if (variants.size() * values.size() > kMostVariants)
            throw Error("--wedge: that makes over {} variants of a shot. Give fewer values.", kMostVariants);
        const std::string key(trimmed(std::string_view(wedge).substr(0, equals)));
        if (std::ranges::any_of(variants[0], [&](const auto& earlier) { return earlier.first == key; }))
            throw Error("--wedge: {} is given twice. List all its values in one.", key);
        for (const Variant& earlier : std::exchange(variants, {}))
            for (const std::string_view value : values)
                variants.emplace_back(earlier).emplace_back(key, trimmed(value));
    }
    return variants;
}

/// Each file's own name, or with its folder's where names repeat, as in sh010/scene.json and sh020/scene.json.
std::vector<std::string> shotNames(std::span<const std::string> files) {
    std::multiset<Path> stems;
    for (const std::string& file : files) stems.insert(Path(file).stem());
    std::vector<std::string> names;
    for (const std::string& file : files) {
        std::string name = file.empty() ? "shot" : Path(file).stem();
        if (stems.count(name) > 1)
            name.insert(0, std::filesystem::absolute(file).lexically_normal().parent_path().filename().string() + "_");
        if (std::ranges::count(names, name) > 0)
            throw Error("{}: another shot has this name. Give each scene once, or rename one.", file);
        names.push_back(name == "logs" || name.starts_with('.') ? "_" + name : name);
    }
    return names;
}

Path within(const Path& folder, const Path& name) {
    if (name.is_absolute() || std::ranges::count(name, "..") > 0)
        throw Error("{}: each simulation writes into a folder of its own, under -o. Give a name within that.",
                    name.string());
    return name.empty() ? name : folder / name;
}

void forward(std::span<const TypedOption> options, const Path& folder, std::vector<std::string>& arguments) {
    for (const auto& [name, value] : options)
        arguments.push_back(!value ? name
                                   : name + "=" + (name.ends_with("-maps") ? within(folder, *value).string() : *value));
}

class Planner {
public:
    Planner(const ShotArguments& shot, const BakeArguments& bake, const FarmArguments& farm)
        : shot_(shot),
          farm_(farm),
          request_(requestOf(shot, bake)),
          caches_(request_.caches),
          variants_(variantsOf(farm.wedges)) {
        plan.folder = (std::filesystem::absolute(farm.folder) / "").lexically_normal().parent_path();
        if (farm.scenes.size() * variants_.size() > kMostArrayTasks)
            throw Error("farm: that makes over {} simulations. Submit them in parts.", kMostArrayTasks);
    }

    void addShot(const std::string& file, const std::string& wanted) {
        SceneArguments arguments = shot_.scene;
        arguments.file = file;
        const Scene base = arguments.scene();
        ownName_ = base.actors.size() > 1 && request_.isOfAllActors ? fmt::format(".{}", kActorMark) : "";
        request_.caches = caches_.empty() ? std::vector<Path>{"shot" + ownName_ + ".abc"} : caches_;
        const Path folder = claimFolder(arguments, wanted);
        const std::string name = folder.filename();
        FarmTask sheet{"the sheet of " + name,
                       {"sheet", "--title=" + name, "--output=" + (folder / "contact_sheet.png").string()}};
        for (int v = 0; v < count(variants_); ++v) {
            Scene scene = base;
            std::vector<std::string> label;
            for (const auto& [key, value] : variants_[v]) {
                scene.actor().set(key, value, "--wedge");
                label.push_back(fmt::format("{} = {}", key, value));
            }
            const std::string variant = fmt::format("wedge_{:02}", v + 1);
            const Path own = label.empty() ? folder : folder / variant;
            model_ = compile(scene, warn_, model_.get());
            protectInputs(*model_, outputs);
            if (v == 0) check(own);
            FarmTask& task =
                addSimulation(label.empty() ? name : fmt::format("{} ({})", name, joined(label, ", ")), own);
            if (label.empty()) continue;
            const PathPattern stills(own / "stills/still.####.png");
            for (const int frame : stills.framesOnDisk()) staleStills.push_back(stills.at(frame));
            task.arguments.push_back("--stills=" + stills.text().string());
            sheet.arguments.push_back(fmt::format("--label={}:   {}", variant, joined(label, ",   ")));
            sheet.arguments.push_back("--row=" + stills.text().string());
        }
        if (!farm_.wedges.empty()) plan.stages[kSheet].push_back(sheet);
    }

    FarmPlan plan;
    OutputSet outputs;
    std::vector<Path> staleStills;  ///< an earlier wedge's, which must not stand in for one that fails

private:
    /// A shot that is submitted again keeps its folder. Another of the same name gets the next free number.
    Path claimFolder(const SceneArguments& arguments, const std::string& name) {
        std::string source;
        for (const Path& file :
             {Path(arguments.file), arguments.rig.character, Path(arguments.motion), Path(arguments.faceTrack)})
            if (!file.empty())
                source += std::filesystem::weakly_canonical(std::filesystem::absolute(file)).string() + "\n";
        if (source.empty()) source = "the example\n";
        for (int number = 1;; ++number) {
            Path folder = plan.folder / (number == 1 ? name : fmt::format("{}_{}", name, number));
            const std::string owner = textOnDisk(folder / "source.txt");
            if ((!owner.empty() && owner != source) || !claimed_.insert(folder).second) continue;
            if (number > 1)
                warn_(fmt::format("{}: holds another shot, so this one goes to {}.", (plan.folder / name).string(),
                                  folder.string()));
            writeText(outputs, folder / "source.txt", source);
            return folder;
        }
    }

    void check(const Path& folder) const {
        BakeRequest own = request_;
        for (Path& cache : own.caches) cache = within(folder, cache);
        for (Path* pattern :
             {&own.maps.tension, &own.maps.micro, &own.maps.normal, &own.maps.roughness, &own.maps.detail})
            *pattern = within(folder, *pattern);
        checkBake(model_, own, warn_);
    }

    /// Detail maps need the muscles, so the simulation writes them. Tasks of their own write the others.
    [[nodiscard]] std::vector<TypedOption> mapOptions(bool areForDetail) const {
        std::vector<TypedOption> options = farm_.mapOptions;
        std::erase_if(options, [&](const TypedOption& option) {
            return option.name.ends_with("-maps") && (option.name == "--detail-maps") != areForDetail;
        });
        return options;
    }

    FarmTask& addSimulation(const std::string& name, const Path& folder) {
        writeScene(model_->scene, folder / "scene.json", outputs);
        FarmTask task{name, {"bake", folder / "scene.json"}};
        if (!shot_.scene.actor.empty()) task.arguments.push_back("--actor=" + shot_.scene.actor);
        if (farm_.threads > 0) task.arguments.push_back(fmt::format("--threads={}", farm_.threads));
        if (request_.maps.wantsMicro() || !request_.maps.tension.empty()) {
            addTextures(task, folder);
            task.arguments.push_back("--save-skin=" + (folder / ("saved_skin" + ownName_ + ".pc2")).string());
        }
        if (!request_.maps.detail.empty()) forward(mapOptions(true), folder, task.arguments);
        forward(farm_.simulationOptions, folder, task.arguments);
        for (const Path& cache : request_.caches)
            task.arguments.push_back("--output=" + within(folder, cache).string());
        return plan.stages[kSimulate].emplace_back(task);
    }

    void addTextures(const FarmTask& start, const Path& folder) {
        const FrameRange frames = resolveFrames(*model_, request_.frames, warn_, request_.handles);
        const int chunk = std::max(farm_.chunk, (frames.size() - 1) / kMostArrayTasks + 1);
        for (int first = frames.first; first <= frames.last; first += chunk) {
            const std::string range = fmt::format("{}-{}", first, std::min(first + chunk - 1, frames.last));
            FarmTask task{fmt::format("maps {} of {}", range, start.name), start.arguments,
                          count(plan.stages[kSimulate])};
            task.arguments.push_back("--from-skin=" + (folder / ("saved_skin" + ownName_ + ".pc2")).string());
            task.arguments.push_back("--frames=" + range);
            forward(mapOptions(false), folder, task.arguments);
            plan.stages[kTextures].push_back(task);
        }
    }

    const ShotArguments& shot_;
    const FarmArguments& farm_;
    BakeRequest request_;
    std::vector<Path> caches_;  ///< as they were asked for
    std::string ownName_;       ///< what tells the actors' files apart, in the shot in hand
    std::vector<Variant> variants_;
    std::set<Path> claimed_;
    std::shared_ptr<const Model> model_;
    Warn warn_ = [said = std::set<std::string>()](const std::string& message) mutable {
        if (said.insert(message).second) printWarning(message);
    };
};

}  // namespace

void runFarm(const ShotArguments& shot, const BakeArguments& bake, const FarmArguments& farm) {
    const bool usesSlurm = !farm.isLocal && farm.openJobTemplate.empty();
    if (usesSlurm) requireSlurm();
    if (!farm.openJobTemplate.empty() && extensionOf(farm.openJobTemplate) != ".json" &&
        extensionOf(farm.openJobTemplate) != ".yaml")
        throw Error("{}: a job template's name ends in .json or .yaml.", farm.openJobTemplate.string());
    Planner planner(shot, bake, farm);
    const std::vector<std::string> files = farm.scenes.empty() ? std::vector<std::string>{""} : farm.scenes;
    const std::vector<std::string> names = shotNames(files);
    for (int i = 0; i < count(files); ++i) planner.addShot(files[i], names[i]);
    FarmPlan& plan = planner.plan;
    plan.write(planner.outputs);
    planner.outputs.probe(plan.logFolder() / "log");
    if (!farm.openJobTemplate.empty())
        writeText(planner.outputs, farm.openJobTemplate, openJobTemplate(plan, farm.threads));
    planner.outputs.commit();
    for (const Path& still : planner.staleStills) std::filesystem::remove(still);

    if (usesSlurm) submitToSlurm(plan, farm.sbatchOptions, farm.threads);
    if (!farm.openJobTemplate.empty()) printWritten({farm.openJobTemplate});
    if (farm.isLocal) runLocally(plan, farm.jobs, farm.threads);
}

}  // namespace sinew
