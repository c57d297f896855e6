cmake_minimum_required(VERSION 3.25)
project(Sinew VERSION 0.1.0 LANGUAGES CXX)

option(SINEW_TESTS "Build the tests and the benchmark" ON)
option(SINEW_WERROR "Treat warnings as errors" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -fno-math-errno $<$<BOOL:${SINEW_WERROR}>:-Werror>)

find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenMP REQUIRED)
include(cmake/embed.cmake)

add_subdirectory(solvers)
add_subdirectory(engine)
add_subdirectory(app)
if(SINEW_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
