rastersim_library(convert rastersim_image rastersim_setup hwy::hwy)
# These let the compiler vectorise loops over a row, comparisons included. They change no result.
target_compile_options(rastersim_convert PRIVATE $<$<CONFIG:Release>:-O3> -fno-trapping-math)
set_source_files_properties(pixel_converter.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
