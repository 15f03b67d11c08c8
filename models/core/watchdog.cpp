#include "models/core/watchdog.h"

#include <algorithm>
#include <format>

#include "models/core/block.h"
#include "models/core/simulation.h"

namespace rastersim {
namespace {

bool has_user_process(sc_core::sc_object* object) {
    if (dynamic_cast<const component*>(object) != nullptr ||
        std::string_view(object->basename()).starts_with("rastersim_"))
        return false;
    const sc_core::sc_process_handle process(object);
    return (process.valid() && !process.terminated()) ||
           std::ranges::any_of(object->get_child_objects(), has_user_process);
}

}  // namespace

bool watchdog::check(bool requires_end) {
    std::uint64_t progress = 0;
    bool has_waiting_block = false;
    bool all_wait = true;
    bool is_idle = false;
    for (const block* stage : blocks_) {
        const bool waits = stage->get_awaited() != nullptr;
        if (stage->is_finished() || (stage->is_free_running() && !waits)) continue;
        progress += stage->now() + stage->get_ended_frame_count();
        has_waiting_block |= waits;
        all_wait &= waits;
        is_idle |= stage->is_waiting_for_user();
    }
    const bool is_stuck = std::exchange(progress_, progress) == progress && has_waiting_block && all_wait;
    if (is_stuck && (!is_idle || (requires_end && !std::ranges::any_of(sc_core::sc_get_top_level_objects(),
                                                                       has_user_process))))
        throw deadlock(describe_waits());
    return !std::ranges::all_of(blocks_, &block::is_finished);
}

std::string watchdog::describe_waits() const {
    std::string text = "deadlock:";
    for (const block* stage : blocks_) {
        if (stage->is_finished()) text += std::format("\n  {} has finished", stage->name());
        if (stage->get_awaited() == nullptr) continue;
        text += std::format("\n  {} waits for {} since {} ps", stage->name(), stage->get_awaited()->name(),
                            stage->now());
    }
    return text;
}

}  // namespace rastersim
