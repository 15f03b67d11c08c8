#include "testbench/study/compare.h"

#include <algorithm>
#include <filesystem>
#include <format>

#include "models/core/parse_number.h"
#include "testbench/results/bottleneck.h"
#include "testbench/results/diagnostic_text.h"
#include "testbench/results/metrics.h"
#include "testbench/results/report/page.h"
#include "testbench/results/text.h"
#include "testbench/study/image_difference.h"
#include "testbench/study/value_change.h"

namespace rastersim {
namespace {

using nlohmann::json;
using text_rows = std::vector<std::vector<std::string>>;

constexpr std::size_t max_image_pairs = 4;
constexpr std::size_t max_compared_frames = 10'000;

struct compared_run : run_results {
    explicit compared_run(const std::string& path) : run_results(read_results(path)), directory(path) {
        if (!is_directory(directory)) directory = directory.parent_path();
    }
    double frame_time() const { return ratio(record.simulated, record.frames.size()); }
    std::string title() const {
        return std::format("{} on {}{}", info.workload, info.machine, info.partial ? " (partial)" : "");
    }

    std::filesystem::path directory;
};

/// Named values of both runs, in order of first appearance.
template <class Row>
struct paired_rows {
    std::vector<Row> rows;

    void add(int side, const std::string& name, auto value) {
        auto found = std::ranges::find(rows, name, &Row::name);
        if (found == rows.end()) found = rows.insert(found, {name, {}});
        found->values[side] = std::move(value);
    }
};

struct setting_change {
    std::string name;
    std::array<std::optional<std::string>, 2> values;
};

/// Makes 50 and 50.0 the same text.
std::string normalize_setting(const setting& value) {
    const std::optional<double> number = try_parse<double>(value.text);
    return value.is_name || !number ? value.text : format_number(*number);
}

json get_change_rows(const std::vector<value_change>& changes) {
    auto rows = json::array();
    for (const value_change& change : changes) {
        rows.push_back({{"cells", change.format_cells()},
                        {"sort_keys",
                         {change.name, change.values[0].value_or(0), change.values[1].value_or(0),
                          change.get_relative_change().value_or(0)}}});
    }
    return rows;
}

std::string format_change_table(const std::vector<value_change>& changes) {
    text_rows rows{{"Figure", "A", "B", "change"}};
    for (const value_change& change : changes) rows.push_back(change.format_cells());
    return changes.empty() ? std::format("  No figure differs by more than {:g}%.\n", 100 * min_metric_change)
                           : table_text(rows);
}

std::string get_compare_verdict(const compared_run& a, const compared_run& b) {
    const bool is_a_valid = a.record.diagnostics.is_valid();
    const bool is_b_valid = b.record.diagnostics.is_valid();
    if (!is_a_valid || !is_b_valid) {
        return std::format("{} invalid, so the speeds cannot be compared.", is_a_valid   ? "B is"
                                                                            : is_b_valid ? "A is"
                                                                                         : "A and B are");
    }
    const double speed = ratio(a.frame_time(), b.frame_time());
    const std::string speed_text =
        a.frame_time() == b.frame_time() ? "B is exactly as fast as A."
        : speed == 0                     ? "One of the runs took no time."
        : std::abs(speed - 1) < min_metric_change
            ? std::format("B is as fast as A, to within {:g}%.", 100 * min_metric_change)
            : std::format("B is {} times as fast as A.",
                          speed < 0.1 ? format_significant(speed, 3) : std::format("{:.3f}", speed));
    const std::string limit_a = resource_text(get_bottleneck(run_ranking(a.record)));
    const std::string limit_b = resource_text(get_bottleneck(run_ranking(b.record)));
    return limit_a == limit_b
               ? std::format("{} Both are limited by {}.", speed_text, limit_a)
               : std::format("{} The limit moves from {} to {}.", speed_text, limit_a, limit_b);
}

json run_outline(const compared_run& run) {
    const frame_list& frames = run.record.frames;
    auto times = json::array();
    for (std::size_t i = 0; i < frames.size(); i += divide_up(frames.size(), max_compared_frames))
        times.push_back({i, frames[i].time});
    return {{"title", run.title()},
            {"valid", run.record.diagnostics.is_valid()},
            {"verdict", run_verdict(run.record)},
            {"frame_ps", run.frame_time()},
            {"frames", times},
            {"loads", load_shares(run.record)},
            {"stages", stage_shares(run.record)}};
}

/// Checksums say which frames differ. The files, where both runs wrote them, say how.
class image_comparison {
public:
    image_comparison(const compared_run& a, const compared_run& b) : directories_{a.directory, b.directory} {
        if (a.info.timing_only || b.info.timing_only) {
            verdict = "The colour buffers were not compared, because a timing-only run has no checksums.";
            return;
        }
        const std::size_t common = std::min(a.record.frames.size(), b.record.frames.size());
        std::size_t differing = 0;
        std::size_t first = 0;
        for (std::size_t i = 0; i < common; ++i) {
            if (a.record.frames[i].crc32 == b.record.frames[i].crc32) continue;
            if (differing == 0) first = i;
            if (++differing <= max_image_pairs) compare_files("frame", i);
        }
        if (common > 0) compare_files("screen", common - 1);
        verdict = differing == 0
                      ? std::format("The colour buffers are the same in {}.", count_text(common, "frame"))
                      : std::format("The colour buffers differ in {} of {}, first in frame {}.", differing,
                                    count_text(common, "frame"), first);
    }

    std::string verdict;
    std::string details;
    json pairs = json::array();

private:
    void compare_files(const char* kind, std::size_t frame) {
        const std::string name = std::format("{}-{:04}.png", kind, frame);
        const std::optional<std::string> difference =
            image_difference(directories_[0] / name, directories_[1] / name);
        if (!difference || difference->empty()) return;
        details += std::format("  {}: {}\n", name, *difference);
        const std::optional<std::string> urls[]{image_url(directories_[0] / name, byte_budget_),
                                                image_url(directories_[1] / name, byte_budget_)};
        if (urls[0] && urls[1])
            pairs.push_back(
                {{"name", name}, {"text", *difference}, {"urls", json::array({*urls[0], *urls[1]})}});
    }

    std::array<std::filesystem::path, 2> directories_;
    std::size_t byte_budget_ = report_image_bytes;
};

}  // namespace

std::string compare_runs(const std::string& first, const std::string& second, std::ostream& report) {
    const compared_run runs[]{compared_run(first), compared_run(second)};
    paired_rows<setting_change> settings;
    paired_rows<value_change> metrics;
    paired_rows<value_change> counters;
    auto diagnostics = json::array();
    for (const int side : {0, 1}) {
        const compared_run& run = runs[side];
        settings.add(side, "workload", run.info.workload);
        for (const auto& [key, value] : run.info.settings) settings.add(side, key, normalize_setting(value));
        for (const metric& each : get_metrics(run.record)) metrics.add(side, each.name, each.value);
        for (const auto& [name, count] : run.record.counters)
            counters.add(side, name, static_cast<double>(count.total));
        for (const json& row : get_diagnostic_rows(run.record.diagnostics, side == 0 ? "A" : "B"))
            diagnostics.push_back(row);
    }
    std::erase_if(metrics.rows, [](const value_change& row) { return !row.exceeds(min_metric_change); });
    std::erase_if(counters.rows, [](const value_change& row) { return !row.exceeds(0); });
    text_rows setting_rows;
    for (const auto& [name, values] : settings.rows) {
        if (values[0] != values[1])
            setting_rows.push_back({name, values[0].value_or("-"), values[1].value_or("-")});
    }
    const image_comparison images(runs[0], runs[1]);
    const std::string verdict = get_compare_verdict(runs[0], runs[1]);

    write_page(report, {{"page", "compare"},
                        {"title", std::format("A: {}, B: {}", first, second)},
                        {"verdict", verdict},
                        {"diagnostics", diagnostics},
                        {"runs", json::array({run_outline(runs[0]), run_outline(runs[1])})},
                        {"settings", setting_rows},
                        {"figures", get_change_rows(metrics.rows)},
                        {"counters", get_change_rows(counters.rows)},
                        {"picture_verdict", images.verdict},
                        {"pictures", images.pairs}});
    setting_rows.insert(setting_rows.begin(), {"Setting", "A", "B"});
    return std::format("A: {} ({})\n{}B: {} ({})\n{}{}\n\n{}\n{}\n{}\n{}", first, runs[0].title(),
                       format_diagnostics(runs[0].record.diagnostics, "  "), second, runs[1].title(),
                       format_diagnostics(runs[1].record.diagnostics, "  "), verdict,
                       setting_rows.size() > 1 ? table_text(setting_rows, 3) : "  No setting differs.\n",
                       format_change_table(metrics.rows), images.verdict, images.details);
}

}  // namespace rastersim
