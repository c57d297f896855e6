#include "engine/sim/rigging.hpp"

#include "engine/anatomy/template_bones.hpp"
#include "engine/anatomy/template_muscles.hpp"
#include "engine/io/character_reader.hpp"

namespace sinew {

std::shared_ptr<const Body> buildBody(const RigSource& source, double fat, const Warn& warn) {
    return buildBody(readCharacter(source.character, warn), source, fat, warn);
}

std::shared_ptr<const Body> buildBody(Character character, const RigSource& source, double fat, const Warn&) {
    Figure figure(std::move(character));
    Anatomy anatomy;
    for (const Side side : kSides) {
        if (!figure.humanoid.arms[side].exists()) continue;
        const TemplateFit fit(figure, side);
        if (source.muscles.empty())
            for (MuscleLayout& layout : fitTemplateMuscles(figure, fit, fat * figure.size))
                anatomy.add(figure, std::move(layout));
        if (source.bones.empty())
            for (Bone& bone : fitTemplateBones(figure, fit)) anatomy.bones.push_back(std::move(bone));
    }
    return std::make_shared<const Body>(std::move(figure), std::move(anatomy));
}

}  // namespace sinew
