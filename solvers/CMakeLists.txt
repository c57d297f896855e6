find_package(Eigen3 3.4 REQUIRED NO_MODULE)
pkg_check_modules(HWY REQUIRED IMPORTED_TARGET libhwy)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(sinew_solvers STATIC ${sources})
sinew_compile_by_folder(sinew_solvers)
# Highway includes this file again for each instruction set.
set_source_files_properties(detail/micro_taps.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# GCC otherwise leaves Eigen's small expressions as calls, once a whole folder has used up its budget for inlining.
target_compile_options(sinew_solvers PRIVATE $<$<CXX_COMPILER_ID:GNU>:-finline-limit=2000 --param=inline-unit-growth=400>)
target_include_directories(sinew_solvers PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_definitions(sinew_solvers PUBLIC EIGEN_DONT_PARALLELIZE)
target_link_libraries(sinew_solvers PUBLIC Eigen3::Eigen OpenMP::OpenMP_CXX PRIVATE PkgConfig::HWY)
