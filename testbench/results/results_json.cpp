
#include <format>
#include <functional>

#include "models/core/machine_config.h"
#include "testbench/results/bottleneck.h"
#include "testbench/results/metrics.h"
#include "testbench/results/results_json.h"

namespace rastersim {

namespace {

using nlohmann::json;

/// An array on one line. Lists over the frames make up most of the file, and are never held whole.
void write_counts(std::ostream& out, const count_list& counts) {
    constexpr std::size_t chunk_bytes = 1 << 14;
    std::string text;
    const auto flush = [&] {
        out.write(text.data(), static_cast<std::streamsize>(text.size()));
        text.clear();
    };
    text.push_back('[');
    for (std::size_t i = 0; i < counts.size(); ++i) {
        if (i > 0) text.push_back(',');
        text += std::to_string(counts[i]);
        if (text.size() > chunk_bytes) flush();
    }
    text.push_back(']');
    flush();
}

/// Writes an object or array a member to a line, so that only one member is ever held as JSON.
class json_lines {
public:
    using filler = std::function<void(json_lines&)>;

    static void write(std::ostream& out, const std::string& indent, const char* brackets,
                      const filler& fill) {
        json_lines lines(out << brackets[0], indent + "  ");
        fill(lines);
        out << (lines.empty_ ? "" : "\n" + indent) << brackets[1];
    }

    std::ostream& item() { return out_ << (std::exchange(empty_, false) ? "\n" : ",\n") << indent_; }
    std::ostream& member(const std::string& key) { return item() << compact(key) << ": "; }
    void add(const json& value) { item() << compact(value); }
    void add(const std::string& key, const json& value) { member(key) << compact(value); }
    void nest(const std::string& key, const char* brackets, const filler& fill) {
        write(member(key), indent_, brackets, fill);
    }

    /// Adds `to_value(entry)` for each entry of a map, as an object under `key`.
    template <class Map, class ToValue>
    void add_each(const std::string& key, const Map& map, ToValue to_value) {
        nest(key, "{}", [&](json_lines& object) {
            for (const auto& [name, entry] : map) object.add(name, to_value(entry));
        });
    }

private:
    json_lines(std::ostream& out, std::string indent) : out_(out), indent_(std::move(indent)) {}
    static std::string compact(const json& value) {
        return value.dump(-1, ' ', false, json::error_handler_t::replace);
    }

    std::ostream& out_;
    std::string indent_;
    bool empty_ = true;
};

json state_totals(const std::array<frame_series, 4>& states) {
    json object;
    for (std::size_t i = 0; i < states.size(); ++i) object[state_key(i)] = states[i].total;
    return object;
}

void write_frames(json_lines& frames, const run_record& record, bool has_checksums) {
    for (std::size_t i = 0; i < record.frames.size(); ++i) {
        const frame_record frame = record.frames[i];
        const std::string checksum = has_checksums ? std::format(R"("crc32":"{:08x}",)", frame.crc32) : "";
        frames.item() << std::format(R"({{"bottleneck":"{}",{}"time_ps":{}}})",
                                     get_bottleneck(frame_ranking(record, i)), checksum, frame.time);
    }
}

void write_per_frame(json_lines& per_frame, const run_record& record) {
    per_frame.nest("stages", "{}", [&](json_lines& stages) {
        for (const auto& stage : record.stages) {
            stages.nest(stage.first, "{}", [&](json_lines& states) {
                for (std::size_t i = 0; i < stage.second.size(); ++i)
                    write_counts(states.member(state_key(i)), stage.second[i].frames);
            });
        }
    });
    per_frame.nest("loads_ps", "{}", [&](json_lines& loads) {
        for (const auto& [name, load] : record.loads) write_counts(loads.member(name), load.frames);
    });
    per_frame.nest("counters", "{}", [&](json_lines& counters) {
        for (const auto& [name, count] : record.counters)
            if (count.total > 0) write_counts(counters.member(name), count.frames);
    });
}

void write_draws(json_lines& draws, const run_record& record) {
    for (const draw_record& draw : record.costliest_draws) {
        draws.add({{"number", draw.number},
                   {"frame", draw.frame},
                   {"bottleneck", get_bottleneck(draw_ranking(draw))},
                   {"loads_ps", draw.load}});
    }
}

}  // namespace

setting_map settings_of(const machine_config& config) {
    setting_map settings;
    for (const parameter_group* group : config.groups()) {
        for (const parameter_base* each : group->parameters())
            settings[each->key()] = {each->text(), each->is_name()};
    }
    return settings;
}

void write_results(std::ostream& out, const run_record& record, const run_info& info) {
    json_lines::write(out, "", "{}", [&](json_lines& file) {
        file.add("format", results_format);
        file.add("workload", info.workload);
        file.add("machine", info.machine);
        file.add("kind", info.kind);
        file.add("partial", info.partial);
        if (info.timing_only) file.add("timing_only", true);
        file.add("valid", record.diagnostics.is_valid());
        file.nest("diagnostics", "[]", [&](json_lines& list) {
            for (const auto& [code, message, invalidates] : record.diagnostics)
                list.add({{"code", code}, {"message", message}, {"invalidates", invalidates}});
        });
        file.add("simulated_ps", record.simulated);
        file.add("bottleneck", get_bottleneck(run_ranking(record)));
        file.add("verdict", run_verdict(record));
        file.nest("figures", "{}", [&](json_lines& metrics) {
            for (const metric& each : get_metrics(record)) metrics.add(each.name, each.value);
        });
        file.nest("frames", "[]",
                  [&](json_lines& frames) { write_frames(frames, record, !info.timing_only); });
        file.add_each("stages", record.stages, state_totals);
        file.add_each("loads_ps", record.loads, [](auto& load) { return load.total; });
        file.add_each("counters", record.counters, [](auto& count) { return count.total; });
        file.add_each("ratings", record.ratings, [](double rating) { return rating; });
        file.add("draws", record.draws);
        file.nest("costliest_draws", "[]", [&](json_lines& draws) { write_draws(draws, record); });
        file.add_each("queues", record.queues, [](const queue_record& queue) {
            return json{{"unit", queue.unit},
                        {"capacity", queue.capacity},
                        {"pushed", queue.pushed},
                        {"time_at_level_ps", queue.time_at_level}};
        });
        file.add_each("distributions", record.distributions, [](auto& spread) { return json(spread); });
        file.add_each("heat_maps", record.heat_maps, [](auto& map) { return json(map); });
        file.nest("per_frame", "{}", [&](json_lines& per_frame) { write_per_frame(per_frame, record); });
        file.add_each("settings", info.settings, [](const setting& value) {
            return value.is_name ? json(value.text) : json::parse(value.text);
        });
        file.add("host", {{"arguments", info.arguments},
                          {"cpu_seconds", info.cpu_seconds},
                          {"peak_memory_bytes", info.peak_memory_bytes}});
    });
    out << '\n';
}

}  // namespace rastersim
