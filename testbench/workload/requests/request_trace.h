#pragma once

#include <string>
#include <vector>

#include "models/memory/request_source.h"
#include "testbench/workload/trace/line_reader.h"

namespace rastersim {

/// A clock past this is refused.
constexpr ps max_trace_time = 3600 * ps_per_second;

struct request_limits {
    std::uint64_t address_end;
    std::uint64_t max_clock;
};

/// Streams a text of lines such as `0x1F40 READ 120`: byte address, direction and earliest memory clock.
class request_trace_reader : public request_source {
public:
    /// `name` starts the error messages.
    request_trace_reader(std::string name, std::unique_ptr<std::istream> input, request_limits limits)
        : name_(std::move(name)), lines_(std::move(input)), limits_(limits) {}

    std::optional<traced_request> read_request() override;
    std::size_t get_bytes_read() const { return lines_.get_bytes_read(); }

private:
    std::optional<traced_request> parse_line(std::string_view line) const;

    std::string name_;
    line_reader lines_;
    request_limits limits_;
    bool has_request_ = false;
};

/// Reads a whole trace of at most 20 million requests. Throws input_error.
std::vector<traced_request> read_request_trace(const std::string& path, request_limits limits);

/// Appends the line of a request, with its line end.
void append_request_line(std::string& text, const traced_request& request);

}  // namespace rastersim
