rastersim_test(analysis rastersim_study rastersim_output rastersim_platform)
add_dependencies(test_analysis rastersim)
target_compile_definitions(test_analysis PRIVATE RASTERSIM_PROGRAM="$<TARGET_FILE:rastersim>"
                                                 SOURCE_DIR="${PROJECT_SOURCE_DIR}")
