find_package(nlohmann_json REQUIRED)
find_package(PNG REQUIRED)
rastersim_test(run rastersim_sweep nlohmann_json::nlohmann_json PNG::PNG)
target_sources(test_run PRIVATE ../pipeline/random_design.cpp)
target_compile_definitions(test_run PRIVATE RASTERSIM_PROGRAM="$<TARGET_FILE:rastersim>"
                                            SOURCE_DIR="${PROJECT_SOURCE_DIR}")
add_dependencies(test_run rastersim)
