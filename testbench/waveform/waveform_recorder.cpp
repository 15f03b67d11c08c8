#include "testbench/waveform/waveform_recorder.h"

#include <algorithm>
#include <format>
#include <utility>

#include "models/core/text.h"
#include "testbench/output/shell.h"
#include "testbench/waveform/gtkwave_layout.h"
#include "testbench/waveform/signal_names.h"

namespace rastersim {
namespace {

// A sort key is a change's time within its slice, then its number.
constexpr int index_bits = 30;
constexpr ps longest_slice = ps{1} << (64 - index_bits);
constexpr std::uint64_t changes_in_first_view = 3000;

/// Enough to outweigh the start of a thread.
constexpr std::size_t changes_per_batch = 1 << 15;

/// Hands the changes before `time` to `take`, and removes them.
template <class Take>
void drain_probe(probe& signal, ps time, Take take) {
    std::vector<probe::change>& changes = signal.changes();
    auto next = changes.begin();
    for (; next != changes.end() && next->time < time; ++next) take(*next);
    changes.erase(changes.begin(), next);
}

}  // namespace

waveform_recorder::waveform_recorder(waveform_options options, output_set& outputs)
    : options_(std::move(options)), outputs_(outputs) {
    if (lower_case(options_.vcd).ends_with(".fst")) {
        if (!has_program("vcd2fst"))
            throw std::runtime_error(
                std::format("--vcd {}: an .fst file needs vcd2fst (package gtkwave), which is not on PATH",
                            options_.vcd));
        fst_ = outputs.stage(options_.vcd);
        vcd_ = &vcd_for_fst_.emplace(outputs.scratch(options_.vcd, ".scratch"), options_.vcd);
    } else if (!options_.vcd.empty()) {
        vcd_ = &outputs.open(options_.vcd);
    }
    if (vcd_) writers_.push_back(make_vcd_writer(*vcd_));
    if (!options_.timeline.empty()) writers_.push_back(make_timeline_writer(outputs.open(options_.timeline)));
}

void waveform_recorder::open(const std::vector<probe*>& probes) {
    all_ = probes;
    shown_ = select_probes(probes, options_.scopes);
    values_at_frame_end_ = values_ = std::vector<std::uint64_t>(shown_.size());
    window_.emplace(options_, probes);
    for (probe* signal : probes)
        if (signal->recording() && std::find(shown_.begin(), shown_.end(), signal) == shown_.end())
            only_watched_.push_back(signal);
    for (const auto& writer : writers_) {
        writer->declare(shown_);
        writer->mark();
    }
}

void waveform_recorder::take_before(ps time) {
    if (all_.empty()) return;
    window_->watch(time);
    for (probe* signal : only_watched_) drain_probe(*signal, time, [](const probe::change&) {});
    if (!begun_) {
        if (time <= window_->from()) return skip_through(time);
        skip_through(window_->from() + 1);
        for (const auto& writer : writers_) writer->begin(window_->from(), values_);
        begun_ = true;
    }
    write_before(std::min(time, window_->to()));
    if (time < window_->to()) return;
    for (probe* signal : std::exchange(all_, {})) {
        signal->stop_recording();
        signal->changes().clear();
    }
}

void waveform_recorder::skip_through(ps time) {
    for (std::size_t i = 0; i < shown_.size(); ++i)
        drain_probe(*shown_[i], time, [&](const probe::change& change) { values_[i] = change.value; });
}

void waveform_recorder::write_before(ps time) {
    for (;;) {
        ps start = never;
        for (probe* signal : shown_)
            if (!signal->changes().empty()) start = std::min(start, signal->changes().front().time);
        if (start >= time) return;
        write_slice(start, std::min(time, start + longest_slice));
    }
}

void waveform_recorder::write_slice(ps start, ps end) {
    gathered_.clear();
    keys_.clear();
    for (std::size_t i = 0; i < shown_.size(); ++i) {
        drain_probe(*shown_[i], end, [&](const probe::change& change) {
            keys_.push_back((change.time - start) << index_bits | gathered_.size());
            gathered_.push_back({change.time, change.value, i});
        });
    }
    sort_(keys_.data(), keys_.size(), hwy::SortAscending());
    const std::size_t first = ordered_.size();
    ordered_.resize(first + keys_.size());
    for (std::size_t i = 0; i < keys_.size(); ++i)
        ordered_[first + i] = gathered_[keys_[i] % (1U << index_bits)];

    if (first_view_end_ == never && changes_written_ + keys_.size() > changes_in_first_view)
        first_view_end_ = ordered_[first + changes_in_first_view - changes_written_].time;
    changes_written_ += keys_.size();
    if (ordered_.size() >= changes_per_batch) start_batch(std::launch::async);
}

void waveform_recorder::start_batch(std::launch policy) {
    if (writing_.valid()) writing_.get();
    batch_.swap(ordered_);
    ordered_.clear();
    writing_ = std::async(policy, [this] {
        for (const auto& writer : writers_) writer->write(batch_);
    });
}

void waveform_recorder::finish_batches() {
    if (!ordered_.empty()) start_batch(std::launch::deferred);
    if (writing_.valid()) writing_.get();
}

void waveform_recorder::end_frame(ps time) {
    finish_batches();
    window_->end_frame(frames_, time);
    if (!begun_) {
        values_at_frame_end_ = values_;
    } else if (frame_end_ < window_->to()) {
        marked_ = std::min(time, window_->to());
        for (const auto& writer : writers_) {
            writer->add_frame(frames_, std::max(frame_end_, window_->from()), *marked_);
            writer->mark();
        }
    }
    ++frames_;
    frame_end_ = time;
}

void waveform_recorder::finish() {
    finish_batches();
    const ps from = marked_ ? window_->from() : frame_end_;
    const ps to = marked_.value_or(frame_end_);
    for (const auto& writer : writers_) {
        writer->rewind();
        if (!marked_) writer->begin(from, values_at_frame_end_);
        writer->end(to);
        writer->flush();
    }
    if (!vcd_) return;
    if (!fst_.empty()) convert_to_fst();
    if (outputs_.is_output(options_.vcd))  // and not a pipe
        kept_files_ = write_gtkwave_layout(outputs_, options_.vcd, shown_, from,
                                           std::clamp(first_view_end_, from, to) - from);
}

void waveform_recorder::convert_to_fst() {
    vcd_->close();
    const program_result result = run_program({"vcd2fst", outputs_.scratch(options_.vcd, ".scratch"), fst_});
    if (result.status != 0 || !std::filesystem::exists(fst_))
        throw std::runtime_error(std::format("--vcd {}: vcd2fst failed with status {}: {}", options_.vcd,
                                             result.status, result.output));
}

std::optional<std::string> waveform_recorder::missed_window() const {
    if (marked_ || (window_->from() == 0 && frame_end_ == 0)) return std::nullopt;
    return std::format(
        "the run ended at {} ps and never reached {}, so the waveform has only the final values", frame_end_,
        window_->describe());
}

}  // namespace rastersim
