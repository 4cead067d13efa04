# These settings make the build quicker, and change nothing in the programs.

# About half of a small file's compile time is spent on headers and their templates, so by default the files of a
# target are compiled as one unit. .ci/alone.py finds the missing includes that this hides. The dev preset turns
# units off, because they make a change to one file cost its whole unit.
option(CMAKE_UNITY_BUILD "Compile the files of each target together" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

find_program(CCACHE ccache)
if(CCACHE AND NOT DEFINED CMAKE_CXX_COMPILER_LAUNCHER)
  # Without these two allowances, ccache passes over every file that uses a precompiled header.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_SLOPPINESS=pch_defines,time_macros ${CCACHE})
endif()
