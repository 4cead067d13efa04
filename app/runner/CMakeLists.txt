add_executable(warpbench-runner main.cpp channel.cpp watchdog.cpp printed_text.cpp program_answer.cpp embedded_fmt.cpp)
# embedded_fmt.cpp changes how fmt is included, which must not reach the other files.
set_source_files_properties(embedded_fmt.cpp program_answer.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(warpbench-runner PRIVATE warpbench::gpu warpbench::profiler warpbench::injection)
# The runner is meant to be copied to machines that have only the NVIDIA driver and a C library.
warpbench_link_for_servers(warpbench-runner)

# The assembler copies the library into the runner.
set(injected_library ${PROJECT_BINARY_DIR}/app/inject/warpbench-inject.so)
set_source_files_properties(program_answer.cpp PROPERTIES
  COMPILE_DEFINITIONS INJECTED_LIBRARY="${injected_library}" OBJECT_DEPENDS ${injected_library})
add_dependencies(warpbench-runner warpbench-inject)
