#include "testbench/workload/requests/request_trace.h"

#include <algorithm>
#include <array>
#include <format>

#include "models/core/error.h"
#include "models/core/parse_number.h"
#include "models/core/text.h"
#include "testbench/workload/trace/files.h"

namespace rastersim {
namespace {

constexpr const char* expected_line = "expected ADDRESS READ|WRITE CLOCK, such as 0x1F40 READ 120";

/// Removes and returns the next field. Spreadsheets separate fields with commas or semicolons, and quote
/// them.
std::string_view take_field(std::string_view& rest) {
    const auto is_separator = [](char letter) {
        return letter == ' ' || letter == '\t' || letter == ',' || letter == ';' || letter == '"';
    };
    const auto* const start = std::ranges::find_if_not(rest, is_separator);
    const auto* const end = std::find_if(start, rest.end(), is_separator);
    rest = {end, rest.end()};
    return {start, end};
}

std::optional<std::uint64_t> parse_unsigned(std::string_view text) {
    const bool is_hexadecimal = text.starts_with("0x") || text.starts_with("0X");
    return is_hexadecimal ? try_parse<std::uint64_t>(text.substr(2), 16) : try_parse<std::uint64_t>(text);
}

std::optional<bool> parse_is_write(std::string_view text) {
    const std::string direction = lower_case(text);
    if (direction == "read" || direction == "r") return false;
    if (direction == "write" || direction == "w") return true;
    return std::nullopt;
}

[[noreturn]] void throw_bad_field(const char* rule, std::string_view field) {
    throw input_error(std::format("{}, got {:?}; {}", rule, field.substr(0, 40), expected_line));
}

}  // namespace

std::optional<traced_request> request_trace_reader::parse_line(std::string_view line) const {
    line = line.substr(0, line.find('#'));
    const std::string_view address_text = take_field(line);
    const std::string_view direction_text = take_field(line);
    const std::string_view clock_text = take_field(line);
    const std::optional<std::uint64_t> address = parse_unsigned(address_text);
    const std::optional<bool> is_write = parse_is_write(direction_text);
    const std::optional<std::uint64_t> clock = parse_unsigned(clock_text);
    const bool is_heading = !has_request_ && !address && !(is_write && clock);
    if (is_heading && line.empty() && lower_case(clock_text).starts_with("addr"))
        throw_bad_field("the address must be the first column", address_text);
    if (address_text.empty() || is_heading) return std::nullopt;

    if (!address) throw_bad_field("the address must be decimal, or hexadecimal after 0x", address_text);
    if (!is_write) throw_bad_field("the direction must be READ or WRITE", direction_text);
    if (!clock) throw_bad_field("the clock must be an integer of at least 0", clock_text);
    if (const std::string_view extra = take_field(line); !extra.empty())
        throw_bad_field("the line must end after the clock", extra);
    if (*address >= limits_.address_end) {
        throw input_error(
            std::format("the address must be less than the memory's capacity of {:#x}, got {:#x}",
                        limits_.address_end, *address));
    }
    if (*clock > limits_.max_clock)
        throw input_error(std::format("the clock must be at most {}, got {}", limits_.max_clock, *clock));
    return traced_request{*address, *is_write, *clock};
}

std::optional<traced_request> request_trace_reader::read_request() {
    try {
        while (lines_.read_line()) {
            const std::optional<traced_request> request = parse_line(lines_.get_line());
            if (!request) continue;
            has_request_ = true;
            return request;
        }
    } catch (const input_error& error) {
        throw input_error(std::format("{}:{}", name_, lines_.get_line_number()), error.what());
    }
    if (!has_request_) throw input_error(name_, std::format("the file has no requests; {}", expected_line));
    return std::nullopt;
}

std::vector<traced_request> read_request_trace(const std::string& path, request_limits limits) {
    constexpr std::size_t max_request_count = 20'000'000;
    request_trace_reader reader(path, open_input(path), limits);
    std::vector<traced_request> requests;
    while (const std::optional<traced_request> request = reader.read_request()) {
        if (requests.size() == max_request_count)
            throw input_error(path,
                              std::format("the trace must have at most {} requests", max_request_count));
        requests.push_back(*request);
    }
    return requests;
}

void append_request_line(std::string& text, const traced_request& request) {
    std::format_to(std::back_inserter(text), "0x{:X} {} {}\n", request.address,
                   request.is_write ? "WRITE" : "READ", request.clock);
}

}  // namespace rastersim
