# Builds inside rastersim's tree, or copied out as a project of its own.
cmake_minimum_required(VERSION 4.4)
project(own_memory LANGUAGES C CXX)

if(NOT TARGET rastersim::platform)
  find_package(rastersim REQUIRED)
endif()
add_executable(own_memory own_memory.cpp)
target_compile_options(own_memory PRIVATE -Wall -Wextra -Werror)
target_link_libraries(own_memory PRIVATE rastersim::platform rastersim::workload rastersim::checker)

add_test(NAME example.own_memory COMMAND own_memory)
set_tests_properties(example.own_memory PROPERTIES PASS_REGULAR_EXPRESSION "[1-9][0-9]* depth bursts in")
