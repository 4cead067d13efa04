# The programs find each other, the gate, the examples and the manual beside their real selves, so all those lie in one
# folder and bin/ has links to them. Every path is relative, so an installed tree can be moved.
set(CMAKE_INSTALL_LIBDIR lib)
include(GNUInstallDirs)
set(private lib/warpbench)
set(packaging ${PROJECT_SOURCE_DIR}/packaging)
set(made ${PROJECT_BINARY_DIR}/packaging)
file(MAKE_DIRECTORY ${made})

function(install_link name target folder)
  file(CREATE_LINK ${target} ${made}/${name} SYMBOLIC)
  install(FILES ${made}/${name} DESTINATION ${folder})
endfunction()

function(install_man_page name section page summary)
  set(out ${made}/${name}.${section}.gz)
  add_custom_command(OUTPUT ${out}
    COMMAND ${packaging}/man_page.sh ${name} ${section} ${summary} ${PROJECT_SOURCE_DIR}/docs/${page} ${out}
    DEPENDS ${packaging}/man_page.sh ${PROJECT_SOURCE_DIR}/docs/${page}
    VERBATIM)
  add_custom_target(man-${name} DEPENDS ${out})
  # With a program, so that `cmake --install` works after any build.
  add_dependencies(warpbench-cli man-${name})
  install(FILES ${out} DESTINATION share/man/man${section})
endfunction()

set(programs warpbench-cli)
if(WARPBENCH_GUI)
  list(APPEND programs warpbench)
  install(FILES ${packaging}/desktop/warpbench.desktop DESTINATION share/applications)
  install(FILES ${packaging}/desktop/warpbench.xml DESTINATION share/mime/packages)
  install(FILES resources/icons/warpbench.svg DESTINATION share/icons/hicolor/scalable/apps)
endif()
foreach(program IN LISTS programs)
  # Where the tarball has its libraries. Unlike a RUNPATH it holds for theirs too, and unlike LD_LIBRARY_PATH it does
  # not reach the compilers.
  target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
  set_target_properties(${program} PROPERTIES
    INSTALL_RPATH "$ORIGIN/lib" INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
endforeach()
foreach(program IN LISTS programs ITEMS warpbench-runner)
  install(TARGETS ${program} DESTINATION ${private})
  install_link(${program} ../${private}/${program} bin)
endforeach()
install(TARGETS warpbench-gate DESTINATION ${private})

install(DIRECTORY kernels/ DESTINATION share/warpbench/examples)
install_link(examples ../../share/warpbench/examples ${private})
file(MAKE_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/kernels ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/examples SYMBOLIC)

install(FILES README.md LICENSE ${packaging}/copyright DESTINATION share/doc/warpbench)
add_custom_command(OUTPUT ${made}/changelog.gz
  COMMAND gzip -9nc ${packaging}/changelog > ${made}/changelog.gz
  DEPENDS ${packaging}/changelog
  VERBATIM)
add_custom_target(changelog DEPENDS ${made}/changelog.gz)
add_dependencies(warpbench-cli changelog)
install(FILES ${made}/changelog.gz DESTINATION share/doc/warpbench)
install(DIRECTORY docs DESTINATION share/doc/warpbench)
install_link(docs ../../share/doc/warpbench/docs ${private})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/docs ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/docs SYMBOLIC)
install(FILES ${packaging}/completion/warpbench-cli.bash DESTINATION share/bash-completion/completions RENAME warpbench-cli)
install(FILES ${packaging}/completion/warpbench-cli.zsh DESTINATION share/zsh/vendor-completions RENAME _warpbench-cli)
install(FILES ${packaging}/completion/warpbench-cli.fish DESTINATION share/fish/vendor_completions.d)

find_program(LOWDOWN lowdown)
if(LOWDOWN)
  install_man_page(warpbench 1 window.md "a workbench for tuning CUDA kernels")
  install_man_page(warpbench-cli 1 command-line.md "build, compare, time and check CUDA kernels")
  install_man_page(warpbench-runner 1 remote-gpus.md "Warpbench's helper on the machine with the GPU")
  install_man_page(warpbench.toml 5 files.md "Warpbench's project file, and its other files")
else()
  message(WARNING "lowdown was not found, so there will be no man pages")
endif()

if(WARPBENCH_GUI)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_NAME warpbench)
  set(CPACK_PACKAGE_CONTACT "The Warpbench developers" CACHE STRING "The maintainer that the .deb names")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "workbench for tuning CUDA kernels")
  set(CPACK_PACKAGE_DESCRIPTION "Edit a kernel and watch its PTX, SASS, registers and time update. Find out why
it is slow, with or without a GPU. Compare two builds and learn why they
differ. Tune a template, or a kernel captured from a running program. Guard a
project's kernels in CI. It needs CUDA 12.0 or later, which it can fetch.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # nvcc needs a host compiler.
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "g++, fonts-hack, fonts-inter, qt6-svg-plugins | libqt6svg6 (<< 6.7.2-5~)")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ca-certificates, clangd-22 | clangd-19 | clangd (>= 1:17), git, openssh-client, qt6-wayland")
  set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
  include(CPack)
endif()
