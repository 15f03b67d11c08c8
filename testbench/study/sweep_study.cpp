#include "testbench/study/sweep_study.h"

#include <algorithm>
#include <format>
#include <ranges>
#include <utility>

#include "models/core/error.h"
#include "models/core/text.h"
#include "testbench/results/bottleneck.h"
#include "testbench/results/diagnostic_text.h"
#include "testbench/results/metrics.h"
#include "testbench/results/text.h"
#include "testbench/study/sweep_table.h"

namespace rastersim {

struct sweep_study::state : sweep_table {
    explicit state(const std::string& cost_file)
        : sweep_table{cost_model(cost_file), {}, {}, {}, "fps", {}, {}, {}, {}, {}} {}

    std::map<std::string, std::size_t> column_numbers;
    std::map<std::vector<std::string>, std::size_t> design_numbers;
    bool ranked = false;

    point& add_point(std::vector<std::string> values, std::string command);
    void set(point& row, const std::string& name, long double value, source from);
    double get(const point& row, const std::string& name) const;
    void count_diagnostics(const diagnostic_list& diagnostics);
    /// The design's worst value of the column, negated if lower is better; -inf if one has no value.
    double get_worst(const design& each, const std::string& name) const;
    void rank();
    void mark_front();
    /// With what names it, for an error message.
    std::optional<std::pair<std::string, std::string>> find_unknown_name(
        const std::set<std::string>& metrics) const;
};

sweep_table::point& sweep_study::state::add_point(std::vector<std::string> values, std::string command) {
    std::vector<std::string> machine;
    for (const std::size_t key : design_keys) machine.push_back(values.at(key));
    const std::size_t number = design_numbers.emplace(std::move(machine), designs.size()).first->second;
    if (number == designs.size()) designs.emplace_back();
    designs[number].points.push_back(points.size());
    ranked = false;
    return points.emplace_back(point{std::move(values), std::move(command), "", "", {}, number, ""});
}

void sweep_study::state::set(point& row, const std::string& name, long double value, source from) {
    const std::size_t number = column_numbers.try_emplace(name, columns.size()).first->second;
    if (number == columns.size()) columns.push_back({name, from});
    row.metrics.resize(columns.size(), NAN);
    row.metrics[number] = value;
}

double sweep_study::state::get(const point& row, const std::string& name) const {
    const auto found = column_numbers.find(name);
    return found == column_numbers.end() ? NAN : static_cast<double>(row.metric(found->second));
}

double sweep_study::state::get_worst(const design& each, const std::string& name) const {
    const double sign = is_higher_better(name) ? 1 : -1;
    double worst = HUGE_VAL;
    for (const std::size_t row : each.points) {
        const double value = get(points[row], name);
        worst = std::isnan(value) ? -HUGE_VAL : std::fmin(worst, sign * value);
    }
    return worst;
}

void sweep_study::state::rank() {
    if (std::exchange(ranked, true)) return;
    const double sign = is_higher_better(objective) ? 1 : -1;
    for (design& each : designs) {
        double log_sum = 0;
        for (const std::size_t row : each.points)
            log_sum += std::log(std::fmax(get(points[row], objective), 0));
        each.worst = get_worst(each, objective);
        each.typical = sign * std::exp(log_sum / static_cast<double>(each.points.size()));
        each.on_front = false;
    }
    mark_front();
}

void sweep_study::state::mark_front() {
    std::vector<std::pair<std::vector<double>, design*>> candidates;  // with scores, higher being better
    for (design& each : designs) {
        std::vector<double> scores;
        for (const std::string& axis : pareto_axes) scores.push_back(get_worst(each, axis));
        scores.push_back(each.worst);
        if (each.valid && !std::ranges::contains(scores, -HUGE_VAL)) candidates.emplace_back(scores, &each);
    }
    // In this order only an earlier design can dominate a later one, and the latest is the likeliest to.
    std::ranges::stable_sort(candidates, std::greater(),
                             [](const auto& each) -> const auto& { return each.first; });
    std::vector<const std::vector<double>*> front;
    for (const auto& [scores, each] : candidates) {
        const auto dominates = [&](const std::vector<double>* other) {
            return std::ranges::equal(*other, scores, std::greater_equal());
        };
        // With one axis the front rises steadily, so its last design decides.
        const auto rival_count = pareto_axes.size() == 1 ? 1 : std::ssize(front);
        each->on_front =
            std::ranges::none_of(front | std::views::reverse | std::views::take(rival_count), dominates);
        if (each->on_front) front.push_back(&scores);
    }
}

std::optional<std::pair<std::string, std::string>> sweep_study::state::find_unknown_name(
    const std::set<std::string>& metrics) const {
    for (const requirement& each : requirements) {
        if (!metrics.contains(each.metric()))
            return std::pair(each.metric(), std::format("requirement '{}'", each.text()));
    }
    for (const std::string& axis : pareto_axes) {
        if (axis != "cost" && !metrics.contains(axis)) return std::pair(axis, "--pareto");
    }
    return std::nullopt;
}

void sweep_study::state::count_diagnostics(const diagnostic_list& diagnostics) {
    std::set<const diagnostic_count*> counted;
    for (const auto& [code, message, invalidates] : diagnostics) {
        diagnostic_count& count = diagnostic_counts.try_emplace({!invalidates, code}, message).first->second;
        if (counted.insert(&count).second) ++count.point_count;
    }
}

sweep_study::sweep_study(std::vector<std::string> keys, const std::string& cost_file,
                         const std::vector<std::string>& requirements,
                         const std::vector<std::string>& pareto_axes)
    : state_(std::make_unique<state>(cost_file)) {
    for (std::size_t key = 0; key < keys.size(); ++key) {
        if (keys[key] != "workload" && !keys[key].starts_with("workload."))
            state_->design_keys.push_back(key);
    }
    state_->keys = std::move(keys);
    for (const std::string& text : requirements) state_->requirements.emplace_back(text);
    for (const std::string& list : pareto_axes) {
        for (const std::string& name : split(list, ','))
            state_->pareto_axes.push_back(lower_case(trimmed(name)));
    }
    if (pareto_axes.empty()) state_->pareto_axes = {"cost"};
    const auto is_speed = [](const requirement& each) {
        const std::string& name = each.metric();
        return !name.contains('.') && (is_higher_better(name) || name.ends_with("_ms"));
    };
    const auto speed = std::find_if(state_->requirements.begin(), state_->requirements.end(), is_speed);
    if (speed != state_->requirements.end()) state_->objective = speed->metric();
}

sweep_study::~sweep_study() = default;

std::vector<std::string> sweep_study::metric_names(const run_results& results) const {
    return {std::from_range,
            get_point_values(results, state_->costs) | std::views::transform(&point_value::name)};
}

bool sweep_study::has_all_names(const std::set<std::string>& metrics) const {
    return !state_->find_unknown_name(metrics);
}

void sweep_study::check_requirements(const std::set<std::string>& metrics) const {
    const auto unknown = state_->find_unknown_name(metrics);
    if (!unknown || metrics.empty()) return;
    const auto& [name, user] = *unknown;
    throw input_error(user, std::format("unknown figure, rating or counter '{}'; the nearest is {}", name,
                                        nearest_name(name, {metrics.begin(), metrics.end()})));
}

void sweep_study::add(std::vector<std::string> values, std::string command, const run_results& results) {
    std::optional<std::vector<double>> amounts = state_->costs.amounts(results);
    const std::vector<point_value> point_values = get_point_values(results, state_->costs);
    sweep_table::point& row = state_->add_point(std::move(values), std::move(command));
    sweep_table::design& design = state_->designs[row.design];
    row.bottleneck = get_bottleneck(run_ranking(results.record));
    for (const auto& [name, value, source] : point_values) state_->set(row, name, value, source);
    if (amounts && (!design.amounts || state_->costs.cost(*amounts) > design.cost)) {
        design.cost = state_->costs.cost(*amounts);
        design.amounts = std::move(amounts);
    }
    state_->count_diagnostics(results.record.diagnostics);
    row.diagnostic_codes = format_codes(results.record.diagnostics);
    row.valid = row.meets = row.meets_ignoring_cost = results.record.diagnostics.is_valid();
    for (const requirement& each : state_->requirements) {
        if (each.met_by(state_->get(row, each.metric()))) continue;
        row.meets = false;
        if (each.metric() != "cost") row.meets_ignoring_cost = false;
    }
    design.valid = design.valid && row.valid;
    design.meets = design.meets && row.meets;
}

void sweep_study::add_failure(std::vector<std::string> values, std::string command, std::string cause) {
    sweep_table::point& row = state_->add_point(std::move(values), std::move(command));
    row.error = cause.empty() ? "the point failed with no error message" : std::move(cause);
    sweep_table::design& design = state_->designs[row.design];
    design.valid = design.meets = false;
}

std::vector<std::string> sweep_study::columns() const {
    std::vector<std::string> names{"simulated_ps", "valid", "diagnostics", "bottleneck", "pareto"};
    if (!state_->requirements.empty()) names.emplace_back("meets");
    for (std::size_t i = 1; i < state_->columns.size(); ++i) names.push_back(state_->columns[i].name);
    return names;
}

std::vector<std::string> sweep_study::cells(std::size_t point) const {
    state_->rank();
    const sweep_table::point& row = state_->points.at(point);
    if (!row.error.empty()) {
        std::vector<std::string> texts{"", "false"};
        texts.resize(columns().size());
        return texts;
    }
    const auto cell = [&row](std::size_t column) -> std::string {
        const long double value = row.metric(column);
        if (std::isnan(value)) return "";
        const bool is_count = value >= 0 && value < 0x1p64L && value == std::floor(value);
        return is_count ? std::to_string(static_cast<std::uint64_t>(value))
                        : format_number(static_cast<double>(value));
    };
    std::vector<std::string> texts{cell(0), std::format("{}", row.valid), row.diagnostic_codes,
                                   row.bottleneck, std::format("{}", state_->designs[row.design].on_front)};
    if (!state_->requirements.empty()) texts.push_back(std::format("{}", row.meets));
    for (std::size_t i = 1; i < state_->columns.size(); ++i) texts.push_back(cell(i));
    return texts;
}

std::string sweep_study::summary() const {
    constexpr std::size_t max_rows = 40;
    state_->rank();
    std::string verdict =
        format_diagnostics(state_->summarize_diagnostics()) + get_sweep_verdict(*state_) + "\n";
    for (const std::string& sentence : state_->crossovers()) verdict += sentence + "\n";
    const bool front_only = state_->points.size() > max_rows;
    const bool marks_front = !front_only && state_->pareto_axes != std::vector<std::string>{"cost"};
    const std::vector<std::size_t> shown = state_->leading_columns();
    std::vector<std::vector<std::string>> rows{state_->keys};
    rows[0].emplace_back("bottleneck");
    for (const std::size_t column : shown) rows[0].push_back(state_->columns[column].name);
    for (const sweep_table::point& row : state_->points) {
        if (!row.error.empty() || (front_only && !state_->designs[row.design].on_front)) continue;
        rows.push_back(row.values);
        rows.back().push_back(row.bottleneck);
        for (const std::size_t column : shown) {
            const auto value = static_cast<double>(row.metric(column));
            rows.back().push_back(std::isnan(value) ? "" : si_text(value));
        }
        if (!row.valid) rows.back().emplace_back("INVALID");
        if (marks_front && row.valid)
            rows.back().emplace_back(state_->designs[row.design].on_front ? "front" : "");
        if (!state_->requirements.empty() && row.meets) rows.back().emplace_back("meets");
    }
    if (rows.size() == 1 || rows.size() > max_rows + 1) return verdict;
    return std::format("{}{}\n{}", front_only ? "The Pareto front:\n" : "",
                       table_text(rows, state_->keys.size() + 1), verdict);
}

void sweep_study::write_report(std::ostream& out) const {
    state_->rank();
    write_sweep_report(out, *state_);
}

std::string_view sweep_study::default_cost_model() {
    return cost_model::built_in_text();
}

}  // namespace rastersim
