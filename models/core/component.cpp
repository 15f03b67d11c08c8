#include "models/core/component.h"

#include <utility>

#include "models/core/board_module.h"
#include "models/core/local_time.h"
#include "models/core/simulation.h"

namespace rastersim {
namespace {

void merge_pairs(std::vector<std::uint64_t>& bins) {
    for (std::size_t i = 0; i < bins.size(); ++i) bins[i / 2] += std::exchange(bins[i], 0);
}

}  // namespace

accumulator::accumulator(component* owner) {
    owner->accumulators_.push_back(this);
}

void accumulator::end_frame() {
    ended_.frames.push_back(value_ - origin_ - std::exchange(ended_.total, value_ - origin_));
}

void accumulator::restart() {
    origin_ = value_;
    ended_ = {};
}

frame_series accumulator::series(std::size_t frames) const {
    frame_series result = ended_;
    if (result.frames.size() < frames) {  // the block has not yet seen the last frame end
        result.frames.push_back(value_ - origin_ - ended_.total);
        result.total = value_ - origin_;
    }
    for (std::size_t ahead = frames; ahead < result.frames.size(); ++ahead)
        result.total -= result.frames[ahead];
    result.frames.resize(frames);
    return result;
}

counter_sample accumulator::get_sample(std::size_t frame_count) const {
    if (frame_count == 0) return {};
    if (ended_.frames.size() < frame_count) return {value_ - origin_, value_ - origin_ - ended_.total};
    counter_sample sample{ended_.total, ended_.frames[frame_count - 1]};
    for (std::size_t ahead = frame_count; ahead < ended_.frames.size(); ++ahead)
        sample.total -= ended_.frames[ahead];
    return sample;
}

counter::counter(component* owner, std::string name, const char* help)
    : accumulator(owner), name_(std::move(name)), help_(help) {
    owner->counters_.push_back(this);
}

distribution::distribution(component* owner, std::string name, const char* unit, int width_log2,
                           std::size_t max_bins, const char* help)
    : initial_width_log2_(width_log2),
      width_log2_(width_log2),
      bins_(max_bins),
      name_(std::move(name)),
      at_frame_end_{help, unit, 1, {}} {
    owner->distributions_.push_back(this);
    end_frame();
}

void distribution::widen(std::uint64_t value) {
    for (; (value >> width_log2_) >= bins_.size(); ++width_log2_) merge_pairs(bins_);
    limit_ = bins_.size() << width_log2_;
}

void distribution::end_frame() {
    at_frame_end_.bin_width = std::uint64_t{1} << width_log2_;
    at_frame_end_.bins = bins_;
}

void distribution::clear() {
    width_log2_ = initial_width_log2_;
    limit_ = 0;
    std::ranges::fill(bins_, 0);
}

void distribution::add_to(distribution_record& sum) const {
    distribution_record mine = at_frame_end_;
    if (!sum.bins.empty()) {
        for (; sum.bin_width < mine.bin_width; sum.bin_width *= 2) merge_pairs(sum.bins);
        for (; mine.bin_width < sum.bin_width; mine.bin_width *= 2) merge_pairs(mine.bins);
        for (std::size_t i = 0; i < sum.bins.size(); ++i) mine.bins.at(i) += sum.bins[i];
    }
    sum = std::move(mine);
}

component::component(const sc_core::sc_module_name& name, std::string key, frame_cut cut)
    : sc_module(name), recorder_(board_module::find_recorder(*this)), key_(std::move(key)), cut_(cut) {
    recorder_.add(this);
}

void component::start_of_simulation() {
    simulation::current().start();
}

void component::add_load(std::string resource, const accumulator& time_in_use) {
    loads_.push_back({std::move(resource), &time_in_use});
}

void component::end_frame() {
    for (accumulator* total : accumulators_) total->end_frame();
    if (++ended_frame_count_ == recorder_.skipped_frames) reset_statistics();
    for (distribution* spread : distributions_) spread->end_frame();
}

void component::reset_statistics() {
    for (accumulator* total : accumulators_) total->restart();
    for (distribution* histogram : distributions_) histogram->clear();
}

void component::add_samples(std::size_t frame_count, std::map<std::string, counter_sample>& samples) const {
    for (const counter* count : counters_)
        samples[key_ + "." + count->name()] += count->get_sample(frame_count);
    // A display is always busy, and that limits nothing.
    if (const auto* process = dynamic_cast<const local_time*>(this); process && process->is_free_running())
        return;
    std::map<std::string, counter_sample> own_loads;
    for (const load& each : loads_) own_loads[each.resource] += each.time_in_use->get_sample(frame_count);
    for (const auto& [resource, sample] : own_loads) {
        counter_sample& maximum = samples["load." + resource];
        maximum = {std::max(maximum.total, sample.total), std::max(maximum.last_frame, sample.last_frame)};
    }
}

void component::report(run_record& record) const {
    const std::size_t frames = record.frames.size();
    for (const counter* count : counters_) {
        counter_record& sum = record.counters[key_ + "." + count->name()];
        sum.help = count->help();
        sum += count->series(frames);
    }
    for (const distribution* spread : distributions_) {
        spread->add_to(record.distributions[key_ + "." + spread->name()]);
    }
    std::map<std::string, frame_series> mine;
    for (const load& part : loads_) mine[part.resource] += part.time_in_use->series(frames);
    for (const auto& [resource, series] : mine) record.loads[resource].raise_to(series);
}

}  // namespace rastersim
