#include "testbench/opengl/driver/configs.h"

#include <algorithm>
#include <atomic>
#include <set>
#include <tuple>
#include <utility>

#include "models/core/text.h"
#include "testbench/opengl/driver/connection.h"
#include "testbench/opengl/driver/diagnostics.h"

namespace rastersim::driver {
namespace {

std::array<std::atomic<bool>, 4> denied_planes;

std::vector<config> make_configs(const wire::board& board) {
    std::vector<config> configs;
    const auto add = [&](int depth_bits, int stencil_bits) {
        for (const bool is_double : {true, false}) {
            configs.push_back({static_cast<int>(configs.size()) + 1, is_double,
                               is_double ? board.double_bits : board.single_bits, depth_bits, stencil_bits});
        }
    };
    if (board.stencil_bits > 0) add(board.depth_bits_beside_stencil, board.stencil_bits);
    if (board.depth_bits > 0) add(board.depth_bits, 0);
    add(0, 0);
    for (config opaque : std::vector(configs)) {
        opaque.id = static_cast<int>(configs.size()) + 1;
        opaque.hides_alpha = std::exchange(opaque.color_bits[3], 0) > 0;
        if (opaque.hides_alpha) configs.push_back(opaque);
    }
    const std::vector<config> single_sampled = configs;
    for (int samples = 2; samples <= board.max_samples; samples *= 2) {
        for (config multisampled : single_sampled) {
            multisampled.id = static_cast<int>(configs.size()) + 1;
            multisampled.samples = samples;
            configs.push_back(multisampled);
        }
    }
    return configs;
}

/// The first configuration has every kind of plane that the machine has.
void note_plane_request(plane_kind kind, const config& granted = get_configs().front()) {
    const std::array bits{1, granted.color_bits[3], granted.depth_bits, granted.stencil_bits};
    if (bits[std::to_underlying(kind)] == 0) denied_planes[std::to_underlying(kind)] = true;
}

std::optional<int> find_requested_value(const config_table::request& requested,
                                        const config_attribute& attribute) {
    const auto found = requested.find(attribute.id);
    if (found == requested.end() || found->second == -1 || attribute.rule == config_attribute::match::ignored)
        return std::nullopt;
    return found->second;
}

bool is_satisfied(const config_attribute& attribute, int requested) {
    switch (attribute.rule) {
        case config_attribute::match::exact: return attribute.value == requested;
        case config_attribute::match::mask: return (attribute.value & requested) == requested;
        default: return attribute.value >= requested;
    }
}

struct config_candidate {
    const config* planes;
    int missing_buffer_count = 0;
    int missing_plane_count = 0;
    bool is_alpha_mismatched = false;  ///< only an explicit request for 0 prefers to hide alpha

    auto get_rank() const {
        return std::tuple(missing_buffer_count, missing_plane_count, is_alpha_mismatched,
                          planes->double_buffered, planes->samples, planes->stencil_bits, planes->depth_bits);
    }
};

}  // namespace

const std::vector<config>& get_configs() {
    static const auto* const configs = new std::vector<config>(make_configs(*get_board()));
    return *configs;
}

bool is_plane_denied(plane_kind kind) {
    return denied_planes[std::to_underlying(kind)];
}

void assume_all_planes_requested() {
    for (const plane_kind kind : {plane_kind::alpha, plane_kind::depth, plane_kind::stencil})
        note_plane_request(kind);
}

std::vector<const config*> config_table::list_configs() const {
    std::vector<const config*> configs;
    for (const config& planes : get_configs()) {
        if ((planes.double_buffered && !planes.hides_alpha) || has_single_buffered_)
            configs.push_back(&planes);
    }
    return configs;
}

const char* config_table::find_attribute_name(int id) const {
    for (const config_attribute& attribute : list_attributes_(get_configs().front())) {
        if (attribute.id == id) return attribute.name;
    }
    return nullptr;
}

std::optional<int> config_table::query_attribute(const config& planes, int id) const {
    for (const config_attribute& attribute : list_attributes_(planes)) {
        if (attribute.id != id) continue;
        note_plane_request(attribute.plane);
        return attribute.value;
    }
    return std::nullopt;
}

std::vector<const config*> config_table::choose_configs(std::string_view function,
                                                        const request& requested) const {
    std::vector<config_candidate> candidates;
    for (const config* planes : list_configs()) {
        config_candidate candidate{planes};
        const bool is_acceptable =
            std::ranges::all_of(list_attributes_(*planes), [&](const config_attribute& attribute) {
                const std::optional<int> value = find_requested_value(requested, attribute);
                if (attribute.plane == plane_kind::alpha)
                    candidate.is_alpha_mismatched = planes->hides_alpha != (value == 0);
                if (!value || is_satisfied(attribute, *value)) return true;
                if (attribute.rule != config_attribute::match::closest) return false;
                if (attribute.value == 0) ++candidate.missing_buffer_count;
                candidate.missing_plane_count += std::min(*value, 64) - attribute.value;
                return true;
            });
        if (is_acceptable) candidates.push_back(candidate);
    }
    if (candidates.empty()) {
        print_refusal(function, requested);
        return {};
    }
    std::ranges::sort(candidates, {}, &config_candidate::get_rank);

    const config_candidate& best = candidates.front();
    for (const config_attribute& attribute : list_attributes_(*best.planes)) {
        if (find_requested_value(requested, attribute) > 0) note_plane_request(attribute.plane, *best.planes);
    }
    std::vector<const config*> chosen;
    for (const config_candidate& candidate : candidates) {
        if (candidate.missing_buffer_count == best.missing_buffer_count &&
            (best.missing_plane_count > 0 || candidate.missing_plane_count == 0))
            chosen.push_back(candidate.planes);
    }
    return chosen;
}

void config_table::print_refusal(std::string_view function, const request& requested) const {
    std::map<std::string, std::set<int>> available;  // by unsatisfied request
    std::set<std::string> satisfied;
    for (const config* planes : list_configs()) {
        for (const config_attribute& attribute : list_attributes_(*planes)) {
            const std::optional<int> value = find_requested_value(requested, attribute);
            if (!value || attribute.rule == config_attribute::match::closest) continue;
            const std::string text = std::format("{} = {}", attribute.name, *value);
            available[text].insert(attribute.value);
            if (is_satisfied(attribute, *value)) satisfied.insert(text);
        }
    }
    std::vector<std::string> causes;
    for (const auto& [text, values] : available) {
        if (!satisfied.contains(text))
            causes.push_back(std::format("{} (available: {})", text, join(values, ", ")));
    }
    print_warning(std::format("{}: no configuration has {}", function,
                              causes.empty() ? join(satisfied, " together with ") : join(causes, " or ")));
}

}  // namespace rastersim::driver
