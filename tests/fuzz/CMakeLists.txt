# Just the parsers' own sources, so that it builds in a minute.
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(meshoptimizer REQUIRED)
find_package(ZLIB REQUIRED)
find_library(DRACO draco REQUIRED)
set(engine ${PROJECT_SOURCE_DIR}/engine)
file(GLOB sources CONFIGURE_DEPENDS ${engine}/core/*.cpp ${engine}/content/*.cpp ${engine}/content/face/*.cpp
  ${engine}/formats/cache/*.cpp ${engine}/formats/face_tracks/*.cpp ${engine}/formats/fbx/*.cpp
  ${engine}/formats/gltf/*.cpp ${engine}/scene/*.cpp)
list(FILTER sources EXCLUDE REGEX "species.cpp$") # no user's file reaches them, and they need the solvers
add_executable(sinew_fuzz main.cpp ${sources} ${PROJECT_SOURCE_DIR}/solvers/math.cpp ${engine}/formats/bvh.cpp
  ${engine}/formats/alembic_character.cpp ${engine}/formats/asset_character.cpp ${engine}/formats/welder.cpp)
sinew_compile_by_folder(sinew_fuzz)
sinew_embed_assets(sinew_fuzz)
target_include_directories(sinew_fuzz PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(sinew_fuzz PRIVATE Eigen3::Eigen fmt::fmt nlohmann_json::nlohmann_json
  meshoptimizer::meshoptimizer ZLIB::ZLIB ${DRACO})
target_link_options(sinew_fuzz PRIVATE -fsanitize=fuzzer)
