#include "testbench/waveform/waveform_options.h"

#include <cmath>
#include <format>
#include <map>

#include "models/core/error.h"
#include "models/core/parse_number.h"
#include "models/core/text.h"

namespace rastersim {

ps parse_time(const std::string& text) {
    const std::map<std::string, ps> units{{"ps", 1},         {"ns", ps_per_ns}, {"us", ps_per_us},
                                          {"µs", ps_per_us}, {"ms", ps_per_ms}, {"s", ps_per_second}};
    const std::string lower = lower_case(trimmed(text));
    std::string_view suffix = lower;
    const long double number = consume_number<long double>(suffix).value_or(-1);
    // A bare number is in the unit of the VCD and of results.json.
    const auto unit = units.find(suffix.empty() ? "ps" : trimmed(suffix));
    if (unit == units.end() || !(number >= 0 && number * unit->second < 9e18L))
        throw input_error(
            std::format("time must be a number from 0 to 9e6 s with a unit of ps, ns, us, ms or s, such as "
                        "1.5ms, got '{}'",
                        text));
    return static_cast<ps>(std::llround(number * unit->second));
}

}  // namespace rastersim
