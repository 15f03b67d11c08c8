rastersim_library(vector rastersim_clocked rastersim_memory spdlog::spdlog)
