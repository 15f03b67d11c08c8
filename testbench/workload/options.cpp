#include "testbench/workload/options.h"

#include <algorithm>
#include <format>

#include "models/core/error.h"
#include "models/core/text.h"
#include "testbench/workload/trace/text_values.h"

namespace rastersim {

workload_options::workload_options(std::string_view list) {
    std::string text = lower_case(list);
    text.erase(std::remove(text.begin(), text.end(), ' '), text.end());
    for (std::string item : split(text, ',')) {
        if (item.empty()) continue;
        if (item.starts_with("no_")) item = item.substr(3) + "=false";
        const std::size_t equals = std::min(item.find('='), item.size());
        if (!given_.emplace(item.substr(0, equals), item.substr(std::min(equals + 1, item.size()))).second) {
            throw input_error("option " + quote_token(item.substr(0, equals)) + " is given twice");
        }
    }
}

template <class Value, class Parse>
Value workload_options::read(const std::string& name, Value absent, Parse parse) try {
    known_.push_back(name);
    const auto found = given_.find(name);
    return found == given_.end() ? absent : parse(found->second);
} catch (const input_error& cause) {
    throw input_error(name, cause.what());
}

bool workload_options::flag(const std::string& name, bool absent) {
    return read(name, absent, [](const std::string& text) { return text.empty() || parse_boolean(text); });
}

double workload_options::number(const std::string& name, double absent, double minimum, double maximum) {
    return read(name, absent, [&](const std::string& text) {
        const double value = parse_number(text);
        if (!(value >= minimum && value <= maximum))
            throw input_error(std::format("must be from {} to {}, got {}", format_number(minimum),
                                          format_number(maximum), quote_token(text)));
        return value;
    });
}

word workload_options::get_integer(const std::string& name, word absent, word minimum, word maximum) {
    return read(name, absent, [&](const std::string& text) { return parse_integer(text, minimum, maximum); });
}

std::optional<word> workload_options::choice(const std::string& name, const std::string& choices, word bare) {
    return read(name, std::optional<word>(), [&](const std::string& text) {
        return text.empty() ? bare : parse_choice(operand_spec(name + ":{" + choices + "}"), text);
    });
}

window_spec workload_options::window(const planes_config& planes, int width, int height) {
    window_spec window;
    std::tie(window.width, window.height) =
        read("window", std::pair(std::min(width, planes.width.get()), std::min(height, planes.height.get())),
             [&](const std::string& text) {
                 if (text == "full") return std::pair(planes.width.get(), planes.height.get());
                 const std::size_t cross = text.find('x');
                 if (cross == std::string::npos)
                     throw input_error("must be WIDTHxHEIGHT or `full`, got " + quote_token(text));
                 const auto side = [](const std::string& digits) {
                     return static_cast<int>(parse_integer(digits, 1, 1 << 20));
                 };
                 return std::pair(side(text.substr(0, cross)), side(text.substr(cross + 1)));
             });
    window.double_buffered = flag("double");
    window.sample_count = static_cast<int>(get_integer("samples", 1, 1, max_samples));
    if (window.sample_count == 3) throw input_error("samples: must be 1, 2 or 4, got 3");
    return window;
}

std::size_t workload_options::frames(std::optional<std::size_t> asked) {
    const word own = get_integer("frames", 0, 1, UINT32_MAX);
    return own != 0 ? own : asked.value_or(1);
}

void workload_options::check_all_known() const {
    for (const auto& option : given_) {
        if (std::find(known_.begin(), known_.end(), option.first) != known_.end()) continue;
        throw input_error(std::format("unknown option {}; did you mean `{}`?", quote_token(option.first),
                                      nearest_name(option.first, known_)));
    }
}

word read_compression(workload_options& options) {
    constexpr word formats[] = {0, GL_COMPRESSED_RGB_S3TC_DXT1_EXT, GL_COMPRESSED_RGBA_S3TC_DXT3_EXT,
                                GL_COMPRESSED_RGBA_S3TC_DXT5_EXT};
    return formats[options.choice("compression", "none|dxt1|dxt3|dxt5", 1).value_or(0)];
}

}  // namespace rastersim
