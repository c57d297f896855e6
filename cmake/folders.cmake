# sinew_compile_by_folder(TARGET) compiles each folder of a layer, with its subfolders, as one unit, so that the compiler
# and clang-tidy read Eigen once a folder and not once a file. File-local names must therefore differ within it.
function(sinew_compile_by_folder target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SINEW_UNITY} UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source ${sources})
    cmake_path(ABSOLUTE_PATH source OUTPUT_VARIABLE folder)
    cmake_path(GET folder PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(REPLACE / ";" folder ${folder})
    list(SUBLIST folder 0 ${SINEW_UNITY_DEPTH} folder)
    list(JOIN folder _ folder)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${folder})
  endforeach()
endfunction()

# For code that no frame's time goes into, which then compiles in little over half the time.
function(sinew_compile_lightly target)
  target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:-O1>)
endfunction()
