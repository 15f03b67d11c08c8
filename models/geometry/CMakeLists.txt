rastersim_library(geometry rastersim_core rastersim_transform)
target_compile_options(rastersim_geometry PRIVATE $<$<CONFIG:Release>:-O3>)  # inlines and vectorises GLM
