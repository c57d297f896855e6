# sinew_embed(TARGET FUNCTION FILE) compiles a text file into TARGET as `std::string_view sinew::FUNCTION()`.
function(sinew_embed target function file)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${function}.cpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
  file(READ ${file} text)
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include <string_view>
namespace sinew {
std::string_view @function@() { return R"embedded(@text@)embedded"; }
}
]])
  set_source_files_properties(${output} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
  target_sources(${target} PRIVATE ${output})
endfunction()

# assets/face/facs.json becomes facsAsset(). The species' files share their names, so speciesAssets() lists those by
# path: assets/species/human/bones.json is "human/bones.json".
function(sinew_embed_assets target)
  file(GLOB_RECURSE assets CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/assets/*.json)
  set(entries "")
  foreach(asset ${assets})
    if(asset MATCHES "/assets/species/([^/]+/[^/]+)$")
      set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${asset})
      file(READ ${asset} text)
      string(APPEND entries "{\"${CMAKE_MATCH_1}\", R\"embedded(${text})embedded\"},\n")
    else()
      cmake_path(GET asset STEM name)
      sinew_embed(${target} ${name}Asset ${asset})
    endif()
  endforeach()
  set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/speciesAssets.cpp)
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT [[
#include <map>
#include <string_view>
namespace sinew {
std::map<std::string_view, std::string_view> speciesAssets() { return {@entries@}; }
}
]])
  set_source_files_properties(${output} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
  target_sources(${target} PRIVATE ${output})
endfunction()
