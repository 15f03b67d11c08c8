
#include <filesystem>
#include <format>
#include <fstream>

#include "models/core/error.h"
#include "testbench/results/results_json.h"

namespace rastersim {
namespace {

using nlohmann::json;

constexpr int deepest_value = 16;

/// Takes whatever there is one of for each frame from the parser, so that the parsed file stays small.
class frame_sieve {
public:
    /// Returns whether the parser is to keep the value.
    bool operator()(int depth, json::parse_event_t event, const json& value) {
        using kind = json::parse_event_t;
        if (depth > deepest_value)
            throw json::other_error::create(
                0, std::format("nested too deeply: the limit is {} levels", deepest_value), nullptr);
        if (event == kind::key) {
            keys_.resize(depth - 1);
            keys_.push_back(value);
        } else if (event == kind::array_start || event == kind::array_end) {
            const bool starts = event == kind::array_start && is_under("per_frame");
            filling_ = starts ? &lists_[keys_] : nullptr;
        } else if (event == kind::value && filling_ != nullptr) {
            filling_->push_back(value);
            return false;
        } else if (event == kind::object_end && depth == 2 && is_under("frames")) {
            const auto crc = std::strtoul(value.value("crc32", "0").c_str(), nullptr, 16);
            frames.push_back({value.at("time_ps"), static_cast<word>(crc)});
            return false;
        }
        return true;
    }

    frame_series series(const json& total, const std::vector<std::string>& keys) {
        count_list counts = lists_[keys];
        counts.resize(frames.size());
        return {total, counts};
    }

    frame_list frames;

private:
    bool is_under(const char* key) const { return !keys_.empty() && keys_[0] == key; }

    std::vector<std::string> keys_;  ///< that lead to the parser's place
    std::map<std::vector<std::string>, count_list> lists_;
    count_list* filling_ = nullptr;
};

run_record record_from(const json& file, frame_sieve& sieve) {
    run_record record;
    file.at("simulated_ps").get_to(record.simulated);
    if (file.at("frames").is_array()) record.frames = sieve.frames;
    for (const auto& [name, states] : file.at("stages").items()) {
        for (std::size_t i = 0; i < stage_state_names.size(); ++i) {
            record.stages[name][i] =
                sieve.series(states.at(state_key(i)), {"per_frame", "stages", name, state_key(i)});
        }
    }
    for (const auto& [name, total] : file.at("loads_ps").items()) {
        record.loads[name] = sieve.series(total, {"per_frame", "loads_ps", name});
    }
    for (const auto& [name, total] : file.at("counters").items()) {
        record.counters[name] = {sieve.series(total, {"per_frame", "counters", name}), ""};
    }
    for (const auto& [name, queue] : file.at("queues").items()) {
        record.queues[name] = {queue.at("unit"), queue.at("capacity"), queue.at("pushed"),
                               queue.at("time_at_level_ps")};
    }
    for (const json& draw : file.at("costliest_draws")) {
        record.costliest_draws.push_back({draw.at("number"), draw.at("frame"), draw.at("loads_ps")});
    }
    file.at("ratings").get_to(record.ratings);
    file.at("distributions").get_to(record.distributions);
    file.at("heat_maps").get_to(record.heat_maps);
    file.at("draws").get_to(record.draws);
    for (const json& entry : file.value("diagnostics", json::array()))
        record.diagnostics.add({entry.at("code"), entry.at("message"), entry.at("invalidates")});
    // The first release stored no diagnostics.
    if (!file.contains("diagnostics")) diagnose_display_underflow(record);
    return record;
}

run_info info_from(const json& file) {
    const json& host = file.at("host");
    run_info info{
        file.at("workload"),    file.at("machine"),           file.at("kind"),   {}, host.at("arguments"),
        host.at("cpu_seconds"), host.at("peak_memory_bytes"), file.at("partial")};
    info.timing_only = file.value("timing_only", false);
    for (const auto& [key, value] : file.at("settings").items()) {
        info.settings[key] = {value.is_string() ? value.get<std::string>() : value.dump(), value.is_string()};
    }
    return info;
}

}  // namespace

run_results read_results(const std::string& path) {
    std::error_code unreadable;
    const std::string name = std::filesystem::is_directory(path, unreadable)
                                 ? (std::filesystem::path(path) / "results.json").string()
                                 : path;
    std::ifstream in(name);
    if (!in) throw input_error(name, std::format("cannot open results file: {}", std::strerror(errno)));
    try {
        frame_sieve sieve;
        const json file = json::parse(in, std::ref(sieve));
        if (file.at("format") != results_format) {
            throw input_error(
                name, std::format("format must be {}, got {}", results_format, file.at("format").dump()));
        }
        return {record_from(file, sieve), info_from(file)};
    } catch (const json::exception& error) {
        throw input_error(name, std::format("invalid results.json: {:.200}", error.what()));
    }
}

}  // namespace rastersim
