/// The face by frame, as a CSV file that `--face` reads back.
#pragma once

#include "engine/runtime/model.hpp"

namespace sinew {

/// A column for each shape, and then for whatever else moves this face: units that joints, eyeballs or the lip curve
/// carry out, the lip curve's sliders and pulls, and the head's angles.
class FaceCurveTable {
public:
    FaceCurveTable(const Path& path, const Model& model, OutputSet& outputs);

    void write(int frame);
    void finish() { file_.close(); }

private:
    [[nodiscard]] std::vector<std::pair<std::string, float>> cellsAt(int frame) const;

    const Model& model_;
    OutputFile file_;
    std::vector<int> units_;
};

}  // namespace sinew
