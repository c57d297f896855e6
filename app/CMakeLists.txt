find_package(CLI11 REQUIRED)
find_package(glfw3 REQUIRED)
find_package(Python3 3.11 REQUIRED)
pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET epoxy)
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui stb)
find_library(SDL2 SDL2 REQUIRED)
find_file(SINEW_TEXT_FONT Inter-Regular.otf PATHS /usr/share/fonts/opentype/inter REQUIRED)
find_file(SINEW_BOLD_FONT Inter-SemiBold.otf PATHS /usr/share/fonts/opentype/inter REQUIRED)
find_file(SINEW_ICON_FONT fontawesome-webfont.ttf PATHS /usr/share/fonts/truetype/font-awesome REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.cpp render/*.cpp ui/*.cpp)
add_library(sinew_app STATIC examples.cpp messages.cpp ${sources})
sinew_compile_by_folder(sinew_app)
target_compile_definitions(sinew_app PRIVATE
  SINEW_VERSION="${PROJECT_VERSION}" SINEW_TEXT_FONT="${SINEW_TEXT_FONT}"
  SINEW_BOLD_FONT="${SINEW_BOLD_FONT}" SINEW_ICON_FONT="${SINEW_ICON_FONT}")
target_link_libraries(sinew_app
  PUBLIC sinew_engine PkgConfig::EPOXY PkgConfig::IMGUI
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json glfw ${SDL2} ${CMAKE_DL_LIBS})

# shaders/pores.glsl becomes poresShader(), and shaders/skin.vert skinVertexShader().
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
foreach(shader ${shaders})
  cmake_path(GET shader FILENAME name)
  string(REPLACE .glsl Shader name ${name})
  string(REPLACE .vert VertexShader name ${name})
  string(REPLACE .frag FragmentShader name ${name})
  string(REPLACE .comp ComputeShader name ${name})
  sinew_embed(sinew_app ${name} ${shader})
endforeach()

set(examples ${PROJECT_BINARY_DIR}/examples)
file(GLOB generators CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/scripts/examples/*.py)
add_custom_command(
  OUTPUT ${examples}/arm.fbx ${examples}/range_of_motion.bvh ${examples}/trot.bvh
  COMMAND Python3::Interpreter -B -m examples generated ${examples}
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/scripts
  DEPENDS ${generators} VERBATIM)
add_custom_target(examples DEPENDS ${examples}/arm.fbx ${examples}/range_of_motion.bvh ${examples}/trot.bvh)

add_executable(sinew main.cpp)
target_link_libraries(sinew PRIVATE sinew_app)
add_dependencies(sinew examples)
