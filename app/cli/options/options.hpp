/// The groups of options that commands share.
#pragma once

#include <CLI/CLI.hpp>

#include "app/cli/commands.hpp"

namespace sinew {

inline CLI::Option* addWhole(CLI::App& command, const std::string& name, int& value, int least, int most,
                             const std::string& help) {
    return command.add_option(name, value, help)->check(CLI::Range(least, most).description(""))->type_name("N");
}

template <class Item>
CLI::Option* addRepeated(CLI::App& command, const std::string& name, const std::string& kind, std::vector<Item>& items,
                         const std::string& help) {
    return command.add_option(name, items, help + "; repeats")->type_name(kind)->allow_extra_args(false);
}

template <class Name>
CLI::Option* addFile(CLI::App& command, const std::string& name, Name& path, const std::string& help) {
    return command.add_option(name, path, help)->type_name("FILE");
}

void addThreadsOption(CLI::App& command, const std::string& help);
void addRoleOption(CLI::App& command, std::vector<std::string>& roles);
void addSceneOptions(CLI::App& command, SceneArguments& scene);
void addMapOptions(CLI::App& command, MapRequest& maps);
void addViewOptions(CLI::App& command, ViewArguments& view);
/// The commands that simulate shots, here or on a farm.
void addShotCommands(CLI::App& app);
/// The commands that make maps without a simulation.
void addMapCommands(CLI::App& app);

}  // namespace sinew
