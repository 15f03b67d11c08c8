rastersim_test(validate rastersim_calibrate)
target_sources(test_validate PRIVATE ../analysis/browser.cpp)
target_compile_definitions(test_validate PRIVATE RASTERSIM_PROGRAM="$<TARGET_FILE:rastersim>")
add_dependencies(test_validate rastersim)
