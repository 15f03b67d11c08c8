rastersim_test(small rastersim_small_harness)
target_compile_definitions(test_small PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}")
