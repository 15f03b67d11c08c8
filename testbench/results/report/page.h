#pragma once

#include <nlohmann/json.hpp>
#include <optional>

#include "testbench/results/report/report.h"

namespace rastersim {

/// The bytes that images may take in a report.
constexpr std::size_t report_image_bytes = 4'000'000;

/// Writes the page, which draws `data` with the script that its member "page" names.
void write_page(std::ostream& out, const nlohmann::json& data);

/// To five significant digits, which is all that a chart shows and keeps a long report small.
double rounded(double value);

/// A PNG file as a data: URL, whose size is taken from `room`. Nothing if it does not fit or cannot be read.
std::optional<std::string> image_url(const std::string& path, std::size_t& byte_budget);

/// The "diagnostics" of a page, which its header shows. `source` names the run, if the page has several.
nlohmann::json get_diagnostic_rows(const diagnostic_list& diagnostics, const std::string& source = "");

/// Each stage's shares of the time, and each resource's, as the charts take them.
nlohmann::json stage_shares(const run_record& record);
nlohmann::json load_shares(const run_record& record);

}  // namespace rastersim
