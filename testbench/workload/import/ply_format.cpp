#include <algorithm>

#include "models/core/parse_number.h"
#include "models/core/text.h"
#include "testbench/workload/import/model_format.h"
#include "testbench/workload/import/text_model.h"

namespace rastersim {
namespace {

struct ply_element {
    std::string name;
    std::size_t count = 0;
    std::vector<std::string> properties;
};

std::vector<ply_element> parse_ply_header(const std::string& header) {
    std::vector<ply_element> elements;
    for (const std::string& line : split(header, '\n')) {
        std::string_view rest = line;
        const std::string_view keyword = consume_word(rest);
        const std::string name_or_type(consume_word(rest));
        const std::string_view value = consume_word(rest);
        if (keyword == "element")
            elements.push_back({name_or_type, try_parse<std::size_t>(value).value_or(0), {}});
        if (keyword == "property" && !elements.empty()) elements.back().properties.emplace_back(value);
    }
    return elements;
}

class ply_format : public model_format {
public:
    ply_format(import_context& import, std::string_view content) : model_format(import) {
        const std::size_t header_bytes = content.find("end_header");
        if (header_bytes == std::string_view::npos) return;
        const std::string header = normalize_lines(content.substr(0, header_bytes));
        const std::vector<ply_element> elements = parse_ply_header(header);
        for (const ply_element& element : elements) {
            if (element.name == "face" && std::ranges::contains(element.properties, "red"))
                context.ignored_features.insert("face colours");
        }
        if (!header.contains("format ascii") || elements.empty()) return;

        std::string& text = rewritten_file.emplace(normalize_lines(content));
        if (elements[0].name != "vertex" || !join(elements[0].properties, " ").starts_with("x y z")) return;
        const std::size_t first_offset = text.find('\n', text.find("end_header")) + 1;
        std::size_t end_offset = first_offset;
        for (std::size_t i = 0; i < elements[0].count && end_offset < text.size(); ++i)
            end_offset = text.find('\n', end_offset) + 1;
        recenter_vertices(text, "", first_offset, end_offset);
    }

    source_vertices read_vertices(const aiMesh& mesh, const source_material& material,
                                  const node_transforms& transforms) const override {
        source_vertices vertices = model_format::read_vertices(mesh, material, transforms);
        const std::span colors(mesh.mColors[0], mesh.HasVertexColors(0) ? mesh.mNumVertices : 0);
        // Scanners write an alpha of 0 throughout when they do not use it.
        const bool has_alpha =
            std::ranges::any_of(colors, [](const aiColor4D& color) { return color.a > 0; });
        vertices.colors.clear();
        for (const aiColor4D& color : colors)
            vertices.colors.emplace_back(color.r, color.g, color.b, has_alpha ? color.a : 1);
        return vertices;
    }
};

}  // namespace

std::unique_ptr<model_format> open_ply(import_context& context, std::string_view content) {
    return std::make_unique<ply_format>(context, content);
}

}  // namespace rastersim
