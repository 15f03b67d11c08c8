#include <nlohmann/json.hpp>

#include "models/core/error.h"
#include "testbench/workload/import/material_library.h"

// The parsers that run before Assimp either accept a file or throw what the isolated import reports.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace rastersim;
    const std::string_view content(reinterpret_cast<const char*>(data), size);
    import_context context;
    for (int format = 0; format < 5; ++format) {
        try {
            material_library materials;
            if (format == 0) parse_mtl("in", content, context, materials);
            // With a slash, mtllib could name a file outside the empty working directory.
            if (format == 1 && content.find_first_of("/\\") == std::string_view::npos)
                open_obj(context, content);
            if (format == 2) open_stl(context, content);
            if (format == 3) open_ply(context, content);
            if (format == 4) open_gltf(context, content);
        } catch (const input_error&) {
        } catch (const nlohmann::json::exception&) {
        }
    }
    return 0;
}
