# Adds each directory below `parent` that has a CMakeLists.txt. The comparisons with Mesa come with the tests.
function(rastersim_add_directories parent)
  file(GLOB_RECURSE lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${parent}/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH directory)
    if(RASTERSIM_TESTS OR NOT directory MATCHES "^testbench/bench")
      add_subdirectory(${directory})
    endif()
  endforeach()
endfunction()

function(rastersim_compile_rules target)
  target_compile_features(${target} PUBLIC cxx_std_23)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  # Contraction would make results depend on whether the CPU has fused multiply-add.
  target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno -Wall -Wextra -Wpedantic -Wshadow
                                           $<$<BOOL:${PROJECT_IS_TOP_LEVEL}>:-Werror>)
endfunction()

# Gives the target rastersim_NAME its public name, rastersim::NAME.
function(rastersim_export name)
  add_library(rastersim::${name} ALIAS rastersim_${name})
  set_target_properties(rastersim_${name} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY RASTERSIM_LIBRARIES rastersim_${name})
endfunction()

function(rastersim_library_of name sources)
  add_library(rastersim_${name} STATIC ${sources})
  rastersim_export(${name})
  rastersim_compile_rules(rastersim_${name})
  target_link_libraries(rastersim_${name} PUBLIC ${ARGN})
endfunction()

# rastersim_library(NAME dependencies...) makes rastersim_NAME from the directory's sources.
function(rastersim_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  rastersim_library_of(${name} "${sources}" ${ARGN})
endfunction()

# rastersim_test(NAME dependencies...) makes test_NAME from the directory's sources. Each test is a process.
function(rastersim_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(test_${name} ${sources})
  rastersim_compile_rules(test_${name})
  target_compile_options(test_${name} PRIVATE -O0)
  target_link_libraries(test_${name} PRIVATE rastersim_test_support ${ARGN})
  # Only SystemC, later on the line, asks for sc_main, which GNU ld would then no longer find in the archive.
  target_link_options(test_${name} PRIVATE LINKER:--undefined=sc_main)
  gtest_discover_tests(test_${name} TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 600)
endfunction()
