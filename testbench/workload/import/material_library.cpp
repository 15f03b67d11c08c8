#include "testbench/workload/import/material_library.h"

#include <algorithm>
#include <format>

#include "models/core/error.h"
#include "models/core/parse_number.h"
#include "testbench/workload/import/text_model.h"
#include "testbench/workload/trace/line_reader.h"
#include "testbench/workload/trace/text_values.h"

namespace rastersim {
namespace {

/// Removes up to three numbers from the start of `text`.
std::vector<float> consume_numbers(std::string_view& text) {
    std::vector<float> numbers;
    for (std::string_view rest = text; numbers.size() < 3; text = rest) {
        std::string digits(consume_word(rest));
        std::ranges::replace(digits, ',', '.');  // as exporters write in some locales
        const std::optional<float> number = try_parse<float>(digits);
        if (!number || !std::isfinite(*number)) break;
        numbers.push_back(*number);
    }
    return numbers;
}

/// The options and file name of a map_ statement.
texture_slot parse_texture_map(std::string_view text) {
    texture_slot slot;
    while (text.starts_with('-') && text.find_first_of(" \t") != std::string_view::npos) {
        const std::string option = lower_case(consume_word(text));
        const std::vector<float> numbers = consume_numbers(text);
        if (numbers.empty() && lower_case(consume_word(text)) == "on" && option == "-clamp")
            slot.sampler.wrap_s = slot.sampler.wrap_t = GL_CLAMP_TO_EDGE;
        for (int axis = 0; axis < std::min<int>(2, std::ssize(numbers)); ++axis) {
            if (option == "-s") slot.transform[axis][axis] = numbers[axis];
            if (option == "-o") slot.transform[2][axis] = numbers[axis];
        }
    }
    slot.image = text.size() >= 2 && text.starts_with('"') && text.ends_with('"')
                     ? text.substr(1, text.size() - 2)
                     : text;
    return slot;
}

/// The statements of one material, whose order does not matter.
struct mtl_statements {
    std::map<std::string, std::vector<float>> values;
    std::map<std::string, texture_slot> maps;

    float get_scalar(const char* key, float absent) const {
        return values.contains(key) ? values.at(key)[0] : absent;
    }
    glm::vec3 get_color(const char* key, float absent) const {
        if (!values.contains(key) || values.at(key).size() < 3) return glm::vec3(get_scalar(key, absent));
        return {values.at(key)[0], values.at(key)[1], values.at(key)[2]};
    }
    texture_slot get_map(const char* key) const { return maps.contains(key) ? maps.at(key) : texture_slot(); }
};

source_material convert_statements(const mtl_statements& source) {
    source_material material;
    material.base_texture = source.get_map("map_kd");
    material.emissive_texture = source.get_map("map_ke");
    material.opacity_texture = source.get_map("map_d");
    if (!material.opacity_texture.image.empty()) material.alpha = alpha_mode::blend;
    const float illumination_model = source.get_scalar("illum", 2);
    material.is_lit = material.allows_emission_pass = illumination_model != 0;

    model_material& colors = material.colors;
    // Maya writes Kd 0 0 0 beside a map_Kd, which multiplying would hide.
    const bool has_texture_only =
        !material.base_texture.image.empty() && source.get_color("kd", 0) == glm::vec3(0);
    const float opacity = source.get_scalar("d", 1 - source.get_scalar("tr", 0));
    colors.diffuse = {has_texture_only ? glm::vec3(1) : source.get_color("kd", colors.diffuse.r),
                      std::clamp(opacity, 0.0F, 1.0F)};
    colors.emission = source.get_color("ke", material.emissive_texture.image.empty() ? 0 : 1);
    colors.shininess = std::clamp(source.get_scalar("ns", 0), 0.0F, 128.0F);
    if (illumination_model >= 2 && colors.shininess >= 1) colors.specular = source.get_color("ks", 0);
    return material;
}

}  // namespace

void parse_mtl(const std::string& name, std::string_view text, import_context& context,
               material_library& materials) {
    const std::set<std::string> numeric_keys{"kd", "ks", "ke", "ns", "d", "tr", "illum"};
    const std::set<std::string> drawn_maps{"map_kd", "map_ke", "map_d"};
    const std::set<std::string> other_maps{"bump", "norm", "disp", "decal", "refl"};
    std::map<std::string, mtl_statements> statements;
    std::string material_name;
    line_reader lines(text);
    try {
        while (lines.read_line()) {
            const std::string line = trimmed(lines.get_line());
            std::string_view operands = line;
            const std::string_view keyword = consume_word(operands);
            const std::string key = lower_case(keyword);
            if (key == "newmtl") {
                statements[material_name = operands] = {};
            } else if (operands.empty()) {
                continue;
            } else if (drawn_maps.contains(key)) {
                statements[material_name].maps[key] = parse_texture_map(operands);
            } else if (key.starts_with("map_") || other_maps.contains(key) ||
                       operands.starts_with("spectral")) {
                context.ignored_features.emplace(keyword);
            } else if (numeric_keys.contains(key)) {
                if (operands.starts_with("-halo") || operands.starts_with("xyz")) consume_word(operands);
                const std::vector<float> numbers = consume_numbers(operands);
                if (numbers.empty())
                    throw input_error(
                        std::format("{} must be a number, got {}", keyword, quote_token(operands)));
                statements[material_name].values[key] = numbers;
            }
        }
    } catch (const input_error& cause) {
        throw input_error(std::format("{}:{}", name, lines.get_line_number()), cause.what());
    }
    for (const auto& [key, source] : statements) materials.emplace(key, convert_statements(source));
}

}  // namespace rastersim
