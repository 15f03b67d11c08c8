#include <nlohmann/json.hpp>
#include <ranges>

#include "models/core/error.h"
#include "models/core/text.h"
#include "testbench/waveform/value_labels.h"
#include "testbench/waveform/waveform_options.h"
#include "tests/run/program_test.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

/// A VCD as GTKWave's own reader understood it.
struct waves {
    explicit waves(const std::string& vcd) {
        std::istringstream in(vcd);
        std::vector<std::string> scopes{""};
        std::multimap<std::string, std::string> names;
        for (std::string word, code, name; in >> word && word != "$enddefinitions";) {
            if (word == "$scope" && in >> word >> name) scopes.push_back(scopes.back() + name + ".");
            if (word == "$upscope") scopes.pop_back();
            if (word == "$var" && in >> word >> word >> code >> name)
                names.emplace(code, scopes.back() + name);
        }
        for (std::string word, code; in >> word;) {
            if (word[0] == '$') continue;
            if (word[0] == '#') {
                end = std::stoull(word.substr(1));
                start = std::min(start, end);
                continue;
            }
            const bool is_vector = word[0] == 'b' && in >> code;
            const auto [first, last] = names.equal_range(is_vector ? code : word.substr(1));
            for (auto named = first; named != last; ++named)
                signals[named->second][end] =
                    std::stoull(is_vector ? word.substr(1) : word.substr(0, 1), nullptr, 2);
        }
    }

    std::map<std::uint64_t, ps> time_at_values(const std::string& signal) const {
        std::map<std::uint64_t, ps> times;
        ps until = end;
        for (auto change = signals.at(signal).rbegin(); change != signals.at(signal).rend(); ++change)
            times[change->second] += std::exchange(until, change->first) - change->first;
        return times;
    }

    /// The changes from `from` on and before `to`, led by the values at `from`.
    std::map<std::string, std::map<ps, std::uint64_t>> between(ps from, ps to) const {
        std::map<std::string, std::map<ps, std::uint64_t>> part;
        for (const auto& [name, changes] : signals) {
            part[name] = {changes.upper_bound(from), changes.lower_bound(to)};
            part[name][from] = std::prev(changes.upper_bound(from))->second;
        }
        return part;
    }

    std::map<std::string, std::map<ps, std::uint64_t>> signals;
    ps start = never;
    ps end = 0;
};

class waveforms : public program_test {
protected:
    static waves capture(const std::string& options) {
        shell("rastersim run scene.cmds --no-images --set raster.clock_mhz=17.3 --out o --vcd w.vcd " +
              options);
        return waves(shell("vcd2fst w.vcd w.fst >/dev/null && fst2vcd w.fst"));
    }
};

TEST_F(waveforms, states_and_levels_add_up_to_the_counters) {
    for (const char* machine : {"xz", "extreme", "thingy"}) {
        SCOPED_TRACE(machine);
        const waves seen = capture(std::string("--machine ") + machine);
        const run_record record = record_in("o");
        EXPECT_EQ(seen.start, 0U);
        EXPECT_EQ(seen.end, record.simulated);
        std::size_t stages = 0;
        std::size_t queues = 0;
        for (const auto& [name, changes] : seen.signals) {
            const std::vector<std::string> path = split(name, '.');
            const std::string& owner = path[path.size() - 2];
            auto times = seen.time_at_values(name);
            if (path.back() == "state" && record.stages.count(owner)) {
                ++stages;
                for (std::size_t state = 0; state < 4; ++state)
                    EXPECT_EQ(times[state], record.stages.at(owner)[state].total) << name << " " << state;
            }
            const auto queue =
                record.queues.find(owner + "." + path.back().substr(0, path.back().rfind("_level")));
            if (queue == record.queues.end() || !name.ends_with("_level")) continue;
            ++queues;
            for (std::size_t level = 0; level + 1 < queue->second.time_at_level.size(); ++level)
                EXPECT_EQ(times[level], queue->second.time_at_level[level]) << name << " " << level;
        }
        EXPECT_EQ(stages, record.stages.size());
        EXPECT_EQ(queues, record.queues.size());
    }
}

TEST_F(waveforms, capturing_changes_no_result_and_lockstep_no_byte) {
    const std::string run = "rastersim run synthetic:tmesh,lit,count=500,frames=2,clear --no-images --out ";
    shell(run + "plain; " + run + "a --vcd a.vcd --timeline a.json; " + run +
          "b --vcd b.vcd --timeline b.json --lockstep");
    EXPECT_EQ(testing_support::describe(record_in("a")), testing_support::describe(record_in("plain")));
    shell("cmp a.vcd b.vcd && cmp a.json b.json && grep '^#' a.vcd | cut -c2- | sort -cnu");
}

TEST_F(waveforms, a_window_is_that_part_of_the_whole) {
    const waves complete = capture("");
    const ps first_frame = record_in("o").frames[0].time;
    const auto get_start = [&](const char* block, std::uint64_t draw) {
        for (const auto& [name, changes] : complete.signals)
            for (const auto& [time, value] : changes)
                if (name.ends_with(block + std::string(".draw")) && value == draw) return time;
        return never;
    };
    for (const auto& [options, from, to] : std::vector<std::tuple<std::string, ps, ps>>{
             {"--vcd-from 20us --vcd-to '0.0605 ms'", 20 * ps_per_us, 60'500 * ps_per_ns},
             {"--vcd-from 50000ns --vcd-to 1s", 50 * ps_per_us, complete.end},
             {"--vcd-frame 0", 0, first_frame},
             {"--vcd-frame 1", first_frame, complete.end},
             {"--vcd-draw 0", 0, get_start("raster", 1)},
             {"--vcd-draw 1", get_start("host", 1), get_start("raster", 2)},
             {"--vcd-draw 2", get_start("host", 2), first_frame},
             {"--vcd-draw 4", get_start("host", 4), get_start("raster", 5)}}) {
        const waves part = capture(options);
        EXPECT_EQ(std::pair(part.start, part.end), std::pair(from, to)) << options;
        EXPECT_TRUE(part.signals == complete.between(from, to)) << options;
    }
    EXPECT_THAT(shell("rastersim run scene.cmds --vcd w.vcd --vcd-draw 6", 2),
                HasSubstr("never reached draw 6"));
}

TEST_F(waveforms, a_scope_filter_keeps_blocks_or_signals_and_the_layout_names_them) {
    const waves part = capture("--vcd-scope 'Raster*' --vcd-scope geometry.state --vcd-draw 1");
    EXPECT_GT(part.signals.size(), 5U);
    for (const auto& [name, changes] : part.signals) {
        EXPECT_THAT(name, testing::AnyOf(HasSubstr(".raster"), testing::EndsWith(".geometry.state")));
        EXPECT_THAT(read("w.gtkw"), HasSubstr("} " + name));
    }
    EXPECT_THAT(read("w-1.labels"), HasSubstr("1 starved\n"));
}

TEST_F(waveforms, an_fst_has_what_the_vcd_has) {
    shell("rastersim run scene.cmds --vcd a.vcd && rastersim run scene.cmds --vcd b.fst");
    EXPECT_TRUE(waves(shell("fst2vcd b.fst")).signals == waves(read("a.vcd")).signals);
}

TEST_F(waveforms, the_timeline_adds_up_to_the_counters) {
    const waves vcd = capture("--timeline t.json");
    // The VCD adds up to the counters exactly. The timeline has its changes, each rounded to a nanosecond.
    const auto sum_rounded_times = [&](const std::string& stage, std::size_t state) {
        const auto round_time = [](ps time) { return (time + 500) / 1000 * 1000; };
        ps sum = 0;
        for (const auto& [name, changes] : vcd.signals) {
            if (!("." + name).ends_with("." + stage + ".state")) continue;
            ps end = vcd.end;
            for (const auto& [start, value] : std::views::reverse(changes)) {
                if (value == state) sum += round_time(end) - round_time(start);
                end = start;
            }
        }
        return sum;
    };
    const nlohmann::json timeline = nlohmann::json::parse(read("t.json"));
    std::map<int, std::string> tracks;
    std::map<std::string, std::map<std::string, ps>> spent;
    std::set<std::string> counters;
    for (const nlohmann::json& event : timeline.at("traceEvents")) {
        if (event["name"] == "thread_name") tracks[event["tid"]] = event["args"]["name"];
        if (event["ph"] == "C") counters.insert(event["name"].get<std::string>());
        if (event["ph"] != "X") continue;
        spent[tracks.at(event["tid"])][event["name"]] += std::llround(event["dur"].get<double>() * 1e6);
    }
    const run_record record = record_in("o");
    for (const std::string& stage : std::views::keys(record.stages))
        for (std::size_t state = 0; state < 4; ++state)
            EXPECT_EQ(spent[stage][stage_state_names[state]], sum_rounded_times(stage, state))
                << stage << " " << state;
    EXPECT_NEAR(spent["frames"]["frame 1"], record.frames[1].time, ps_per_ns);
    EXPECT_EQ(spent["raster draws"].size(), record.draws);
    for (const auto& queue : record.queues)
        EXPECT_EQ(counters.count(queue.first + "_level"), 1U) << queue.first;
}

TEST_F(waveforms, slices_abut_after_perfetto_rounds_them_to_nanoseconds) {
    shell("rastersim run scene.cmds --machine thingy --timeline t.json");
    const nlohmann::json timeline = nlohmann::json::parse(read("t.json"));
    std::map<int, long long> end_by_track;
    std::size_t slice_count = 0;
    for (const nlohmann::json& event : timeline.at("traceEvents")) {
        if (event["ph"] != "X") continue;
        const long long start = std::llround(event["ts"].get<double>() * 1000);
        ASSERT_GE(start, end_by_track[event["tid"]]) << event;
        end_by_track[event["tid"]] = start + std::llround(event["dur"].get<double>() * 1000);
        ++slice_count;
    }
    EXPECT_GT(slice_count, 100U);
}

TEST_F(waveforms, the_layout_names_every_tag_and_client) {
    for (const char* machine : {"xz", "extreme", "thingy", "generic --set memory.organization=shared"}) {
        const waves seen = capture(std::string("--machine ") + machine);
        const std::string layout = read("w.gtkw");
        std::set<std::string> used_labels;
        for (const auto& [name, changes] : seen.signals) {
            if (!name.ends_with("_tag") && !name.ends_with(".client")) continue;
            const std::string filter =
                split(layout.substr(0, layout.find("} " + name + "[")), '\n').rbegin()[1];
            ASSERT_THAT(filter, testing::StartsWith("^")) << name;
            std::map<std::uint64_t, std::string> labels;
            std::ifstream table(filter.substr(filter.find(' ') + 1));
            for (std::uint64_t value = 0; table >> value;) table >> labels[value];
            for (const std::uint64_t value : std::views::values(changes)) used_labels.insert(labels[value]);
        }
        EXPECT_THAT(used_labels, testing::IsSupersetOf({"primitive", "swap_buffers", "frame_ended"}))
            << machine;
        EXPECT_THAT(used_labels, testing::Contains(testing::StartsWith("color_"))) << machine;
        EXPECT_FALSE(used_labels.contains("")) << machine;
    }
}

TEST(waveform_docs, list_the_tags_that_are_not_commands) {
    std::ifstream page(SOURCE_DIR "/docs/waveforms.md");
    const std::string text(std::istreambuf_iterator<char>(page), {});
    for (const auto& [tag, name] : get_tag_labels()) {
        if (tag == 0 || tag > 255) {
            EXPECT_THAT(text, HasSubstr(std::format("`{}` {}", name, tag)));
        }
    }
}

TEST(times, have_units) {
    EXPECT_EQ(parse_time("1.5ms"), 1'500'000'000U);
    EXPECT_EQ(parse_time(" 2 US"), 2'000'000U);
    EXPECT_EQ(parse_time("1e3ns"), 1'000'000U);
    EXPECT_EQ(parse_time("123456789012345678"), 123'456'789'012'345'678U);
    for (const char* bad : {"", "ms", "-1ns", "nan", "1e30s", "1,5ms"})
        EXPECT_THROW(parse_time(bad), input_error) << bad;
}

}  // namespace
}  // namespace rastersim
