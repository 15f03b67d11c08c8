rastersim_library(small_harness rastersim_fillrect rastersim_zchip rastersim_tiny3d rastersim_vector rastersim_monitor
                  rastersim_trace spdlog::spdlog)
