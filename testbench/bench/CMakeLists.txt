file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(rastersim_bench ${sources})
rastersim_compile_rules(rastersim_bench)
target_compile_definitions(rastersim_bench PRIVATE RASTERSIM_PROGRAM="$<TARGET_FILE:rastersim>")
target_link_libraries(rastersim_bench PRIVATE rastersim_reference rastersim_register_host rastersim_workload
                                              rastersim_machine_file rastersim_results)
