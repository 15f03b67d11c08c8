#pragma once

#include <string>

namespace rastersim::analysis_sample {

struct shown_page {
    int charts = 0;  ///< that have data and coloured pixels
    int images = 0;  ///< that decoded
    std::string text;
    std::string script_result;
};

/// Opens a report in headless Chromium. The test fails if the page logs anything, asks for any resource,
/// leaves a chart blank, clips a value, overprints axis labels, has a command off screen, shows NaN or
/// undefined, or has made an element of `awkward_name`. `script` is a function body that runs first.
shown_page show_in_browser(const std::string& html, const std::string& script = "");

}  // namespace rastersim::analysis_sample
