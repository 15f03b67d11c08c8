#include "testbench/waveform/gtkwave_layout.h"

#include <cmath>
#include <format>
#include <map>

#include "models/core/rgb_image.h"
#include "models/core/text.h"
#include "testbench/output/manifest.h"
#include "testbench/waveform/signal_names.h"
#include "testbench/waveform/value_labels.h"

namespace rastersim {
namespace {

/// GTKWave's trace flags.
namespace gtkw {
constexpr unsigned hexadecimal = 0x22;
constexpr unsigned decimal = 0x24;
constexpr unsigned binary = 0x28;
constexpr unsigned translated = 0x2000;
constexpr unsigned steps = 0x8000;
constexpr unsigned group_start = 0x800200;
constexpr unsigned group_end = 0x1000200;
constexpr double wave_pixels = 1000;
}  // namespace gtkw

unsigned get_number_style(const probe& signal) {
    if (signal.bits() == 1) return gtkw::binary;
    if (is_queue_level(signal)) return gtkw::decimal | gtkw::steps;
    for (const char* bit_pattern : {"address", "mask", "bank", "data", "word"})
        if (signal.name().contains(bit_pattern)) return gtkw::hexadecimal;
    return gtkw::decimal;
}

std::string format_label_table(const value_labels& labels) {
    const std::map<std::string, const char*> colors{
        {"busy", "?DarkGreen?"}, {"blocked", "?DarkRed?"}, {"memory", "?DarkBlue?"}};
    std::string table;
    for (const auto& [value, label] : labels)
        table += std::format("{} {}{}\n", value, colors.contains(label) ? colors.at(label) : "", label);
    return table;
}

/// Writes the files beside a waveform, whose names the user did not choose. GTKWave saves the user's view
/// under the layout's name, so each file ends in a comment with its checksum, and one that fails it is kept.
class sidecar_writer {
public:
    sidecar_writer(output_set& outputs, const std::string& layout_path) : outputs_(outputs) {
        // The first release wrote no checksums, and GTKWave starts the files that it saves differently.
        const std::string layout = read_file_prefix(layout_path, max_bytes);
        if (layout.starts_with("[dumpfile] ") && layout.contains("\n[size] 1500 950\n") &&
            !layout.contains(marker))
            format1_layout_ = layout;
    }

    void write_file(const std::string& path, std::string_view comment_prefix, const std::string& content) {
        const std::string existing = read_file_prefix(path, max_bytes);
        const std::string_view body = std::string_view(existing).substr(0, existing.rfind(comment_prefix));
        if (existing.empty() || existing == append_checksum(body, comment_prefix) ||
            format1_layout_.contains(path))
            outputs_.write(path, append_checksum(content, comment_prefix));
        else
            kept_files.push_back(path);
    }

    std::vector<std::string> kept_files;

private:
    static constexpr std::size_t max_bytes = 16 << 20;
    static constexpr std::string_view marker = "rastersim crc32";

    static std::string append_checksum(std::string_view body, std::string_view comment_prefix) {
        return std::format("{}{} {} {:08x}\n", body, comment_prefix, marker,
                           extend_crc32(0, body.data(), body.size()));
    }

    output_set& outputs_;
    std::string format1_layout_;  ///< it names itself and its label files
};

}  // namespace

std::vector<std::string> write_gtkwave_layout(output_set& outputs, const std::filesystem::path& waveform,
                                              const std::vector<probe*>& probes, ps from, ps span) {
    const std::filesystem::path dump = std::filesystem::absolute(waveform).lexically_normal();
    const std::string stem = dump.parent_path() / dump.stem();
    // At zoom -z, 200 pixels show 2^z time units.
    const double zoom = -std::log2(std::max(1.0, static_cast<double>(span) * 200 / gtkw::wave_pixels));
    std::string layout = std::format(
        "[dumpfile] \"{}\"\n[savefile] \"{}.gtkw\"\n[timestart] {}\n[size] 1500 950\n*{:.3f} -1\n"
        "[sst_width] 200\n[signals_width] 260\n",
        dump.string(), stem, from, zoom);

    sidecar_writer sidecars(outputs, stem + ".gtkw");
    std::map<value_labels, std::size_t> table_numbers;
    const auto add_trace = [&](const probe& signal, const std::string& alias) {
        const value_labels labels = get_value_labels(signal);
        layout += std::format("@{:x}\n",
                              labels.empty() ? get_number_style(signal) : gtkw::decimal | gtkw::translated);
        if (!labels.empty()) {
            const auto [table, is_new] = table_numbers.try_emplace(labels, table_numbers.size() + 1);
            const std::string path = std::format("{}-{}.labels", stem, table->second);
            if (is_new) sidecars.write_file(path, "#", format_label_table(labels));
            layout += std::format("^{} {}\n", table->second, path);
        }
        const std::string range = signal.bits() > 1 ? std::format("[{}:0]", signal.bits() - 1) : "";
        layout += std::format("+{{{}}} {}{}\n", alias, join(signal_path(signal), "."), range);
    };

    // What every block is doing fits on the first screen; the details follow.
    for (const probe* signal : probes)
        if (signal->name() == "state" || signal->name() == "activity")
            add_trace(*signal, block_name(*signal));
    for (std::size_t i = 0; i < probes.size(); ++i) {
        const probe& signal = *probes[i];
        if (i == 0 || probes[i - 1]->scope() != signal.scope())
            layout += std::format("@{:x}\n-{}\n", gtkw::group_start, block_name(signal));
        add_trace(signal, signal_path(signal).back());
        if (i + 1 == probes.size() || probes[i + 1]->scope() != signal.scope())
            layout += std::format("@{:x}\n-{}\n", gtkw::group_end, block_name(signal));
    }
    sidecars.write_file(stem + ".gtkw", "[*]", layout);
    return sidecars.kept_files;
}

}  // namespace rastersim
