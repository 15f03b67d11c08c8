# Every build checks that the entry points compile. `./dev fuzz` links them with libFuzzer.
option(RASTERSIM_FUZZ "Link the fuzzers, which needs Clang" OFF)
set(fuzzers assembler binary_trace command_words csv driver_stream measurements model request_trace text_trace)
list(TRANSFORM fuzzers APPEND _fuzzer.cpp OUTPUT_VARIABLE entry_points)
if(NOT RASTERSIM_FUZZ)
  add_library(fuzzers OBJECT ${entry_points})
  set_target_properties(fuzzers PROPERTIES UNITY_BUILD OFF)
  rastersim_compile_rules(fuzzers)
  target_link_libraries(fuzzers PRIVATE rastersim_requests)
  return()
endif()

# Taken from their libraries, which would bring SystemC and the OpenGL driver along.
set(readers models/command/command_parser models/display/display_config models/display/window_table
            models/small/fillrect/fill_registers models/small/vector/instruction_set testbench/opengl/live/wire_reader
            testbench/run/small/assembler testbench/run/small/csv_table testbench/run/small/disassembler
            testbench/run/small/tables testbench/run/small/text_input testbench/run/small/vector_program
            testbench/study/requirement testbench/study/validate/expression testbench/study/validate/measurement)
list(TRANSFORM readers REPLACE "(.+)" "${PROJECT_SOURCE_DIR}/\\1.cpp")
add_library(fuzzed_readers STATIC ${readers})
rastersim_compile_rules(fuzzed_readers)
target_link_libraries(fuzzed_readers PUBLIC rastersim_requests spdlog::spdlog)

add_custom_target(fuzzers)
foreach(name IN LISTS fuzzers)
  add_executable(fuzz_${name} ${name}_fuzzer.cpp)
  rastersim_compile_rules(fuzz_${name})
  target_link_libraries(fuzz_${name} PRIVATE fuzzed_readers -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz_${name})
endforeach()
