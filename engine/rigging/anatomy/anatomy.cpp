#include "engine/rigging/anatomy/anatomy.hpp"

namespace sinew {

void Anatomy::add(const Figure& figure, MuscleLayout layout, std::optional<MuscleSurface> modelled) {
    layouts.push_back(layout);
    Muscle& muscle = muscles.emplace_back(figure, std::move(layout));
    muscle.firstSection = count(restSections);
    restSections.resize(restSections.size() + muscle.sectionCount());
    const std::span<TubeSection> sections = std::span(restSections).last(muscle.sectionCount());
    muscle.restShape(sections);
    MuscleSurface& surface = surfaces.emplace_back(modelled ? std::move(*modelled) : loftMuscle(muscle, sections));
    surface.isUnderSkin = std::ranges::count_if(sections, [&](const TubeSection& section) {
                              return figure.skin.nearest(section.centre).distance > 0;
                          }) < count(sections) / 4;
    for (int first = muscle.firstSection; first < count(restSections); first += muscle.rows())
        tubes.push_back({count(muscles) - 1, first, muscle.rows()});
}

std::vector<TubeSection> Anatomy::restSectionsWithCores() const {
    std::vector<TubeSection> sections = restSections;
    for (const Bone& bone : bones) sections.insert(sections.end(), bone.core.begin(), bone.core.end());
    return sections;
}

std::vector<Vec3f> Anatomy::surfacePoints(int muscle, std::span<const TubeSection> sections) const {
    const auto own = [&](std::span<const TubeSection> all) {
        return all.subspan(muscles[muscle].firstSection, muscles[muscle].sectionCount());
    };
    if (surfaces[muscle].weights.size() == 0) return loftPoints(muscles[muscle], own(sections));
    return deformPoints(muscles[muscle], surfaces[muscle], own(restSections), own(sections));
}

}  // namespace sinew
