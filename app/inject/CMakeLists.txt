file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(warpbench-inject MODULE ${sources} ../runner/embedded_fmt.cpp)
set_source_files_properties(../runner/embedded_fmt.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
set_target_properties(warpbench-inject PROPERTIES PREFIX "" LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_link_libraries(warpbench-inject PRIVATE warpbench::gpu warpbench::injection warpbench::names)
warpbench_link_for_servers(warpbench-inject)
# It shares no symbol with the user's program, and is never unloaded under its own threads. The runner carries it, so it
# is kept small.
target_link_options(warpbench-inject PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,-z,nodelete,--gc-sections $<$<CONFIG:Release>:-s>)
