/// The files of shaders/, which the build embeds.
#pragma once

#include <string_view>

namespace sinew {

std::string_view commonShader();
std::string_view lightingShader();
std::string_view kernelsShader();
std::string_view microComputeShader();
std::string_view poresShader();
std::string_view wrinklesShader();
std::string_view materialShader();
std::string_view tensionShader();
std::string_view translucencyShader();
std::string_view shadowVertexShader();
std::string_view skinVertexShader();
std::string_view skinFragmentShader();
std::string_view muscleVertexShader();
std::string_view muscleFragmentShader();
std::string_view boneVertexShader();
std::string_view boneFragmentShader();
std::string_view strandVertexShader();
std::string_view strandFragmentShader();
std::string_view colliderVertexShader();
std::string_view colliderFragmentShader();
std::string_view screenVertexShader();
std::string_view finishFragmentShader();

}  // namespace sinew
