#include "engine/sim/body.hpp"

namespace sinew {
namespace {

TubeContacts makeContacts(const Anatomy& anatomy) {
    std::vector<TubeRange> tubes = anatomy.tubes;
    for (int owner = count(anatomy.muscles), first = count(anatomy.restSections); const Bone& bone : anatomy.bones) {
        if (!bone.core.empty()) tubes.push_back({owner++, first, count(bone.core)});
        first += count(bone.core);
    }
    return {tubes, anatomy.restSectionsWithCores()};
}

}  // namespace

Body::Body(Figure builtFigure, Anatomy builtAnatomy)
    : figure(std::move(builtFigure)),
      anatomy(std::move(builtAnatomy)),
      contacts(makeContacts(anatomy)),
      firing(figure, anatomy),
      skin(figure, anatomy),
      envelope(figure, anatomy, skin),
      tension(character().surface) {
    for (const Muscle& muscle : anatomy.muscles) muscleNames.push_back(muscle.name);
    if (!character().skeleton.empty()) rootJoint = std::max(figure.humanoid.hips, 0);

    const std::vector<Triangle>& triangles = character().surface.triangles;
    for (const bool ofSkin : {false, true}) {
        double area = 0;
        double uvArea = 0;
        for (int t = 0; t < count(triangles); ++t) {
            if (!character().hasUvs(t) || figure.isSkin[triangles[t][0]] != ofSkin) continue;
            const UvChart chart = tension.chart(t, character().uvsOf(t));
            if (chart.uvPerMetre.isZero(0)) continue;
            charts.push_back({triangles[t], chart});
            uvArea += chart.uvArea();
            area += chart.uvArea() / std::abs(chart.uvPerMetre.determinant());
        }
        if (uvArea > 0) metresPerUv = std::sqrt(area / uvArea);
    }
}

}  // namespace sinew
