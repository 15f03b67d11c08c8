#include <algorithm>
#include <charconv>
#include <format>

#include "models/core/error.h"
#include "models/graphics/image/image_operands.h"
#include "testbench/opengl/command_validation.h"
#include "testbench/output/output_file.h"
#include "testbench/workload/trace/binary_trace.h"
#include "testbench/workload/trace/files.h"
#include "testbench/workload/trace/host_commands.h"
#include "testbench/workload/trace/text_strings.h"
#include "testbench/workload/trace/trace.h"

namespace rastersim {
namespace {

const char* const continued = " \\\n   ";

/// The shortest spelling that reads back as the same value.
template <class Number>
void append_number(std::string& text, Number value) {
    char digits[32] = {' '};
    text.append(digits, std::to_chars(digits + 1, std::end(digits), value).ptr);
}

void append_choice(std::string& text, const operand_spec& operand, word value) {
    if (const enumerant* choice = operand.find(value)) {
        (text += ' ') += choice->name;
        return;
    }
    const std::size_t before = text.size();
    for (const enumerant& bit : operand.choices) {
        if (operand.type != operand_spec::form::mask || (value & bit.value) != bit.value) continue;
        (text += ' ') += bit.name;
        value &= ~bit.value;
    }
    if (value != 0 || text.size() == before) text += std::format(" {:#x}", value);
}

void append_data(std::string& text, const command& cmd, word first) {
    std::uint64_t size = (cmd.size - first) * sizeof(word);
    if (const image_operands image(cmd); image.first_data_word != 0) size = std::min(size, image.bytes());
    const auto* bytes = reinterpret_cast<const byte*>(cmd.words + first);
    text += " hex ";
    for (std::uint64_t i = 0; i < size; ++i) {
        if (size > 16 && i % 48 == 0)
            text.replace(text.back() == ' ' ? text.size() - 1 : text.size(), 1, continued) += ' ';
        (text += "0123456789abcdef"[bytes[i] >> 4]) += "0123456789abcdef"[bytes[i] & 15];
    }
}

void append_string(std::string& text, const command& cmd, word first) {
    std::string_view bytes(reinterpret_cast<const char*>(cmd.words + first),
                           (cmd.size - first) * sizeof(word));
    // The reader restores the padding of the last word.
    while (bytes.size() % sizeof(word) != 1 && bytes.ends_with('\0')) bytes.remove_suffix(1);
    (text += ' ') += quote_string(bytes);
}

void append_operand(std::string& text, const operand_spec& operand, const command& cmd, word at) {
    using form = operand_spec::form;
    switch (operand.type) {
        case form::real:
            if (const operand_spec* choices = operand.repeated ? opengl::find_value_choices(cmd) : nullptr) {
                for (const enumerant& choice : choices->choices) {
                    if (static_cast<float>(choice.value) == cmd.f(at))
                        return append_choice(text, *choices, choice.value);
                }
            }
            return append_number(text, cmd.f(at));
        case form::precise: return append_number(text, cmd.d(at));
        case form::integer: return append_number(text, cmd.i(at));
        case form::boolean: text += cmd.u(at) != 0 ? " true" : " false"; return;
        case form::choice:
        case form::mask: return append_choice(text, operand, cmd.u(at));
        case form::flag: text += cmd.u(at) != 0 ? " " + operand.name : ""; return;
        case form::key: text += cmd.u(at) != 0 ? std::format(" {}={}", operand.name, cmd.u(at)) : ""; return;
        default: return append_number(text, cmd.u(at));
    }
}

void append_command(std::string& text, const command& cmd) {
    const command_spec& spec = get_spec(cmd.code);
    text += spec.name;
    word at = 0;
    for (const operand_spec& operand : spec.operands) {
        if (operand.repeated && has_count_prefix(cmd.code)) append_number(text, cmd.size - at);
        if (at >= cmd.size) return;
        if (operand.type == operand_spec::form::bytes) return append_data(text, cmd, at);
        if (operand.type == operand_spec::form::string) return append_string(text, cmd, at);
        for (word count = 1; at < cmd.size; ++count) {
            append_operand(text, operand, cmd, at);
            at += operand.words();
            if (!operand.repeated) break;
            if (count % 16 == 0 && at < cmd.size) text += continued;
        }
    }
}

class text_writer : public trace_writer {
public:
    explicit text_writer(const std::string& path)
        : file_(path, path), text_(std::format("rastersim-trace {}\n", trace_format)) {}

    void write(const command& cmd) override {
        append_command(text_, cmd);
        text_ += '\n';
        if (text_.size() < 1 << 16) return;
        file_ << text_;
        text_.clear();
    }
    void close() override {
        file_ << text_;
        file_.close();
    }

private:
    output_file file_;
    std::string text_;
};

}  // namespace

std::string to_text(const command& cmd) {
    std::string text;
    append_command(text, cmd);
    return text;
}

std::unique_ptr<trace_writer> open_trace_writer(const std::string& path) {
    if (get_extension(path) == ".cmds") return std::make_unique<text_writer>(path);
    if (get_extension(path) == ".cmdz") return open_binary_writer(path);
    throw input_error(
        path, std::format("the extension of a trace must be .cmds for text or .cmdz for binary, got `{}`",
                          get_extension(path)));
}

}  // namespace rastersim
