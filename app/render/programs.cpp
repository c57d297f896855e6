#include "app/render/programs.hpp"

#include "app/render/shaders.hpp"

namespace sinew {

const GlProgram& Programs::of(Pass pass, const std::string& defines) {
    using Parts = std::initializer_list<std::string_view>;
    const auto program = [&](std::string_view vertex, Parts fragment) -> const GlProgram& {
        return compiled_.try_emplace({pass, defines}, Parts{defines, vertex}, fragment).first->second;
    };
    switch (pass) {
        case Pass::Skin:
            return program(skinVertexShader(),
                           {defines, lightingShader(), kernelsShader(), poresShader(), wrinklesShader(),
                            materialShader(), tensionShader(), skinFragmentShader()});
        case Pass::Muscle:
            return program(muscleVertexShader(),
                           {defines, lightingShader(), translucencyShader(), tensionShader(), muscleFragmentShader()});
        case Pass::Bone:
            return program(boneVertexShader(), {defines, lightingShader(), translucencyShader(), boneFragmentShader()});
        case Pass::Collider:
            return program(colliderVertexShader(), {defines, lightingShader(), colliderFragmentShader()});
        case Pass::Strand:
            return program(strandVertexShader(), {defines, lightingShader(), strandFragmentShader()});
        case Pass::Finish:
            return program(screenVertexShader(), {defines, lightingShader(), finishFragmentShader()});
        case Pass::MuscleShadow:
            return program(muscleVertexShader(), {});
        case Pass::BoneShadow:
            return program(boneVertexShader(), {});
        case Pass::PlainShadow:
            break;
    }
    return program(shadowVertexShader(), {});
}

}  // namespace sinew
