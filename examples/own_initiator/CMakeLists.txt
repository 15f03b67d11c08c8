# Builds inside rastersim's tree, or copied out as a project of its own.
cmake_minimum_required(VERSION 4.4)
project(own_initiator LANGUAGES C CXX)

if(NOT TARGET rastersim::platform)
  find_package(rastersim REQUIRED)
endif()
add_executable(own_initiator main.cpp)
target_compile_options(own_initiator PRIVATE -Wall -Wextra -Werror)
target_link_libraries(own_initiator PRIVATE rastersim::platform rastersim::results)
