# rastersim::register_header is the directory of rastersim_registers.h, for firmware.
add_executable(generate_register_header main.cpp)
rastersim_compile_rules(generate_register_header)
target_link_libraries(generate_register_header PRIVATE rastersim_protocol)
set_target_properties(generate_register_header PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(header ${CMAKE_CURRENT_BINARY_DIR}/rastersim_registers.h)
add_custom_command(OUTPUT ${header} COMMAND generate_register_header > ${header} DEPENDS generate_register_header)
add_custom_target(rastersim_register_header_file ALL DEPENDS ${header})
add_dependencies(rastersim_generated rastersim_register_header_file)
install(FILES ${header} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/rastersim)

add_library(rastersim_register_header INTERFACE)
rastersim_export(register_header)
target_include_directories(rastersim_register_header INTERFACE $<BUILD_INTERFACE:${CMAKE_CURRENT_BINARY_DIR}>)
add_dependencies(rastersim_register_header rastersim_register_header_file)
