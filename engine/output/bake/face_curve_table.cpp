#include "engine/output/bake/face_curve_table.hpp"

#include "engine/animation/face/face.hpp"
#include "engine/scene/face_channel.hpp"

namespace sinew {

FaceCurveTable::FaceCurveTable(const Path& path, const Model& model, OutputSet& outputs)
    : model_(model), file_(outputs.stage(path)) {
    if (extensionOf(path) != ".csv")
        throw Error("{}: a table of face curves has a name that ends in .csv.", path.string());
    for (int c = 0; c < count(faceControls()); ++c)
        if (model.face->drives().goesBeyondShapes(c)) units_.push_back(c);
    std::string header = "frame";
    for (const auto& [name, value] : cellsAt(model.scene.startFrame))
        header += name.find_first_of(",;\t") == std::string::npos ? "," + name : ",\"" + name + '"';
    if (header == "frame")
        throw Error("{}: has no shapes, and no face was found on it, so it has no face curves.",
                    model.body->character().source);
    file_.write(header + '\n');
}

std::vector<std::pair<std::string, float>> FaceCurveTable::cellsAt(int frame) const {
    const Face& face = *model_.face;
    const FacePose pose = face.poseAt(model_.timeOf(frame));
    const std::vector<Shape>& shapes = model_.body->character().shapes;
    const NamedWeights& held = model_.scene.actor().shapes;
    std::vector<std::pair<std::string, float>> cells;
    for (int s = 0; s < count(shapes); ++s) {
        const auto own = held.find(shapes[s].name);
        cells.emplace_back(
            shapeColumn(shapes[s].name),
            pose.shapes[s] + (own == held.end() ? savedWeightOf(shapes[s]) : static_cast<float>(own->second)));
    }
    for (const int c : units_)
        for (const Side side : kSides)
            cells.emplace_back((c < count(actionUnits()) ? "AU" : "") + UnitSide{c, side}.key(), pose.units(side, c));
    for (int s = 0; s < count(kLipSliders) && face.hasLipSliders(); ++s)
        cells.emplace_back(kLipSliders[s], pose.lipSliders[s]);
    for (const LipPull& pull : pose.lipPulls)
        for (int axis = 0; axis < 3; ++axis) cells.emplace_back(lipPullColumn(pull.along, axis), pull.move[axis]);
    for (int a = 0; a < count(kHeadColumns) && face.hasHeadAngles(); ++a)
        cells.emplace_back(kHeadColumns[a], pose.headAngles[a]);
    return cells;
}

void FaceCurveTable::write(int frame) {
    std::string row = std::to_string(frame);
    for (const auto& [name, value] : cellsAt(frame)) row += fmt::format(",{}", value + 0.0F);  // which has no -0
    file_.write(row + '\n');
}

}  // namespace sinew
