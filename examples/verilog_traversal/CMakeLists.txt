# Builds inside rastersim's tree, or copied out as a project of its own. It needs Debian's verilator.
cmake_minimum_required(VERSION 4.4)
project(verilog_traversal LANGUAGES C CXX)

if(NOT TARGET rastersim::platform)
  find_package(rastersim REQUIRED)
endif()
set(CMAKE_WARN_DEPRECATED OFF)  # Verilator's package asks for an old CMake
find_package(verilator REQUIRED)

# Generated code, which is kept from the warnings, the unity build and the linter.
add_library(verilated_traversal STATIC)
set_target_properties(verilated_traversal PROPERTIES SYSTEM ON UNITY_BUILD OFF EXPORT_COMPILE_COMMANDS OFF)
verilate(verilated_traversal SOURCES traversal.v edge_walker.v VERILATOR_ARGS -Wall --public-flat-rw)

add_executable(verilog_traversal main.cpp)
target_compile_options(verilog_traversal PRIVATE -Wall -Wextra -Werror)
target_link_libraries(verilog_traversal PRIVATE verilated_traversal rastersim::rtl rastersim::scoreboard
                                                rastersim::results rastersim::waveform rastersim::workload)
