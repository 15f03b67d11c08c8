# What the exported libraries need; find_package(rastersim) reads this file too. Other directories find their own.
if(CMAKE_VERSION VERSION_LESS 4.4)
  message(FATAL_ERROR "rastersim requires CMake 4.4 or later, got ${CMAKE_VERSION}.")
endif()
# Clang is for libFuzzer, and uses GCC's standard library.
set(rastersim_compiler "${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION} (${CMAKE_CXX_COMPILER})")
if(NOT (CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 16) AND
   NOT (CMAKE_CXX_COMPILER_ID STREQUAL "Clang" AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 22))
  message(FATAL_ERROR "rastersim is C++23 and requires GCC 16 or later, got ${rastersim_compiler}. "
                      "Set CC and CXX to that compiler, and configure an empty build directory.")
endif()

find_package(PkgConfig REQUIRED)
if(NOT TARGET SystemC::systemc)
  find_package(SystemCLanguage CONFIG QUIET)
endif()
if(NOT TARGET SystemC::systemc)
  pkg_check_modules(SystemC REQUIRED IMPORTED_TARGET GLOBAL systemc)
  add_library(SystemC::systemc ALIAS PkgConfig::SystemC)
endif()
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(tomlplusplus REQUIRED)
find_package(nlohmann_json REQUIRED)
pkg_check_modules(zstd REQUIRED IMPORTED_TARGET libzstd)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
pkg_check_modules(assimp REQUIRED IMPORTED_TARGET assimp)
pkg_check_modules(glu REQUIRED IMPORTED_TARGET glu)

# SystemC encodes its C++ standard in a symbol name, so a mismatch would otherwise be an obscure link error.
if(NOT RASTERSIM_SYSTEMC_LINKS)
  get_target_property(rastersim_systemc SystemC::systemc ALIASED_TARGET)
  if(NOT rastersim_systemc)
    set(rastersim_systemc SystemC::systemc)
  endif()
  try_compile(RASTERSIM_SYSTEMC_LINKS SOURCE_FROM_CONTENT probe.cpp
              "#include <sysc/kernel/sc_ver.h>\nextern \"C\" int sc_main(int, char**) { return 0; }\n"
              CXX_STANDARD 17 LINK_LIBRARIES ${rastersim_systemc} OUTPUT_VARIABLE probe_output)
  if(NOT RASTERSIM_SYSTEMC_LINKS)
    string(REGEX MATCH "[^\n]*(undefined|error)[^\n]*" probe_output "${probe_output}")
    message(FATAL_ERROR "rastersim requires a SystemC library that was built as C++17, and this one does not link "
                        "as such. Build SystemC with -DCMAKE_CXX_STANDARD=17, or use Debian's libsystemc-dev.\n"
                        "${probe_output}")
  endif()
endif()
