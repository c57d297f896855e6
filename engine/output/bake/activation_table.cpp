#include "engine/output/bake/activation_table.hpp"

#include <iomanip>
#include <sstream>

#include "engine/core/error.hpp"

namespace sinew {

ActivationTable::ActivationTable(const Path& path, std::span<const std::string> muscleNames, OutputSet& outputs)
    : file_(outputs.stage(path)) {
    if (extensionOf(path) != ".csv")
        throw Error("{}: a table of activations has a name that ends in .csv.", path.string());
    std::ostringstream header;
    header << "frame";
    for (const std::string& name : muscleNames) {
        // A spreadsheet would run a name that starts as a formula does.
        header << ',' << std::quoted(name.find_first_of("=+-@") == 0 ? "'" + name : name, '"', '"');
    }
    file_.write(header.str() + '\n');
}

void ActivationTable::write(const Frame& frame) {
    std::string row = std::to_string(frame.number);
    for (const float activation : frame.activations) row += fmt::format(",{:.4f}", activation);
    file_.write(row + '\n');
}

}  // namespace sinew
