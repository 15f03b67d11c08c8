rastersim_library(run rastersim_platform rastersim_requests rastersim_live rastersim_monitor rastersim_small_harness
                  rastersim_waveform rastersim_study spdlog::spdlog)
