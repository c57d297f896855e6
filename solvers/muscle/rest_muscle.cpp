#include "solvers/muscle/rest_muscle.hpp"

#include "solvers/muscle/muscle_batch.hpp"

namespace sinew {

double RestMuscle::length(std::span<const BeamNode> paths) const {
    double sum = 0;
    for (int first = 0; first < count(paths); first += rows()) sum += pathLength(paths.subspan(first, rows()));
    return sum / count(strands);
}

std::vector<BeamNode> RestMuscle::restPaths() const {
    std::vector<BeamNode> paths;
    for (const Strand& strand : strands) paths.insert(paths.end(), strand.rest.begin(), strand.rest.end());
    return paths;
}

void RestMuscle::restShape(std::span<TubeSection> sections) const {
    const auto shapeOf = [&](const auto& kind) {
        std::vector<BeamNodes> nodes(sectionCount());
        for (int s = 0; const BeamNodes& node : inLanes(restPaths())) nodes[kind.nodeOf(s++)] = node;
        std::vector<MuscleSection> shaped(sectionCount());
        kind.shape({}, nodes, 0, Vec3::Zero(), shaped);
        for (int s = 0; s < sectionCount(); ++s) sections[s] = shaped[s][0];
    };
    std::visit(shapeOf, makeTissue({this, this, this, this}));
}

double RestMuscle::measureVolume() const {
    return std::visit([](const auto& kind) { return kind.restVolume()[0]; }, makeTissue({this, this, this, this}));
}

std::vector<BeamNode> drapeStrand(const Strand& strand, std::span<const Vec3> restJoints, std::span<const Vec3> joints,
                                  std::span<const BeamNode> skinned) {
    const std::array spans{&strand.span, &strand.span, &strand.span, &strand.span};
    std::vector<BoneAxis> bones;
    placeAxes(spans, restJoints, bones);
    const MusclePath path(inLanes(strand.rest), {strand.looseness.begin(), strand.looseness.end()},
                          std::vector<Doubles>(skinned.size(), 0), bones);
    placeAxes(spans, joints, bones);
    std::vector<BeamNodes> lanes = inLanes(skinned);
    path.drape(bones, lanes);
    std::vector<BeamNode> draped(lanes.size());
    for (int i = 0; i < count(lanes); ++i) draped[i] = lanes[i][0];
    return draped;
}

}  // namespace sinew
