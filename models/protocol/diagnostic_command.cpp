#include "models/protocol/diagnostic_command.h"

#include <algorithm>

namespace rastersim {
namespace {

constexpr std::size_t max_diagnostic_bytes = 2000;

}  // namespace

void put_diagnostic(command_sink& out, const diagnostic& reported) {
    const std::string text = (reported.code + ": " + reported.message).substr(0, max_diagnostic_bytes);
    std::vector<word> words(1 + divide_up(text.size(), sizeof(word)));
    words[0] = reported.invalidates;
    text.copy(reinterpret_cast<char*>(&words[1]), text.size());
    out.write({op::diagnostic, static_cast<word>(words.size()), words.data()});
}

diagnostic decode_diagnostic(const command& encoded) {
    const std::size_t byte_count = (std::max<word>(encoded.size, 1) - 1) * sizeof(word);
    std::string_view text(reinterpret_cast<const char*>(encoded.words + 1), byte_count);
    text = text.substr(0, std::min(text.find('\0'), max_diagnostic_bytes));
    const std::size_t separator = text.find(": ");
    if (separator == std::string_view::npos) return {"workload", std::string(text), encoded.u(0) != 0};
    return {std::string(text.substr(0, separator)), std::string(text.substr(separator + 2)),
            encoded.u(0) != 0};
}

}  // namespace rastersim
