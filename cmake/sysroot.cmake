# The runner is copied to GPU servers, whose glibc is often older than this machine's. WARPBENCH_SYSROOT names a conda
# prefix with an old glibc, and with GCC's static runtime as built for an old glibc; packaging/setup.sh installs one. The
# system's own runtime would not do, because it calls the newest functions of the system's glibc.
#
# The layers that the runner uses are compiled once, against those headers, and the other programs link the same
# objects: a newer glibc and libstdc++ accept code that was compiled for older ones.
set(WARPBENCH_SYSROOT "" CACHE PATH "A conda prefix to build the runner against, so that it starts on an older glibc")

# A sanitizer's runtime needs the system's glibc.
if(WARPBENCH_SYSROOT AND NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  set(triplet ${CMAKE_SYSTEM_PROCESSOR}-conda-linux-gnu)
  set(glibc_root ${WARPBENCH_SYSROOT}/${triplet}/sysroot)
  file(GLOB gcc_runtime ${WARPBENCH_SYSROOT}/lib/gcc/${triplet}/*/libgcc_eh.a)
  # The headers' folder depends on the release.
  file(GLOB cxx_headers
    ${WARPBENCH_SYSROOT}/${triplet}/include/c++/*/vector ${WARPBENCH_SYSROOT}/lib/gcc/${triplet}/*/include/c++/vector)
  if(NOT IS_DIRECTORY ${glibc_root} OR NOT gcc_runtime OR NOT cxx_headers)
    message(FATAL_ERROR "WARPBENCH_SYSROOT is ${WARPBENCH_SYSROOT}, which lacks one of conda-forge's sysroot, "
      "libgcc-devel and libstdcxx-devel packages. Install them there, or configure with -DWARPBENCH_SYSROOT=")
  endif()
  cmake_path(GET gcc_runtime PARENT_PATH gcc_runtime)
  cmake_path(GET cxx_headers PARENT_PATH cxx_headers)

  # These libraries' headers lie among those of the system's glibc, which must stay out of sight.
  set(library_headers ${PROJECT_BINARY_DIR}/library_headers)
  file(MAKE_DIRECTORY ${library_headers})
  foreach(header fmt/core.h libiberty/demangle.h nlohmann/json.hpp tl/expected.hpp utf8cpp/utf8.h xxhash.h zstd.h)
    string(REGEX REPLACE "/.*" "" name ${header})
    find_path(folder_of_${name} ${header} NO_CACHE REQUIRED)
    file(CREATE_LINK ${folder_of_${name}}/${name} ${library_headers}/${name} SYMBOLIC)
  endforeach()
endif()

# warpbench_compile_for_servers(TARGET)
#
# Compiles TARGET against the sysroot's headers, if there is a sysroot.
function(warpbench_compile_for_servers target)
  if(glibc_root)
    target_compile_options(${target} PRIVATE --sysroot=${glibc_root} -nostdinc++
      -isystem${cxx_headers} -isystem${cxx_headers}/${triplet} -isystem${library_headers})
  endif()
endfunction()

# warpbench_link_for_servers(TARGET)
#
# Makes the program or shared library TARGET need nothing but glibc: the sysroot's, if there is one.
function(warpbench_link_for_servers target)
  warpbench_compile_for_servers(${target})
  set_target_properties(${target} PROPERTIES WARPBENCH_FOR_SERVERS ON)
  target_link_options(${target} PRIVATE -static-libstdc++ -static-libgcc LINKER:--as-needed,--exclude-libs,ALL)
  if(glibc_root)
    # Without -B, GCC would find the system's start files and libraries first.
    target_link_options(${target} PRIVATE --sysroot=${glibc_root} -B${gcc_runtime} -B${glibc_root}/usr/lib64)
    # An old glibc has threads in a library of their own. libstdc++ refers to it only weakly, so it seems unneeded.
    target_link_options(${target} PRIVATE LINKER:--push-state,--no-as-needed,-lpthread,--pop-state)
  endif()
endfunction()
