# Everything comes from the system; packaging/setup.sh names the Debian packages.
find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(fmt REQUIRED)
find_package(tl-expected REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(CLI11 REQUIRED)
# Its CMake target has another name in each release.
find_path(UTF8CPP_INCLUDE_DIR utf8cpp/utf8.h REQUIRED)
pkg_check_modules(libelf REQUIRED IMPORTED_TARGET libelf)
pkg_check_modules(libdw REQUIRED IMPORTED_TARGET libdw)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
# It has the demangler, and ships no CMake package.
find_library(IBERTY_LIBRARY iberty REQUIRED)
pkg_check_modules(lz4 REQUIRED IMPORTED_TARGET liblz4)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
find_library(STATIC_ZSTD_LIBRARY libzstd.a REQUIRED)

if(WARPBENCH_GUI)
  find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Svg)

  # QScintilla ships no CMake package.
  get_target_property(qt_include_dirs Qt6::Core INTERFACE_INCLUDE_DIRECTORIES)
  find_path(QSCINTILLA_INCLUDE_DIR Qsci/qsciscintilla.h HINTS ${qt_include_dirs} REQUIRED)
  find_library(QSCINTILLA_LIBRARY qscintilla2_qt6 REQUIRED)
  add_library(QScintilla UNKNOWN IMPORTED)
  set_target_properties(QScintilla PROPERTIES
    IMPORTED_LOCATION ${QSCINTILLA_LIBRARY}
    INTERFACE_INCLUDE_DIRECTORIES ${QSCINTILLA_INCLUDE_DIR})
endif()
