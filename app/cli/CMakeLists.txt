file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(warpbench-cli ${sources})
target_link_libraries(warpbench-cli PRIVATE warpbench::whole_project CLI11::CLI11)
# CLI11 takes as long to compile as the commands do, so it gets a core of its own.
set_source_files_properties(arguments.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(warpbench-cli warpbench-runner warpbench-gate)
