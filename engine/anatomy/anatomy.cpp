#include "engine/anatomy/anatomy.hpp"

namespace sinew {

void Anatomy::add(const Figure& figure, MuscleLayout layout) {
    Muscle& muscle = muscles.emplace_back(figure, std::move(layout));
    muscle.firstSection = count(restSections);
    restSections.resize(restSections.size() + muscle.sectionCount());
    const std::span<TubeSection> sections = std::span(restSections).last(muscle.sectionCount());
    muscle.restShape(sections);
    surfaces.push_back(loftMuscle(muscle, sections));
    for (int first = muscle.firstSection; first < count(restSections); first += muscle.rows())
        tubes.push_back({count(muscles) - 1, first, muscle.rows()});
}

std::vector<TubeSection> Anatomy::restSectionsWithCores() const {
    std::vector<TubeSection> sections = restSections;
    for (const Bone& bone : bones) sections.insert(sections.end(), bone.core.begin(), bone.core.end());
    return sections;
}

std::vector<Vec3f> Anatomy::surfacePoints(int muscle, std::span<const TubeSection> sections) const {
    return loftPoints(muscles[muscle], sections.subspan(muscles[muscle].firstSection, muscles[muscle].sectionCount()));
}

}  // namespace sinew
