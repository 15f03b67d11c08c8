#include "testbench/run/small/vector_program.h"

#include <algorithm>
#include <filesystem>
#include <format>

#include "models/core/error.h"
#include "testbench/run/small/csv_table.h"
#include "testbench/workload/trace/files.h"

namespace rastersim {
namespace {

bool names_a_file(const std::string& path) {
    std::error_code ignored;
    return std::filesystem::exists(path, ignored);
}

bool is_dump(const std::string& path, const std::string& content) {
    const std::string extension = get_extension(path);
    if (extension == ".asm" || extension == ".s" || extension == ".txt") return false;
    if (extension == ".bin" || extension == ".ram" || extension == ".rom") return true;
    return std::any_of(content.begin(), content.end(), [](unsigned char letter) { return letter < '\t'; });
}

/// Returns the word address that follows the dump.
word place_dump(vector_program& program, const instruction_set& set, const std::string& path,
                const std::string& bytes, word address) {
    if (bytes.empty() || bytes.size() % 2 != 0)
        throw input_error(
            path, std::format("dump size must be a positive multiple of 2 bytes, got {}", bytes.size()));
    for (std::size_t at = 0; at < bytes.size(); at += 2) {
        const word value = static_cast<byte>(bytes[at]) | static_cast<byte>(bytes[at + 1]) << 8;
        const std::string fault = program.format_address(set, address++, value);
        if (!fault.empty()) throw input_error(path, fault);
    }
    return address;
}

word usual_start(const instruction_set& set, const std::string& path, word after_others) {
    const bool is_rom = get_extension(path) == ".rom" || after_others != 0;
    return is_rom && get_extension(path) != ".ram" ? std::max(after_others, set.rom_start) : 0;
}

vector_program load_dumps(const instruction_set& set, const std::string& spec) {
    vector_program program;
    word next = 0;
    for (std::string path : split(spec, ',')) {
        if (path.empty()) continue;
        next = usual_start(set, path, next);
        if (const std::size_t at = path.rfind('@'); at != std::string::npos && !names_a_file(path)) {
            const std::int64_t offset =
                try_parse_integer(path.substr(at + 1), 16).value_or(0) - set.memory_address;
            if (offset < 0 || offset % 2 != 0 || offset / 2 >= set.memory_words)
                throw input_error(
                    path,
                    std::format("the CPU address after @ must be even and from {:#x} to {:#x}, got '{}'",
                                set.memory_address, set.memory_address + 2 * set.memory_words - 2,
                                path.substr(at + 1)));
            next = static_cast<word>(offset / 2);
            path.resize(at);
        }
        const std::string content = read_small_file(path);
        if (!is_dump(path, content))
            throw input_error(path, "a file in a list or with @ADDRESS must be a raw dump, got text");
        next = place_dump(program, set, path, content, next);
        program.files.push_back(path);
    }
    return program;
}

}  // namespace

std::string vector_program::format_address(const instruction_set& set, std::int64_t address, word value,
                                           std::int64_t time_us) {
    if (address >= set.memory_words)
        return std::format("word {:#x} is past the end of the {}'s memory, {:#x}", address, set.name,
                           set.memory_words - 1);
    if (time_us >= 0) {
        if (address >= set.ram_words)
            return std::format("the host cannot write word {:#x}: RAM ends at {:#x}", address,
                               set.ram_words - 1);
        actions.push_back({time_us, action::write, static_cast<word>(address), value});
    } else if (words.emplace(address, value).first->second != value) {
        return std::format("word {:#x} is given two values, {:#06x} and {:#06x}", address, words.at(address),
                           value);
    }
    return {};
}

void vector_program::sort_actions() {
    std::stable_sort(actions.begin(), actions.end(),
                     [](const action& a, const action& b) { return a.time_us < b.time_us; });
}

std::vector<byte> vector_program::image() const {
    std::vector<byte> bytes(words.empty() ? 0 : 2 * (std::size_t{1} + words.rbegin()->first));
    for (const auto& [address, value] : words) {
        bytes[std::size_t{2} * address] = static_cast<byte>(value);
        bytes[std::size_t{2} * address + 1] = static_cast<byte>(value >> 8);
    }
    return bytes;
}

vector_program read_word_csv(const instruction_set& set, const std::string& name, std::string_view text) {
    enum { address, value, time };
    csv_table table(name, text,
                    {{"word_addr_hex word_address_hex addr_hex"}, {"word_hex"}, {"time_us", "time tus"}}, 2);
    vector_program program;
    while (table.read_row()) {
        const std::string strobe = lower_case(table.get_cell(address));
        if (strobe == "go" || strobe == "reset") {
            program.actions.push_back(
                {table.get_integer(time, 0, vector_program::latest_us),
                 strobe == "go" ? vector_program::action::go : vector_program::action::reset});
            continue;
        }
        const std::int64_t where = table.get_integer(address, 0, set.memory_words - 1, 16);
        const auto what = static_cast<word>(table.get_integer(value, 0, 0xFFFF, 16));
        const std::int64_t when =
            table.has_value(time) ? table.get_integer(time, 0, vector_program::latest_us) : -1;
        if (const std::string fault = program.format_address(set, where, what, when); !fault.empty())
            table.throw_error(fault);
    }
    program.sort_actions();
    return program;
}

void write_word_csv(std::ostream& out, const vector_program& program) {
    const bool timed = !program.actions.empty();
    out << "word_addr_hex,word_hex" << (timed ? ",time_us\n" : "\n");
    for (const auto& [address, value] : program.words)
        out << std::format("{:04X},{:04X}{}\n", address, value, timed ? "," : "");
    for (const vector_program::action& action : program.actions) {
        if (action.kind == action.write)
            out << std::format("{:04X},{:04X},{}\n", action.address, action.value, action.time_us);
        else
            out << std::format("{},,{}\n", action.kind == action.go ? "go" : "reset", action.time_us);
    }
}

vector_program load_vector_program(const instruction_set& set, const std::string& spec) {
    vector_program program;
    if (!names_a_file(spec) && spec.find_first_of(",@") != std::string::npos) {
        program = load_dumps(set, spec);
    } else if (const std::string content = read_small_file(spec);
               get_extension(spec) == ".csv" || get_extension(spec) == ".tsv") {
        program = read_word_csv(set, spec, content);
    } else if (is_dump(spec, content)) {
        place_dump(program, set, spec, content, usual_start(set, spec, 0));
    } else if (lower_case(content).find("word_addr_hex") != std::string::npos) {
        program = read_word_csv(set, spec, content);
    } else {
        program = assemble(set, spec, content);
    }
    if (program.files.empty()) program.files.push_back(spec);
    if (program.words.empty() && program.actions.empty()) throw input_error(spec, "the program has no words");
    return program;
}

void write_vector_program(std::ostream& out, const std::string& name, const instruction_set& set,
                          const vector_program& program) {
    if (get_extension(name) == ".csv") return write_word_csv(out, program);
    if (get_extension(name) != ".bin") return disassemble(out, set, program);
    if (!program.actions.empty())
        throw input_error(
            name,
            std::format(
                "a .bin image cannot hold timed host actions, and the program has {}; write .csv or .asm",
                program.actions.size()));
    for (const byte value : program.image()) out.put(static_cast<char>(value));
}

}  // namespace rastersim
