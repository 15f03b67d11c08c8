# Builds inside rastersim's tree, or copied out as a project of its own. It needs Debian's libunicorn-dev and
# gcc-riscv64-unknown-elf.
cmake_minimum_required(VERSION 4.4)
project(riscv_soc LANGUAGES C CXX)

if(NOT TARGET rastersim::platform)
  find_package(rastersim REQUIRED)
endif()
pkg_check_modules(unicorn REQUIRED IMPORTED_TARGET unicorn)
find_program(RISCV_GCC riscv64-unknown-elf-gcc REQUIRED)
find_program(RISCV_OBJCOPY riscv64-unknown-elf-objcopy REQUIRED)

file(GLOB firmware_sources CONFIGURE_DEPENDS firmware/*.c)
file(GLOB firmware_files CONFIGURE_DEPENDS firmware/*)
set(header_directory "$<JOIN:$<TARGET_PROPERTY:rastersim::register_header,INTERFACE_INCLUDE_DIRECTORIES>,>")
add_custom_command(
  OUTPUT firmware.bin
  COMMAND ${RISCV_GCC} -march=rv32imf_zicsr -mabi=ilp32f -std=c17 -O2 -ffreestanding -nostdlib -Wall -Wextra -Werror
          -I${header_directory} -T ${CMAKE_CURRENT_SOURCE_DIR}/firmware/link.ld -Wl,--no-warn-rwx-segments
          -o firmware.elf ${firmware_sources}
  COMMAND ${RISCV_OBJCOPY} -O binary firmware.elf firmware.bin
  DEPENDS ${firmware_files} ${header_directory}/rastersim_registers.h
  BYPRODUCTS firmware.elf
  VERBATIM)
add_custom_target(riscv_firmware DEPENDS firmware.bin)
add_dependencies(riscv_firmware rastersim::register_header)

add_executable(riscv_soc main.cpp riscv_cpu.cpp)
add_dependencies(riscv_soc riscv_firmware)
target_compile_definitions(riscv_soc PRIVATE FIRMWARE_PATH="${CMAKE_CURRENT_BINARY_DIR}/firmware.bin")
target_compile_options(riscv_soc PRIVATE -Wall -Wextra -Werror)
target_link_libraries(riscv_soc PRIVATE rastersim::register_board rastersim::results PkgConfig::unicorn)
