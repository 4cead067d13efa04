add_executable(warpbench-runner main.cpp channel.cpp watchdog.cpp printed_text.cpp embedded_fmt.cpp)
# embedded_fmt.cpp changes how fmt is included, which must not reach the other files.
set_source_files_properties(embedded_fmt.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_link_libraries(warpbench-runner PRIVATE warpbench::gpu warpbench::profiler)
# The runner is meant to be copied to machines that have only the NVIDIA driver and a C library.
warpbench_link_for_servers(warpbench-runner)
