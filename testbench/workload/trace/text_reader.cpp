#include "testbench/workload/trace/text_reader.h"

#include <GL/gl.h>

#include <algorithm>
#include <filesystem>
#include <format>
#include <unordered_map>

#include "models/core/error.h"
#include "models/graphics/image/image_format.h"
#include "models/graphics/image/image_operands.h"
#include "testbench/opengl/command_validation.h"
#include "testbench/opengl/gl_error.h"
#include "testbench/opengl/image_validation.h"
#include "testbench/workload/trace/files.h"
#include "testbench/workload/trace/host_commands.h"
#include "testbench/workload/trace/image_file.h"
#include "testbench/workload/trace/text_strings.h"
#include "testbench/workload/trace/text_values.h"

namespace rastersim {
namespace {

using operand_form = operand_spec::form;

[[noreturn]] void throw_header_error(std::string_view actual) {
    throw input_error(
        std::format("the first line must be `rastersim-trace {}`, got {}", trace_format, actual));
}

/// So that tex_image_2d, tex_image2d and TexImage2D are one name.
std::string squeezed(std::string_view name) {
    std::string letters = lower_case(name);
    letters.erase(std::remove(letters.begin(), letters.end(), '_'), letters.end());
    return letters;
}

const command_spec& command_named(std::string_view name) {
    static const auto by_name = [] {
        std::unordered_map<std::string_view, const command_spec*> rows;
        for (const command_spec& spec : command_table()) rows.emplace(spec.name, &spec);
        for (const command_spec& spec : host_command_table()) rows.emplace(spec.name, &spec);
        return rows;
    }();
    if (const auto found = by_name.find(name); found != by_name.end()) return *found->second;

    static const auto by_letters = [] {
        std::unordered_map<std::string, const command_spec*> rows;
        for (const auto& [exact, spec] : by_name) {
            for (const char* prefix : {"", "gl", "glu"}) rows.emplace(prefix + squeezed(exact), spec);
        }
        return rows;
    }();
    if (const auto found = by_letters.find(squeezed(name)); found != by_letters.end()) return *found->second;

    std::vector<std::string> names;
    for (const auto& row : by_name) names.emplace_back(row.first);
    std::sort(names.begin(), names.end());
    throw input_error(std::format("unknown command {}; did you mean `{}`?", quote_token(name),
                                  nearest_name(lower_case(name), names)));
}

void check_length(std::size_t words) {
    if (words > command_spec::longest) {
        throw input_error(std::format("a command must have at most {} operand words (256 MB), got {}",
                                      command_spec::longest, words));
    }
}

word bytes_of_type(word type) {
    if (type == GL_BITMAP) return 1;
    // A packed type holds a whole pixel of three or four components.
    for (const word format : {GL_RED, GL_RGB, GL_RGBA}) {
        if (const int bits = image_format{format, type}.pixel_bits()) return bits / 8;
    }
    return 4;
}

void append_pixel_value(std::string& bytes, word type, std::string_view text) {
    const word size = bytes_of_type(type);
    const auto span = static_cast<double>(std::uint64_t{1} << 8 * size);
    const double minimum = type == GL_BYTE || type == GL_SHORT || type == GL_INT ? -span / 2 : 0;
    const word value =
        type == GL_FLOAT ? to_word(parse_number(text)) : parse_integer(text, minimum, minimum + span - 1);
    bytes.append(reinterpret_cast<const char*>(&value), size);
}

image_operands get_image(const command& start) {
    // It has the operands of tex_image_2d, but for the level and the border.
    if (get_host_op(start) != host_op::build_2d_mipmaps) return image_operands(start);
    return image_operands({op::draw_pixels, 4, start.words + 2});
}

}  // namespace

text_reader::text_reader(std::unique_ptr<std::istream> input, std::string name, std::set<std::string>& files)
    : tokens_(std::move(input)), name_(std::move(name)), size_(size_of_file(name_)), files_(files) {}

std::optional<double> text_reader::progress() const {
    if (size_ == 0) return std::nullopt;
    return std::min(1.0, static_cast<double>(tokens_.bytes_read()) / static_cast<double>(size_));
}

bool text_reader::next(command& out) {
    while (tokens_.next_line()) {
        const std::string_view first = tokens_.next();
        if (first.empty()) continue;
        if (!has_header_) {
            read_header(first);
            continue;
        }
        const command_spec& spec = row_for_operands(command_named(first));
        read_operands(spec);
        out = so_far(spec);
        return true;
    }
    if (!has_header_) throw_header_error("an empty file");
    return false;
}

/// Evaluators run on the host, so `enable` of one of their maps is a host command.
const command_spec& text_reader::row_for_operands(const command_spec& named) {
    if (named.code != op::enable && named.code != op::disable) return named;
    const std::string capability = enumerant_name(tokens_.next());
    tokens_.put_back();
    const command_spec& for_map =
        get_spec(static_cast<op>(named.code == op::enable ? host_op::enable_map : host_op::disable_map));
    return for_map.operands[0].find(capability) != nullptr ? for_map : named;
}

void text_reader::read_header(std::string_view first) {
    if (lower_case(first) != "rastersim-trace") throw_header_error(quote_token(first));
    const std::string_view version = tokens_.next();
    if (version.empty()) throw_header_error("no format number");
    if (try_float(version) != static_cast<float>(trace_format)) {
        throw input_error(std::format("the trace has format {}, and this program reads format {}",
                                      quote_token(version), trace_format));
    }
    if (const std::string_view extra = tokens_.next(); !extra.empty())
        throw_header_error("an extra " + quote_token(extra));
    has_header_ = true;
}

void text_reader::read_operands(const command_spec& spec) {
    words_.clear();
    for (const operand_spec& operand : spec.operands) {
        if (operand.named())
            return read_named(spec, static_cast<std::size_t>(&operand - spec.operands.data()));
        if (operand.type == operand_form::bytes) return located_at(spec.name, [&] { read_bytes(spec); });
        if (operand.repeated) return read_values(spec, operand);
        const std::string_view text = tokens_.next();
        if (!text.empty()) {
            read_operand(spec, operand, text);
        } else if (!operand.optional &&
                   words_.size() < std::max<word>(spec.min_words, operand.open_ended())) {
            throw input_error(
                spec.name, std::format("operand `{}` is missing; usage: `{}`", operand.name, spec.usage()));
        } else {
            return;
        }
    }
    if (const std::string_view extra = tokens_.next(); !extra.empty()) {
        throw input_error(
            spec.name, std::format("unexpected operand {}; usage: `{}`", quote_token(extra), spec.usage()));
    }
}

void text_reader::read_operand(const command_spec& spec, const operand_spec& operand,
                               std::string_view text) try {
    switch (operand.type) {
        case operand_form::real: {
            const std::optional<float> value = try_float(text);
            // A lone value may be a boolean, as in `pixel_transfer map_color true`.
            if (!value && operand.name.rfind("value", 0) != 0) parse_number(text);
            return words_.push_back(to_word(value ? *value : parse_value(text)));
        }
        case operand_form::precise: {
            const double value = parse_number(text);
            return append_bytes({reinterpret_cast<const char*>(&value), sizeof value});
        }
        case operand_form::integer: return words_.push_back(parse_integer(text, INT32_MIN, INT32_MAX));
        case operand_form::boolean: return words_.push_back(parse_boolean(text) ? 1 : 0);
        case operand_form::choice: return words_.push_back(parse_choice(operand, text));
        case operand_form::mask:
            for (words_.push_back(0); !text.empty(); text = tokens_.next())
                words_.back() |= parse_choice(operand, text);
            return;
        case operand_form::string: return append_bytes(unescape_string(text));
        case operand_form::path: tokens_.put_back(); return append_bytes(read_path());
        default:
            return words_.push_back(parse_integer(text, operand.name == "mask" ? INT32_MIN : 0, UINT32_MAX));
    }
} catch (const input_error& cause) {
    throw input_error(spec.name + " " + operand.name, cause.what());
}

void text_reader::read_named(const command_spec& spec, std::size_t first_named) {
    const auto first = spec.operands.begin() + static_cast<std::ptrdiff_t>(first_named);
    const std::size_t base = words_.size();
    words_.resize(spec.max_words);
    std::string rest;
    for (auto text = tokens_.next(); !text.empty(); text = tokens_.next()) {
        if (!rest.empty() && rest.back() != '=' && text[0] != '=') rest += ' ';
        rest += lower_case(text);
    }
    for (std::string_view left = rest; !left.empty();) {
        const std::string_view text = left.substr(0, left.find(' '));
        left.remove_prefix(std::min(left.size(), text.size() + 1));
        const std::string_view name = text.substr(0, text.find('='));
        const std::string_view value = text.substr(std::min(text.size(), name.size() + 1));
        const auto operand =
            std::find_if(first, spec.operands.end(), [&](auto& each) { return each.name == name; });
        if (operand == spec.operands.end() || (operand->type == operand_form::key && value.empty())) {
            throw input_error(
                spec.name, std::format("invalid operand {}; usage: `{}`", quote_token(text), spec.usage()));
        }
        words_[base + static_cast<std::size_t>(operand - first)] =
            located_at(spec.name + " " + operand->name, [&]() -> word {
                return operand->type == operand_form::key ? parse_integer(value, 0, UINT32_MAX)
                                                          : name == text || parse_boolean(value);
            });
    }
    // Each word takes time on the bus, so `samples` is sent only if it is given.
    if (spec.code == op::window && words_.back() == 0) words_.pop_back();
}

void text_reader::read_values(const command_spec& spec, const operand_spec& operand) {
    const std::size_t first = words_.size();
    const operand_spec* choices = opengl::find_value_choices(so_far(spec));
    for (auto text = tokens_.next(); !text.empty(); text = tokens_.next()) {
        if (choices != nullptr) {
            read_operand(spec, *choices, text);
            words_.back() = to_word(static_cast<float>(words_.back()));
        } else {
            read_operand(spec, operand, text);
        }
        check_length(words_.size());
    }
    if (has_count_prefix(spec.code)) take_count(spec, first);
    const auto is_byte = [](word value) { return value < 256; };
    if (spec.code == op::polygon_stipple && words_.size() == 128 &&
        std::all_of(words_.begin(), words_.end(), is_byte)) {
        for (std::size_t row = 0; row < 32; ++row) {
            const word* bytes = &words_[4 * row];
            words_[row] = bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
        }
        words_.resize(32);
    }
}

void text_reader::take_count(const command_spec& spec, std::size_t first_value) {
    const std::size_t values = words_.size() - first_value;
    const bool real = spec.operands.back().type == operand_form::real;
    if (values > 0 && words_[first_value] == (real ? to_word(static_cast<float>(values - 1)) : values - 1)) {
        words_.erase(words_.begin() + static_cast<std::ptrdiff_t>(first_value));
    } else if (real || values != 1) {
        const command operands = so_far(spec);
        const std::string count = values == 0 ? "nothing"
                                  : real      ? format_number(operands.f(first_value))
                                              : std::to_string(operands.u(first_value));
        throw input_error(
            spec.name, std::format("count must equal the number of {} that follow it, {}, got {}",
                                   spec.operands.back().name, std::max<std::size_t>(values, 1) - 1, count));
    }
}

void text_reader::read_bytes(const command_spec& spec) {
    const image_operands image = get_image(so_far(spec));
    opengl::validate_image_format(image.format);
    opengl::validate_image_size(image.width, image.height, image.format);
    const bool with_depth = spec.code == op::draw_depth_image;
    std::string bytes;
    std::string_view text = tokens_.next();
    const std::string keyword = lower_case(text);
    if (keyword == "hex" || keyword == "null") text = tokens_.next();
    if (keyword == "file") bytes = read_image_file(image);
    for (; keyword != "file" && !text.empty(); text = tokens_.next()) {
        const word type = !with_depth            ? image.format.type
                          : bytes.size() % 8 < 4 ? GL_UNSIGNED_BYTE
                                                 : GL_FLOAT;
        keyword == "hex" ? append_hex_bytes(bytes, text) : append_pixel_value(bytes, type, text);
        check_length(bytes.size() / sizeof(word));
    }
    if (image.first_data_word != 0 && !bytes.empty() && bytes.size() != image.bytes()) {
        const word unit = keyword == "hex" || with_depth ? 1 : bytes_of_type(image.format.type);
        throw input_error(std::format("a {}x{} image must have {} {}, got {}", image.width, image.height,
                                      image.bytes() / unit, unit == 1 ? "bytes" : "values",
                                      bytes.size() / unit));
    }
    append_bytes(bytes);
}

std::string text_reader::read_image_file(const image_operands& image) {
    const auto [format, type] = image.format;
    opengl::require(type == GL_UNSIGNED_BYTE, GL_INVALID_ENUM,
                    "type must be unsigned_byte for an image file, got {}", opengl::named{type});
    opengl::require(format != GL_BGR && format != GL_BGRA, GL_INVALID_ENUM,
                    "format must not be bgr or bgra for an image file, got {}", opengl::named{format});
    opengl::require(image.bytes() > 0, GL_INVALID_VALUE,
                    "width and height must be at least 1 for an image file, got {}x{}", image.width,
                    image.height);
    check_length(image.bytes() / sizeof(word) + words_.size());
    const byte_image scaled = byte_image::load(read_path(), image.format.pixel_bits() / 8)
                                  .resized(static_cast<int>(image.width), static_cast<int>(image.height));
    return {scaled.pixels.begin(), scaled.pixels.end()};
}

std::string text_reader::read_path() {
    const std::string path(tokens_.next());
    if (path.empty()) throw input_error("expected a file name, got the end of the line");
    if (const std::string_view extra = tokens_.next(); !extra.empty()) {
        throw input_error(
            std::format("expected one file name, got {} and {}; put a name with spaces in double quotes",
                        quote_token(path), quote_token(extra)));
    }
    return *files_.insert((std::filesystem::path(name_).parent_path() / path).string()).first;
}

void text_reader::append_bytes(std::string_view bytes) {
    if (bytes.empty()) return;
    const std::size_t first = words_.size();
    words_.resize(first + divide_up(bytes.size(), sizeof(word)));
    std::memcpy(&words_[first], bytes.data(), bytes.size());
}

}  // namespace rastersim
