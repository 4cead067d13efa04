file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(warpbench-cli ${sources})
target_link_libraries(warpbench-cli PRIVATE warpbench::whole_project CLI11::CLI11)
# CLI11 takes as long to compile as the commands do, so it gets a core of its own.
file(GLOB argument_sources *arguments.cpp)
set_target_properties(warpbench-cli PROPERTIES UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} PROPERTIES UNITY_GROUP commands)
set_source_files_properties(${argument_sources} PROPERTIES UNITY_GROUP arguments)
add_dependencies(warpbench-cli warpbench-runner warpbench-gate)
