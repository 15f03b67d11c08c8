#include "testbench/results/diagnostic_text.h"

#include <format>
#include <ranges>
#include <set>

#include "models/core/text.h"

namespace rastersim {
namespace {

template <class Diagnostics>
std::string join_codes(Diagnostics diagnostics) {
    return join(diagnostics | std::views::transform(&diagnostic::code) | std::ranges::to<std::set>(), " ");
}

}  // namespace

std::string format_diagnostics(const diagnostic_list& diagnostics, std::string_view prefix) {
    std::string text;
    for (const auto& [code, message, invalidates] : diagnostics)
        text += std::format("{}{} ({}): {}\n", prefix, invalidates ? "INVALID" : "Warning", code, message);
    return text;
}

std::string format_codes(const diagnostic_list& diagnostics) {
    return join_codes(std::views::all(diagnostics));
}

std::string format_invalidating_codes(const diagnostic_list& diagnostics) {
    return join_codes(diagnostics | std::views::filter(&diagnostic::invalidates));
}

}  // namespace rastersim
