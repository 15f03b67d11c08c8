#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "testbench/results/results.h"

namespace rastersim {

/// A PNG file to show in a report.
struct report_image {
    std::string name;  ///< such as "frame-0003.png"
    std::string path;  ///< where it can be read now
};

/// Keeps the first image, the last, and at most some hundreds spread evenly between them.
class image_sample {
public:
    void add(report_image rgb_image);
    const std::vector<report_image>& kept() const { return kept_; }

private:
    std::vector<report_image> kept_;
    std::size_t seen_ = 0;
    std::size_t step_ = 1;
};

/// Writes the report.html of a run. It embeds as many of `images` as its size allows.
void write_run_report(std::ostream& out, const run_record& record, const run_info& info,
                      const std::vector<report_image>& images);

}  // namespace rastersim
