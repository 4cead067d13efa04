find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

add_library(fake_driver SHARED fake_driver/fake_driver.cpp fake_driver/fake_cupti.cpp)
target_link_libraries(fake_driver PRIVATE tl::expected ${CMAKE_DL_LIBS})
target_include_directories(fake_driver PRIVATE ${PROJECT_SOURCE_DIR}/core)
add_library(fake_nvml SHARED fake_driver/fake_nvml.cpp)
set_target_properties(fake_driver PROPERTIES OUTPUT_NAME cuda)
set_target_properties(fake_nvml PROPERTIES OUTPUT_NAME nvidia-ml)
set_target_properties(fake_driver fake_nvml PROPERTIES
  SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake_driver)
# The runner loads both stand-ins, also when it runs on the sysroot's glibc.
warpbench_link_for_servers(fake_driver)
warpbench_link_for_servers(fake_nvml)
add_executable(fake-program fake_driver/fake_program.cpp)
target_link_libraries(fake-program PRIVATE warpbench::gpu)
set_target_properties(fake-program PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/fake_driver)

add_library(test_harness STATIC harness/sandbox.cpp harness/toolkits.cpp harness/ssh_server.cpp harness/main.cpp)
target_include_directories(test_harness PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_harness PUBLIC warpbench::whole_project GTest::gmock)
target_compile_definitions(test_harness PRIVATE
  SOURCE_FOLDER="${PROJECT_SOURCE_DIR}" FAKE_DRIVER_FOLDER="$<TARGET_FILE_DIR:fake_driver>")
target_compile_definitions(test_harness PUBLIC GLIBC_ROOT="${glibc_root}")
target_compile_options(test_harness PRIVATE -O0)
add_dependencies(test_harness fake_driver fake_nvml fake-program warpbench-cli)

# warpbench_tests(NAME LABEL GLOB...)
function(warpbench_tests name label)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE test_harness)
  if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(${name} PRIVATE <gmock/gmock.h> <fmt/format.h> <tl/expected.hpp> <filesystem>)
  endif()
  # Optimising the tests' own code would take longer than it saves.
  target_compile_options(${name} PRIVATE -O0)
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES LABELS ${label})
endfunction()

file(GLOB fuzz_checks CONFIGURE_DEPENDS fuzz/*_checks.cpp)
add_library(fuzz_targets STATIC fuzz/targets.cpp ${fuzz_checks})
target_include_directories(fuzz_targets PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(fuzz_targets PUBLIC warpbench::report)
target_compile_definitions(fuzz_targets PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

# Every build compiles it, so that the warnings and the linter reach it. Only linking needs libFuzzer.
add_library(fuzzer_entry OBJECT fuzz/fuzzer.cpp)
target_link_libraries(fuzzer_entry PUBLIC fuzz_targets)
if(WARPBENCH_FUZZ)
  add_executable(warpbench-fuzz)
  target_link_libraries(warpbench-fuzz PRIVATE fuzzer_entry)
  target_link_options(warpbench-fuzz PRIVATE -fsanitize=fuzzer)
endif()

warpbench_tests(warpbench-core-tests core core/*/*.cpp core/*/*/*.cpp fuzz/*_test.cpp)
target_link_libraries(warpbench-core-tests PRIVATE warpbench::gpu fuzz_targets rapidcheck)

warpbench_tests(warpbench-cli-tests cli app/cli/*.cpp app/runner/*.cpp)
target_link_libraries(warpbench-cli-tests PRIVATE nlohmann_json::nlohmann_json)

warpbench_tests(warpbench-gpu-tests gpu gpu/*.cpp)
target_link_libraries(warpbench-gpu-tests PRIVATE nlohmann_json::nlohmann_json)

# The benchmarks and the maker of the screenshots are no tests, so they are built only by name or as `tools`.
add_custom_target(tools)
function(warpbench_tool name)
  add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
  add_dependencies(tools ${name})
endfunction()

find_package(benchmark REQUIRED)
warpbench_tool(warpbench-align-bench bench/align_bench.cpp)
target_link_libraries(warpbench-align-bench PRIVATE warpbench::report benchmark::benchmark)

warpbench_tool(warpbench-trace-bench bench/trace_bench.cpp)
target_link_libraries(warpbench-trace-bench PRIVATE warpbench::report benchmark::benchmark)
target_compile_definitions(warpbench-trace-bench PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

warpbench_tool(warpbench-search-bench bench/search_bench.cpp)
target_link_libraries(warpbench-search-bench PRIVATE warpbench::tune)
target_include_directories(warpbench-search-bench PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})

warpbench_tool(warpbench-timing-bench bench/timing_bench.cpp)
target_link_libraries(warpbench-timing-bench PRIVATE warpbench::report)
add_dependencies(warpbench-timing-bench warpbench-cli)

if(WARPBENCH_GUI)
  find_package(Qt6 REQUIRED COMPONENTS Test)
  warpbench_tests(warpbench-gui-tests gui app/gui/*.cpp)
  target_link_libraries(warpbench-gui-tests PRIVATE warpbench_gui Qt6::Test)
  if(NOT CMAKE_UNITY_BUILD)
    target_precompile_headers(warpbench-gui-tests PRIVATE <QtWidgets> <QTest>)
  endif()
  if(CMAKE_CXX_FLAGS MATCHES -fsanitize=thread)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS app/gui/qt_handovers.cpp)
    file(STRINGS app/gui/qt_handovers.cpp wrapped REGEX "^#define")
    list(TRANSFORM wrapped REPLACE ".*\"(.*)\"" "LINKER:--wrap=\\1")
    target_link_options(warpbench-gui-tests PRIVATE ${wrapped})
    target_link_options(warpbench PRIVATE ${wrapped})
    target_sources(warpbench PRIVATE app/gui/qt_handovers.cpp)
  endif()

  warpbench_tool(warpbench-screenshots screenshots/screenshots.cpp)
  target_link_libraries(warpbench-screenshots PRIVATE warpbench_gui Qt6::Test)
  target_compile_definitions(warpbench-screenshots PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

  warpbench_tool(warpbench-edit-bench bench/edit/edit_bench.cpp bench/edit/driven_window.cpp bench/edit/subjects.cpp)
  target_link_libraries(warpbench-edit-bench PRIVATE warpbench_gui Qt6::Test)
  target_compile_definitions(warpbench-edit-bench PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
  add_dependencies(warpbench-edit-bench warpbench-cli)

  warpbench_tool(warpbench-capture-edit-bench bench/edit/capture_edit_bench.cpp bench/edit/driven_window.cpp)
  target_link_libraries(warpbench-capture-edit-bench PRIVATE warpbench_gui Qt6::Test)

  add_test(NAME RealWindow.TypedTextSurvivesAKill
    COMMAND xvfb-run --auto-servernum ${CMAKE_CURRENT_SOURCE_DIR}/app/gui/survives_a_kill.sh $<TARGET_FILE:warpbench>)
  set_tests_properties(RealWindow.TypedTextSurvivesAKill PROPERTIES LABELS gui)

  # A sanitizer's runtime is no part of a package.
  if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
    add_test(NAME Packages.WorkAwayFromTheCheckout
      COMMAND xvfb-run --auto-servernum ${CMAKE_CURRENT_SOURCE_DIR}/packaging/packages_test.sh ${PROJECT_BINARY_DIR})
    # The cost makes this long test start first. As the last one, it would leave the other cores idle.
    set_tests_properties(Packages.WorkAwayFromTheCheckout PROPERTIES LABELS packages RESOURCE_LOCK display COST 20)
    set_tests_properties(RealWindow.TypedTextSurvivesAKill PROPERTIES RESOURCE_LOCK display)
  endif()
endif()

add_test(NAME Layers.AnUpwardIncludeFailsTheBuild COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cmake/layers_test.sh)
set_tests_properties(Layers.AnUpwardIncludeFailsTheBuild PROPERTIES LABELS core)
