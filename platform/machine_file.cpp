#include "platform/machine_file.h"

#include <algorithm>
#include <filesystem>
#include <format>
#include <map>
#include <ranges>

#include "models/core/error.h"
#include "models/core/text.h"
#include "platform/toml_file.h"

namespace rastersim {
namespace {

constexpr int max_bases = 16;

const std::map<std::string, std::string_view>& presets() {
    static const std::map<std::string, std::string_view> texts{
#include "presets.inc"
    };
    return texts;
}

void read_machine(const std::string& name, const std::string& named_at, int depth, machine_file& machine);

void take_entries(const toml_file& file, const std::string& name, int depth, machine_file& machine) {
    const toml_entry* base = file.find("base");
    if (base) {
        if (depth == max_bases)
            throw input_error(base->where, std::format("base = '{}': bases loop, or nest more than {} deep",
                                                       base->text(), max_bases));
        const std::string beside = std::filesystem::path(name).parent_path() / base->text();
        read_machine(is_preset(base->text()) ? base->text() : beside, base->where, depth + 1, machine);
    }
    for (const toml_entry& entry : file.entries()) {
        if (entry.key == "kind") {
            const std::string kind = lower_case(entry.text());
            if (base && kind != machine.kind)
                throw input_error(entry.where,
                                  std::format("kind must be the base's, {}, got {}", machine.kind, kind));
            machine.kind = kind;
            machine.kind_where = entry.where;
        } else if (entry.key == "description") {
            machine.description = entry.text();
        } else if (&entry != base) {
            machine.settings.push_back({entry.key, entry.text(), entry.where, depth});
        }
    }
}

void read_machine(const std::string& name, const std::string& named_at, int depth, machine_file& machine) {
    if (is_preset(name))
        return take_entries(toml_file(presets().at(lower_case(name)), name), name, depth, machine);
    std::error_code unreachable;
    if (!std::filesystem::exists(name, unreachable)) {
        const std::string cause =
            std::format("no such file or preset; the presets are {}", join(preset_names(), ", "));
        throw input_error(named_at.empty() ? name : named_at + ": " + name, cause);
    }
    machine.paths.push_back(name);
    take_entries(toml_file(name), name, depth, machine);
}

/// A file that sets geometry.shading_clocks, but not input_word_cycles, has fitted it to cover the costs
/// below.
void migrate_geometry_costs(machine_file& machine) {
    const auto is_set = [&](std::string_view key) {
        return std::ranges::contains(machine.settings, key, &machine_file::setting::key);
    };
    if (!is_set("geometry.shading_clocks") || is_set("geometry.input_word_cycles")) return;
    for (const auto& [key, value] : {std::pair("geometry.input_word_cycles", "1"),
                                     {"geometry.lighting_words", "0"},
                                     {"geometry.shading_overhead_clocks", "0"}}) {
        if (!is_set(key)) machine.settings.push_back({key, value, machine.name});
    }
}

}  // namespace

std::vector<std::string> preset_names() {
    std::vector<std::string> names;
    for (const auto& preset : presets()) names.push_back(preset.first);
    return names;
}

bool is_preset(const std::string& name) {
    return presets().count(lower_case(name)) != 0;
}

machine_file read_machine_file(const std::string& name_or_file) {
    machine_file machine;
    machine.name = is_preset(name_or_file) ? lower_case(name_or_file) : name_or_file;
    read_machine(name_or_file, "", 0, machine);
    migrate_geometry_costs(machine);
    return machine;
}

void machine_file::configure(machine_config& config, const std::vector<std::string>& overrides) const {
    if (kind != config.kind())
        throw input_error(name, std::format("kind must be {}, got {}", config.kind(), kind));
    // The overrides follow the files. Within each, a key such as a memory's part precedes those that it
    // loads.
    constexpr int override_depth = -1;
    std::vector<setting> lines = settings;
    for (const std::string& text : overrides) {
        const auto [key, value] = split_setting(text, "--set");
        lines.push_back({key, value, "", override_depth});
    }
    const auto run_located = [](const setting& line, const auto& job) {
        return line.depth == override_depth ? job() : located_at(line.where, job);
    };
    std::multimap<std::pair<int, int>, const setting*, std::greater<>> ordered_lines;
    for (const setting& line : lines) {
        const int precedence = run_located(line, [&] { return config.at(line.key).get_precedence(); });
        ordered_lines.emplace(std::pair(line.depth, precedence), &line);
    }
    for (const setting* line : ordered_lines | std::views::values) {
        run_located(*line, [&] {
            line->depth == override_depth ? config.apply_override(line->key, line->value)
                                          : config.set(line->key, line->value);
        });
    }
    located_at(name, [&] { config.check(); });
}

std::string machine_toml(const machine_config& config) {
    std::string text = std::format("format = 1\nkind = \"{}\"\n", config.kind());
    for (const parameter_group* group : config.groups()) {
        text += std::format("\n[{}]\n", group->name());
        for (const parameter_base* value : group->parameters()) {
            const std::string line =
                std::format("{} = {}", value->key().substr(group->name().size() + 1),
                            value->is_name() ? quote_toml(value->text()) : value->text());
            text += std::format("{:<39} # {}\n", line, value->help());
        }
    }
    return text;
}

std::pair<std::string, std::string> split_setting(const std::string& setting, const char* option) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos)
        throw input_error(std::format("{} must be KEY=VALUE, got '{}'", option, setting));
    return {lower_case(trimmed(setting.substr(0, equals))), trimmed(setting.substr(equals + 1))};
}

}  // namespace rastersim
