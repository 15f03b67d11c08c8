rastersim_library(import rastersim_trace glm::glm PkgConfig::assimp)
target_link_libraries(rastersim_import PRIVATE nlohmann_json::nlohmann_json)
