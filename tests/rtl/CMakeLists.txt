rastersim_test(rtl verilated_traversal rastersim_rtl rastersim_scoreboard rastersim_workload rastersim_waveform
               rastersim_results rastersim_checker)
target_sources(test_rtl PRIVATE ../pipeline/random_design.cpp)

add_test(NAME example.verilog_traversal COMMAND verilog_traversal)
set_tests_properties(example.verilog_traversal PROPERTIES
                     PASS_REGULAR_EXPRESSION "Limited by the traversal.*took [1-9][0-9]* clocks")
add_test(NAME example.verilog_lint COMMAND verilator --lint-only -Wall --default-language 1364-2005 traversal.v
         WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/examples/verilog_traversal)
