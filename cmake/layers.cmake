# warpbench_check_includes(TARGET NAME FILES file... FORBIDDEN regex [ALLOWED regex])
#
# Makes the build of TARGET fail when one of the files has a forbidden include. NAME names the check.
function(warpbench_check_includes target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "FORBIDDEN;ALLOWED" "FILES")
  set(check ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_includes.cmake)
  add_custom_command(OUTPUT ${name}.checked
    COMMAND ${CMAKE_COMMAND} "-DFILES=${arg_FILES}" "-DFORBIDDEN=${arg_FORBIDDEN}" "-DALLOWED=${arg_ALLOWED}" -P ${check}
    COMMAND ${CMAKE_COMMAND} -E touch ${name}.checked
    DEPENDS ${arg_FILES} ${check}
    COMMENT "Checking the includes of ${name}"
    VERBATIM)
  # As a source of TARGET, the check would make its files wait until all its libraries were built.
  add_custom_target(includes-of-${name} DEPENDS ${name}.checked)
  add_dependencies(${target} includes-of-${name})
endfunction()

# warpbench_layer(NAME [IN_RUNNER] [USES layer...] [LINKS library...])
#
# Makes core/NAME the library warpbench::NAME. A layer may use only layers declared before it, and the build fails
# when one of its files includes Qt, or a layer that it does not use, directly or through another.
# IN_RUNNER marks the layers that the runner links, which are compiled as sysroot.cmake describes.
function(warpbench_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "IN_RUNNER" "" "USES;LINKS")
  file(GLOB files CONFIGURE_DEPENDS ${name}/*.[ch]pp ${name}/*/*.[ch]pp)

  set(visible ${name})
  foreach(used IN LISTS arg_USES)
    if(NOT TARGET warpbench_${used})
      message(FATAL_ERROR "core/${name} uses core/${used}, which is not declared above it")
    endif()
    get_target_property(inherited warpbench_${used} WARPBENCH_VISIBLE_LAYERS)
    list(APPEND visible ${inherited})
  endforeach()
  list(REMOVE_DUPLICATES visible)

  add_library(warpbench_${name} STATIC ${files})
  add_library(warpbench::${name} ALIAS warpbench_${name})
  set_target_properties(warpbench_${name} PROPERTIES WARPBENCH_VISIBLE_LAYERS "${visible}")
  list(TRANSFORM arg_USES PREPEND warpbench::)
  target_include_directories(warpbench_${name} PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(warpbench_${name} PUBLIC ${arg_USES} PRIVATE ${arg_LINKS})

  list(JOIN visible "|" visible)
  warpbench_check_includes(warpbench_${name} ${name} FILES ${files} FORBIDDEN "(<Q|\".*/)" ALLOWED "\"(${visible})/")

  set(headers_from first_layer)
  if(arg_IN_RUNNER AND glibc_root)
    warpbench_compile_for_servers(warpbench_${name})
    set(headers_from first_layer_for_servers)
  endif()
  # The first layer precompiles the headers that all layers use. Those compiled for servers need a copy of their own.
  get_property(first GLOBAL PROPERTY warpbench_${headers_from})
  if(first)
    target_precompile_headers(warpbench_${name} REUSE_FROM ${first})
  elseif(layer_headers)
    target_precompile_headers(warpbench_${name} PRIVATE ${layer_headers})
    set_property(GLOBAL PROPERTY warpbench_${headers_from} warpbench_${name})
  endif()
endfunction()
