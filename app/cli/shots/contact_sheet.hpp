#pragma once

#include "engine/core/files.hpp"

namespace sinew {

struct SheetArguments {
    std::vector<std::string> labels;
    std::vector<Path> patterns;  ///< the frames of each label's row
    std::string title;
    Path output;
};

/// A row without pictures is marked so, and is then an Error, once the sheet is written.
void runSheet(const SheetArguments& arguments);

}  // namespace sinew
