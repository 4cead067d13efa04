# The window is a library, so that the tests drive the same window that users get.
file(GLOB sources CONFIGURE_DEPENDS */*.cpp panels/*/*.cpp)
file(GLOB headers CONFIGURE_DEPENDS */*.hpp panels/*/*.hpp)
# AUTOMOC would give moc the include folders, and it would spend most of its time reading Qt's headers. moc needs none of
# them, and writes an empty file for a header that has no Q_OBJECT.
qt_wrap_cpp(meta_objects ${headers} OPTIONS --no-notes)
add_library(warpbench_gui STATIC ${sources} ${headers} ${meta_objects})

# Each unit pays several seconds for Qt's headers, so the window is only three, of about the same size.
file(GLOB panel_sources panels/*/*.cpp)
file(GLOB state_sources jobs/*.cpp files/*.cpp document/*.cpp live/*.cpp)
set_target_properties(warpbench_gui PROPERTIES UNITY_BUILD_MODE GROUP)
set_source_files_properties(${sources} ${meta_objects} PROPERTIES UNITY_GROUP shell)
set_source_files_properties(${panel_sources} PROPERTIES UNITY_GROUP panels)
set_source_files_properties(${state_sources} PROPERTIES UNITY_GROUP state)

# A folder may include only those before it. So no panel knows the document, and no input knows a result.
set(later_folders jobs widgets files document live launch_form logs panels dialogs shell)
while(later_folders MATCHES ";")
  list(POP_FRONT later_folders folder)
  file(GLOB_RECURSE files ${folder}/*.[ch]pp)
  list(JOIN later_folders "|" forbidden)
  warpbench_check_includes(warpbench_gui ${folder} FILES ${files} FORBIDDEN "\"(${forbidden})/")
endwhile()

target_include_directories(warpbench_gui PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(warpbench_gui PUBLIC warpbench::whole_project Qt6::Widgets Qt6::Charts Qt6::Svg QScintilla)
# Reading these headers takes most of the time of a file that is compiled by itself.
set(heavy_headers <QtWidgets> <fmt/format.h> <tl/expected.hpp> <algorithm> <condition_variable> <deque> <filesystem> <functional>
  <map> <ranges> <set> <thread>)
if(NOT CMAKE_UNITY_BUILD)
  target_precompile_headers(warpbench_gui PRIVATE ${heavy_headers})
endif()

file(GLOB_RECURSE looks CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/* ${PROJECT_SOURCE_DIR}/resources/themes/*)
qt_add_resources(warpbench_gui looks PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${looks})
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/kernels/*.*)
qt_add_resources(warpbench_gui examples PREFIX /examples BASE ${PROJECT_SOURCE_DIR}/kernels FILES ${examples})

add_executable(warpbench main.cpp)
target_link_libraries(warpbench PRIVATE warpbench_gui)
add_dependencies(warpbench warpbench-runner warpbench-gate)
