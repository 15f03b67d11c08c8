#include <algorithm>
#include <assimp/Importer.hpp>
#include <format>

#include "testbench/output/manifest.h"
#include "testbench/workload/import/model_format.h"
#include "testbench/workload/trace/files.h"

namespace rastersim {
namespace {

using namespace std::string_view_literals;

struct unsupported_format {
    std::string_view signature;
    std::string_view name;
    std::string_view remedy = "convert it to glTF 2 or OBJ";
};

constexpr unsupported_format unsupported_formats[] = {
    {"#VRML", "VRML"},
    {"#X3D", "X3D in VRML encoding"},
    {"#Inventor", "Open Inventor"},
    {"glTF\1\0\0\0"sv, "binary glTF 1"},
    {"#usda", "USD"},
    {"PXR-USDC", "USD"},
    {"3DMO", "Model 3D"},
    {"3dmodel", "Model 3D"},
    {"\xFF\xFE", "UTF-16 text", "save it as UTF-8"},
    {"\xFE\xFF", "UTF-16 text", "save it as UTF-8"},
    {"version https://git-lfs", "Git LFS pointer", "run git lfs pull"},
    {"\x89PNG", "PNG image", "give a model file or a trace"},
    {"\xFF\xD8\xFF", "JPEG image", "give a model file or a trace"}};

}  // namespace

std::string describe_import_failure(const std::string& path, std::string assimp_error) {
    const std::string start = read_file_prefix(path, 64);
    if (start.empty()) return "the file is empty";
    for (const auto& [signature, name, remedy] : unsupported_formats) {
        if (start.starts_with(signature) || start.starts_with(std::format("\xEF\xBB\xBF{}", signature)))
            return std::format("unsupported format: {}; {}", name, remedy);
    }
    // For an unknown extension Assimp guesses a reader, whose complaint would mislead.
    const std::string extension = get_extension(path);
    const bool is_wrong_reader = assimp_error.starts_with("No suitable reader") ||
                                 (assimp_error.contains("BLENDER magic") && extension != ".blend");
    if (!extension.empty() && !Assimp::Importer().IsExtensionSupported(extension))
        return std::format("unsupported format: {} is neither a trace nor a model format that Assimp reads",
                           extension);
    if (is_wrong_reader)
        return "unsupported format: the content is neither a trace nor a model that Assimp reads";
    std::ranges::replace_if(assimp_error, [](unsigned char character) { return character < ' '; }, ' ');
    return assimp_error.empty() ? "Assimp failed and gave no reason" : assimp_error.substr(0, 300);
}

}  // namespace rastersim
