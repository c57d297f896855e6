find_package(assimp REQUIRED)
find_package(meshoptimizer REQUIRED)
find_library(DRACO draco REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(tinyobjloader REQUIRED)
find_package(ZLIB REQUIRED)
find_library(OPENSUBDIV osdCPU REQUIRED)
pkg_check_modules(IMAGES REQUIRED IMPORTED_TARGET spng stb libtiff-4)
pkg_check_modules(SOUND REQUIRED IMPORTED_TARGET sndfile samplerate)
# Not as a target, since it lists a folder that Debian does not have.
pkg_check_modules(SPEECH REQUIRED pocketsphinx)
pkg_get_variable(SPEECH_MODELS pocketsphinx modeldir)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(sinew_engine STATIC ${sources})
sinew_compile_by_folder(sinew_engine)
# PocketSphinx and libtiff each declare int64.
set_source_files_properties(animation/face/recogniser.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(sinew_engine
  PUBLIC sinew_solvers fmt::fmt
  PRIVATE assimp::assimp OpenEXR::OpenEXR PkgConfig::IMAGES PkgConfig::SOUND nlohmann_json::nlohmann_json
          tinyobjloader::tinyobjloader meshoptimizer::meshoptimizer ZLIB::ZLIB ${DRACO} ${OPENSUBDIV}
          pocketsphinx sphinxbase)
# Draco's library exports its own copy of stb_image, which lacks the system's fixes. The first library to be named wins.
target_link_options(sinew_engine INTERFACE LINKER:--push-state,--no-as-needed,-lstb,--pop-state)
target_include_directories(sinew_engine SYSTEM PRIVATE ${SPEECH_INCLUDE_DIRS})
target_compile_definitions(sinew_engine PRIVATE SINEW_SPEECH_MODELS="${SPEECH_MODELS}")
sinew_embed_assets(sinew_engine)
