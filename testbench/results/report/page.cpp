#include "testbench/results/report/page.h"

#include <filesystem>
#include <format>
#include <fstream>

#include "testbench/results/bottleneck.h"
#include "testbench/results/metrics.h"

namespace rastersim {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view page_text =
#include "page_text.inc"
    ;

std::string base64(const std::string& bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text(divide_up<std::size_t>(bytes.size(), 3) * 4, '=');
    for (std::size_t from = 0, to = 0; from < bytes.size(); from += 3, to += 4) {
        const std::size_t count = std::min<std::size_t>(3, bytes.size() - from);
        word group = 0;
        for (std::size_t i = 0; i < count; ++i)
            group |= word{static_cast<byte>(bytes[from + i])} << (16 - 8 * i);
        for (std::size_t i = 0; i <= count; ++i) text[to + i] = digits[group >> (18 - 6 * i) & 63];
    }
    return text;
}

}  // namespace

void write_page(std::ostream& out, const nlohmann::json& data) {
    constexpr std::string_view marker = "{{data}}";
    const std::size_t at = page_text.find(marker);
    out << page_text.substr(0, at);
    // With no '<' in it, no name can close the script element that holds the data.
    const std::string text = data.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
    std::string_view rest = text;
    for (std::size_t bracket; (bracket = rest.find('<')) != rest.npos; rest.remove_prefix(bracket + 1)) {
        out << rest.substr(0, bracket) << "\\u003c";
    }
    out << rest << page_text.substr(at + marker.size());
}

double rounded(double value) {
    return std::strtod(std::format("{:.5g}", value).c_str(), nullptr);
}

std::optional<std::string> image_url(const std::string& path, std::size_t& byte_budget) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error || size / 3 * 4 > byte_budget) return std::nullopt;
    std::string bytes(size, '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size)))
        return std::nullopt;
    byte_budget -= size / 3 * 4;
    return "data:image/png;base64," + base64(bytes);
}

nlohmann::json get_diagnostic_rows(const diagnostic_list& diagnostics, const std::string& source) {
    auto rows = nlohmann::json::array();
    for (const auto& [code, message, invalidates] : diagnostics)
        rows.push_back(
            {{"source", source}, {"code", code}, {"message", message}, {"invalidates", invalidates}});
    return rows;
}

nlohmann::json stage_shares(const run_record& record) {
    auto stages = nlohmann::json::array();
    for (const std::string& name : stages_in_order(record)) {
        std::vector<double> shares;
        for (const frame_series& state : record.stages.at(name))
            shares.push_back(rounded(ratio(state.total, record.simulated)));
        stages.push_back({{"name", name}, {"shares", shares}});
    }
    return stages;
}

nlohmann::json load_shares(const run_record& record) {
    auto loads = nlohmann::json::array();
    for (const resource_load& load : run_ranking(record)) {
        loads.push_back(
            {{"resource", load.resource}, {"share", rounded(ratio(load.time, record.simulated))}});
    }
    return loads;
}

}  // namespace rastersim
