find_package(CLI11 REQUIRED)
find_package(glfw3 REQUIRED)
find_package(Python3 3.11 REQUIRED)
pkg_check_modules(EPOXY REQUIRED IMPORTED_TARGET epoxy)
pkg_check_modules(IMGUI REQUIRED IMPORTED_TARGET imgui stb)
find_library(SDL2 SDL2 REQUIRED)

# Wherever this system keeps it. -DVARIABLE=FILE gives another.
function(sinew_find_font variable name)
  file(GLOB_RECURSE found /usr/share/fonts/${name} /usr/local/share/fonts/${name} $ENV{HOME}/.local/share/fonts/${name})
  list(TRANSFORM found REPLACE "/[^/]*$" "")
  find_file(${variable} ${name} PATHS ${found} REQUIRED)
endfunction()
sinew_find_font(SINEW_TEXT_FONT Inter-Regular.otf)
sinew_find_font(SINEW_BOLD_FONT Inter-SemiBold.otf)
sinew_find_font(SINEW_ICON_FONT fontawesome-webfont.ttf)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS render/*.cpp)
add_library(sinew_render STATIC ${sources})
sinew_compile_by_folder(sinew_render)
target_link_libraries(sinew_render PUBLIC sinew_engine PkgConfig::EPOXY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS cli/*.cpp ui/*.cpp)
add_library(sinew_app STATIC examples.cpp messages.cpp ${sources})
sinew_compile_lightly(sinew_app)
sinew_compile_by_folder(sinew_app)
target_compile_definitions(sinew_app PRIVATE
  SINEW_VERSION="${PROJECT_VERSION}" SINEW_TEXT_FONT="${SINEW_TEXT_FONT}"
  SINEW_BOLD_FONT="${SINEW_BOLD_FONT}" SINEW_ICON_FONT="${SINEW_ICON_FONT}")
target_link_libraries(sinew_app
  PUBLIC sinew_render PkgConfig::IMGUI
  PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json glfw ${SDL2} ${CMAKE_DL_LIBS})

# shaders/pores.glsl becomes poresShader(), and shaders/skin.vert skinVertexShader().
file(GLOB shaders CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/shaders/*)
foreach(shader ${shaders})
  cmake_path(GET shader FILENAME name)
  string(REPLACE .glsl Shader name ${name})
  string(REPLACE .vert VertexShader name ${name})
  string(REPLACE .frag FragmentShader name ${name})
  string(REPLACE .comp ComputeShader name ${name})
  sinew_embed(sinew_render ${name} ${shader})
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
