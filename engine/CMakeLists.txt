find_package(assimp REQUIRED)
find_package(meshoptimizer REQUIRED)
find_library(DRACO draco REQUIRED)
find_package(OpenEXR REQUIRED)
find_package(tinyobjloader REQUIRED)
find_package(ZLIB REQUIRED)
find_library(OPENSUBDIV osdCPU REQUIRED)
pkg_check_modules(IMAGES REQUIRED IMPORTED_TARGET spng stb libtiff-4)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(sinew_engine STATIC ${sources})
sinew_compile_by_folder(sinew_engine)
target_link_libraries(sinew_engine
  PUBLIC sinew_solvers fmt::fmt
  PRIVATE assimp::assimp OpenEXR::OpenEXR PkgConfig::IMAGES nlohmann_json::nlohmann_json
          tinyobjloader::tinyobjloader meshoptimizer::meshoptimizer ZLIB::ZLIB ${DRACO} ${OPENSUBDIV})
sinew_embed_assets(sinew_engine)
