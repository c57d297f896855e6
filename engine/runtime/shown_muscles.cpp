#include "engine/runtime/shown_muscles.hpp"

#include "engine/runtime/model.hpp"
#include "solvers/muscle/muscle_parting.hpp"

namespace sinew {

std::vector<TubeSection> shownSections(const Model& model, const Frame& frame) {
    MuscleTouch touch{model.body->batches, model.body->contacts, {}};
    for (const MuscleSettings& settings : model.muscles) touch.firmness.push_back(settings.contact);
    std::vector<TubeSection> sections = frame.sections;
    partMuscles(touch, sections);
    return sections;
}

}  // namespace sinew
