#pragma once

#include <string>
#include <vector>

namespace sinew {

struct InfoArguments {
    std::string file;
    std::string motion;  ///< to try on a character
    std::vector<std::string> roles;
    bool asJson = false;
    int sample = 0;
};

/// Prints what it finds. Then it throws if something would stop a simulation.
void runInfo(const InfoArguments& arguments);

}  // namespace sinew
