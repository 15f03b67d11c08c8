#include "testbench/workload/requests/request_patterns.h"

#include <format>
#include <map>
#include <ranges>

#include "models/core/error.h"
#include "models/core/parse_number.h"
#include "models/core/text.h"
#include "testbench/workload/options.h"

namespace rastersim {
namespace {

struct pattern_step {
    std::uint64_t i;
    std::uint64_t length;  ///< the L of the pattern's name
    word random;

    /// Runs of `length` requests alternate between two streams.
    std::uint64_t get_stream() const { return i / length % 2; }
    std::uint64_t get_stream_index() const { return i / (2 * length) * length + i % length; }
    /// Walks 8x8 blocks of a buffer 1,280 four-byte pixels wide, with this many requests in each.
    std::uint64_t get_block_burst(std::uint64_t block_requests) const {
        const std::uint64_t block = i / block_requests;
        return 320 * (8 * (block / 160) + i % 16 / 2) + 2 * (block % 160) + i % 2;
    }
};

/// Gives the burst's index, and whether it is written.
using pattern_function = std::pair<std::uint64_t, bool> (*)(const pattern_step&);

const std::map<std::string, pattern_function>& get_patterns() {
    using step = const pattern_step&;
    using burst = std::pair<std::uint64_t, bool>;
    constexpr std::uint64_t far = 1 << 20;
    // clang-format off
    static const std::map<std::string, pattern_function> patterns{
        {"seq_read",            [](step s) { return burst(s.i, false); }},
        {"seq_write",           [](step s) { return burst(s.i, true); }},
        {"rmw_L",               [](step s) { return burst(s.get_stream_index(), s.get_stream() == 1); }},
        {"two_same_bank_L",     [](step s) { return burst(s.get_stream_index() + s.get_stream() * far, false); }},
        {"two_other_bank_L",    [](step s) { return burst(s.get_stream_index() + s.get_stream() * (far + 512), false); }},
        {"miss_one_bank_read",  [](step s) { return burst(1024 * s.i, false); }},
        {"miss_one_bank_write", [](step s) { return burst(1024 * s.i, true); }},
        {"miss_rotate_read",    [](step s) { return burst(128 * s.i, false); }},
        {"miss_rotate_write",   [](step s) { return burst(128 * s.i, true); }},
        {"block8_read",         [](step s) { return burst(s.get_block_burst(16), false); }},
        {"block8_write",        [](step s) { return burst(s.get_block_burst(16), true); }},
        {"block8_rmw",          [](step s) { return burst(s.get_block_burst(32), s.i / 16 % 2 == 1); }},
        {"random_read",         [](step s) { return burst(s.random >> 10, false); }},
        {"random_mixed",        [](step s) { return burst(s.random >> 10, (s.random >> 9 & 1) != 0); }}};
    // clang-format on
    return patterns;
}

class request_pattern : public request_source {
public:
    request_pattern(std::string_view specification, word burst_bytes, std::uint64_t address_end)
        : burst_bytes_(burst_bytes), burst_count_(address_end / burst_bytes) {
        const std::size_t comma = std::min(specification.find(','), specification.size());
        const std::string input_name = lower_case(trimmed(specification.substr(0, comma)));
        std::string name = input_name;
        const std::size_t suffix = name.rfind('_') + 1;
        if (const std::optional<word> length = try_parse<word>(name.substr(suffix)); length > 0U) {
            step_.length = *length;
            name = name.substr(0, suffix) + "L";
        }
        if (!get_patterns().contains(name)) {
            throw input_error(std::format("the pattern must be one of {}, with a run length for L, got '{}'",
                                          join(get_patterns() | std::views::keys, ", "), input_name));
        }
        function_ = get_patterns().at(name);
        workload_options options(specification.substr(std::min(comma + 1, specification.size())));
        request_count_ = options.get_integer("count", 20480, 1, 1'000'000'000);
        interval_ = options.get_integer("interval", 0, 0, 100'000);
        options.check_all_known();
    }

    std::optional<traced_request> read_request() override {
        if (step_.i == request_count_) return std::nullopt;
        step_.random = 1664525 * step_.random + 1013904223;
        const auto [burst, is_write] = function_(step_);
        return traced_request{burst % burst_count_ * burst_bytes_, is_write, interval_ * step_.i++};
    }

private:
    word burst_bytes_;
    std::uint64_t burst_count_;
    pattern_function function_;
    pattern_step step_{0, 1, 1};
    std::uint64_t request_count_;
    std::uint64_t interval_;
};

}  // namespace

std::unique_ptr<request_source> make_request_pattern(std::string_view specification, word burst_bytes,
                                                     std::uint64_t address_end) {
    return std::make_unique<request_pattern>(specification, burst_bytes, address_end);
}

}  // namespace rastersim
