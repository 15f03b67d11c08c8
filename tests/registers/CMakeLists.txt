rastersim_test(registers rastersim_register_host rastersim_register_header rastersim_workload rastersim_checker)
target_sources(test_registers PRIVATE ../pipeline/random_design.cpp)

add_test(NAME example.riscv_soc COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_soc $<TARGET_FILE:riscv_soc>)
