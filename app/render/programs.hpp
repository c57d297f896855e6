#pragma once

#include <map>
#include "app/render/gl.hpp"

namespace sinew {

/// The shader programs. Each is compiled when it is first used, since most pictures need only a few.
class Programs {
public:
    enum class Pass { Skin, Muscle, Bone, Collider, Strand, Finish, PlainShadow, MuscleShadow, BoneShadow };

    /// `defines` is put before each of its stages.
    [[nodiscard]] const GlProgram& of(Pass pass, const std::string& defines = {});

private:
    std::map<std::pair<Pass, std::string>, GlProgram> compiled_;
};

}  // namespace sinew
