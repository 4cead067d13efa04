set(json nlohmann_json::nlohmann_json)
# Every layer uses these headers, so `warpbench_layer` precompiles them.
set(layer_headers <fmt/core.h> <tl/expected.hpp> <algorithm> <chrono> <filesystem> <functional> <map> <memory> <optional>
  <ranges> <set> <span> <stop_token> <unordered_map> <variant>)

warpbench_layer(support IN_RUNNER LINKS PkgConfig::xxhash)
target_include_directories(warpbench_support SYSTEM PRIVATE ${UTF8CPP_INCLUDE_DIR})
target_link_libraries(warpbench_support PUBLIC fmt::fmt tl::expected Threads::Threads)
target_compile_definitions(warpbench_support PUBLIC WARPBENCH_VERSION="${PROJECT_VERSION}")
# In one unit with the rest of the layer, hash.cpp would make the runner need xxHash.
set_source_files_properties(support/hash.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

warpbench_layer(model IN_RUNNER USES support)
warpbench_layer(names IN_RUNNER USES model LINKS ${IBERTY_LIBRARY})
warpbench_layer(parse USES names LINKS ${json} PkgConfig::libelf PkgConfig::libdw PkgConfig::lz4 PkgConfig::zstd)
warpbench_layer(stats IN_RUNNER USES model)
warpbench_layer(protocol IN_RUNNER USES model LINKS ${json})
warpbench_layer(profiler IN_RUNNER USES protocol)
# What is copied to a server carries its own zstd.
warpbench_layer(capture IN_RUNNER USES protocol)
target_link_libraries(warpbench_capture INTERFACE
  $<IF:$<BOOL:$<TARGET_PROPERTY:WARPBENCH_FOR_SERVERS>>,${STATIC_ZSTD_LIBRARY},PkgConfig::zstd>)
warpbench_layer(injection IN_RUNNER USES capture)
warpbench_layer(toolchain USES parse injection)
warpbench_layer(compile USES toolchain LINKS ${json} PkgConfig::libelf PkgConfig::libdw PkgConfig::zstd)
warpbench_layer(language USES compile LINKS ${json})
warpbench_layer(analysis USES parse LINKS tomlplusplus::tomlplusplus)
warpbench_layer(trace USES analysis)
# Its time goes on loops over a warp's lanes, which GCC vectorises only at this level.
target_compile_options(warpbench_trace PRIVATE $<$<CONFIG:Release>:-O3>)
warpbench_layer(findings USES trace)
warpbench_layer(diff USES findings)
warpbench_layer(launch USES capture parse)
warpbench_layer(project USES compile launch LINKS ${json} tomlplusplus::tomlplusplus)
warpbench_layer(results USES project LINKS ${json} tomlplusplus::tomlplusplus)
warpbench_layer(user USES project LINKS ${json})
warpbench_layer(request USES user)
warpbench_layer(revision USES request)
warpbench_layer(inspect USES project diff)
warpbench_layer(measure USES inspect profiler results stats)
warpbench_layer(compare USES measure)
warpbench_layer(sweep USES measure request)
warpbench_layer(tune USES sweep)
warpbench_layer(program USES compare request)
warpbench_layer(check USES inspect results request)
warpbench_layer(doctor USES request profiler language)
warpbench_layer(report USES program tune check doctor LINKS ${json})
warpbench_layer(whole_project USES report revision)
warpbench_layer(gpu IN_RUNNER USES capture stats LINKS ${CMAKE_DL_LIBS})

# The gate is preloaded into the CUDA tools, which have no sanitizer's runtime.
add_library(warpbench-gate MODULE compile/parked/preload/gate_library.cpp compile/parked/preload/lookup_logger.cpp)
set_target_properties(warpbench-gate PROPERTIES
  PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} UNITY_BUILD OFF)
target_include_directories(warpbench-gate PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(warpbench-gate PRIVATE -fno-exceptions -fno-threadsafe-statics -fno-sanitize=all)
target_link_options(warpbench-gate PRIVATE -fno-sanitize=all LINKER:--as-needed)
target_link_libraries(warpbench-gate PRIVATE ${CMAKE_DL_LIBS})

# Each file of opcode descriptions is compiled in as one string literal.
foreach(language ptx sass)
  set(descriptions ${PROJECT_SOURCE_DIR}/resources/opcodes/${language}.toml)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${descriptions})
  file(READ ${descriptions} text)
  file(CONFIGURE OUTPUT generated/${language}_opcodes.inc CONTENT "R\"toml(@text@)toml\"" @ONLY)
endforeach()
target_include_directories(warpbench_analysis SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/generated)
