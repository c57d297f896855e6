find_package(doctest REQUIRED)
find_library(RAPIDCHECK rapidcheck REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS support/*.cpp solvers/*.cpp engine/*.cpp app/*.cpp)
add_library(sinew_cases OBJECT ${sources})
sinew_compile_by_folder(sinew_cases)
sinew_compile_lightly(sinew_cases)
# GCC 13 and 14 take a reference found by a temporary name for one into that temporary.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 13)
  target_compile_options(sinew_cases PRIVATE -Wno-dangling-reference)
endif()
target_compile_definitions(sinew_cases PRIVATE SINEW_EXAMPLES="${PROJECT_BINARY_DIR}/examples")
target_link_libraries(sinew_cases PUBLIC sinew_app doctest::doctest ${RAPIDCHECK})
add_dependencies(sinew_cases examples)
add_executable(sinew_tests)
target_link_libraries(sinew_tests PRIVATE sinew_cases)

# The same tests, with the folders that read and write files built again under AddressSanitizer and UBSan. Their objects
# take the place of the library's. The `sanitize` preset covers everything, and takes far longer.
set(engine ${PROJECT_SOURCE_DIR}/engine)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${engine}/core/*.cpp ${engine}/formats/*.cpp ${engine}/scene/*.cpp)
add_executable(sinew_tests_sanitized EXCLUDE_FROM_ALL ${sources})
sinew_compile_by_folder(sinew_tests_sanitized)
set_target_properties(sinew_tests_sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
set(sanitizers -fsanitize=address,undefined -fno-sanitize=null,alignment,object-size,vptr -fno-sanitize-recover=all)
target_compile_options(sinew_tests_sanitized PRIVATE -O1 -w ${sanitizers})
target_link_options(sinew_tests_sanitized PRIVATE ${sanitizers})
target_link_libraries(sinew_tests_sanitized PRIVATE sinew_cases)
target_include_directories(sinew_tests_sanitized SYSTEM PRIVATE $<TARGET_PROPERTY:sinew_engine,INCLUDE_DIRECTORIES>)

file(GLOB sources CONFIGURE_DEPENDS bench/*.cpp)
add_executable(sinew_bench ${sources})
sinew_compile_by_folder(sinew_bench)
target_link_libraries(sinew_bench PRIVATE sinew_engine nlohmann_json::nlohmann_json)

# bench/face/main.cpp becomes sinew_bench_face.
file(GLOB mains CONFIGURE_DEPENDS bench/*/main.cpp)
foreach(main ${mains})
  cmake_path(GET main PARENT_PATH folder)
  cmake_path(GET folder FILENAME name)
  add_executable(sinew_bench_${name} ${main})
  target_link_libraries(sinew_bench_${name} PRIVATE sinew_app)
endforeach()

foreach(folder solvers engine app)
  add_test(NAME ${folder} COMMAND sinew_tests --source-file=*/tests/${folder}/*)
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT "RC_PARAMS=seed=1 max_success=100")
endforeach()
foreach(folder e2e ui)
  add_test(NAME ${folder}
    COMMAND ${PROJECT_BINARY_DIR}/venv/bin/python -B -m pytest -q -rs -p no:cacheprovider ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
  set_tests_properties(${folder} PROPERTIES ENVIRONMENT SINEW=$<TARGET_FILE:sinew>)
endforeach()
add_test(NAME layers
  COMMAND ${PROJECT_BINARY_DIR}/venv/bin/python -B ${PROJECT_SOURCE_DIR}/scripts/check_layers.py)
# The window's tests wait for it in real time.
set_tests_properties(ui PROPERTIES RUN_SERIAL ON)
# The longest start first.
set_tests_properties(engine e2e PROPERTIES COST 100)
# Spinning threads would starve each other on a shared machine.
set_property(TEST solvers engine app e2e ui APPEND PROPERTY ENVIRONMENT OMP_WAIT_POLICY=passive)
