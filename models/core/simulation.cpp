#include "models/core/simulation.h"

#include <utility>

#include "models/core/delta_barrier.h"
#include "models/core/kernel_time.h"
#include "models/core/probe.h"
#include "models/core/spawn.h"
#include "models/core/watchdog.h"

#ifdef __SANITIZE_ADDRESS__
#include <pthread.h>
#include <sanitizer/common_interface_defs.h>
#endif

namespace rastersim {
namespace {

// A block's lead bounds the stamps and waveform changes that wait in memory.
constexpr ps max_lead = 20 * ps_per_ms;
constexpr ps max_recorded_lead = 200 * ps_per_us;

/// After SystemC's stack switches ASan has lost the main stack, and an exception there would give false
/// reports.
void show_main_stack_to_sanitizer() {
#ifdef __SANITIZE_ADDRESS__
    pthread_attr_t thread;
    void* bottom = nullptr;
    std::size_t size = 0;
    pthread_getattr_np(pthread_self(), &thread);
    pthread_attr_getstack(&thread, &bottom, &size);
    pthread_attr_destroy(&thread);
    void* fake_stack = nullptr;
    __sanitizer_start_switch_fiber(&fake_stack, bottom, size);
    __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
#endif
}

}  // namespace

simulation::simulation() = default;

simulation& simulation::current() {
    // Never destroyed: its processes must not outlive the kernel, nor die before it.
    static simulation& instance = *new simulation;
    return instance;
}

void simulation::start() {
    if (std::exchange(is_started_, true)) return;
    time_scale::get_ticks_per_ps();
    barrier_ = std::make_unique<delta_barrier>();
    watchdog_ = std::make_unique<watchdog>(blocks_);
    spawn_method([this] {
        guard([this] {
            if (!has_ended() && watchdog_->check(is_in_run_))
                sc_core::next_trigger(to_sc_time(watchdog::period));
        });
    });
    if (waveform != nullptr) waveform->open(probes_);
}

void simulation::run() {
    start();
    if (!has_ended() && !error_) {
        is_in_run_ = true;
        sc_core::sc_start();
        is_in_run_ = false;
        show_main_stack_to_sanitizer();
    }
    if (is_finished_) close_waveform();
    if (error_) std::rethrow_exception(error_);
}

void simulation::finish() {
    is_finished_ = true;
    sc_core::sc_pause();
}

run_recorder& simulation::add_board() {
    return ++board_count_ == 1 ? recorders_.front() : recorders_.emplace_back();
}

void simulation::end_board_stream() {
    ++ended_board_count_;
    if (!has_ended()) return;
    is_in_run_ ? finish() : close_waveform();
}

void simulation::close_waveform() {
    if (waveform == nullptr) return;
    std::exchange(waveform, nullptr)->close();
    for (probe* signal : probes_) signal->stop_recording();
}

void simulation::guard(const std::function<void()>& action) {
    try {
        action();
    } catch (const sc_core::sc_unwind_exception&) {
        throw;
    } catch (...) {
        if (!is_in_run_) throw;
        if (!error_) error_ = std::current_exception();
        finish();
    }
}

void simulation::on(const sc_core::sc_event& trigger, std::function<void()> action) {
    sc_core::sc_spawn_options options;
    options.dont_initialize();
    options.set_sensitivity(&trigger);
    const auto serve = [this, action = std::move(action)] {
        for (;; sc_core::wait()) guard(action);
    };
    sc_core::sc_spawn(serve, sc_core::sc_gen_unique_name("rastersim_thread"), &options);
}

void simulation::settle(int rank) {
    barrier_->wait(rank);
}

void simulation::collect_before(ps time) {
    next_collection_ = time + max_recorded_lead;
    for (run_recorder& recorder : recorders_) recorder.merge_before(time);
    if (waveform != nullptr) waveform->take_before(time);
}

void simulation::collect_if_due() {
    if (const ps time = kernel_time(); time >= next_collection_) collect_before(time);
}

ps simulation::get_max_lead() const {
    return lockstep ? 0 : waveform != nullptr ? max_recorded_lead : max_lead;
}

}  // namespace rastersim
