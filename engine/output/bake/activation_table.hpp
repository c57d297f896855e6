/// Each muscle's activation by frame, as a CSV file.
#pragma once

#include "engine/core/files.hpp"
#include "engine/runtime/frame.hpp"

namespace sinew {

class ActivationTable {
public:
    ActivationTable(const Path& path, std::span<const std::string> muscleNames, OutputSet& outputs);

    void write(const Frame& frame);
    void finish() { file_.close(); }

private:
    OutputFile file_;
};

}  // namespace sinew
