#include "models/display/window_table.h"

#include <algorithm>
#include <format>
#include <limits>

#include "models/core/error.h"

namespace rastersim {
namespace {

constexpr int no_end = std::numeric_limits<int>::max();

bool same_planes(const color_planes& a, const color_planes& b) {
    return a.buffer.base == b.buffer.base && a.indexed == b.indexed && a.mask() == b.mask();
}

}  // namespace

bool display_mode::operator==(const display_mode& other) const {
    return shows == other.shows && map_base == other.map_base && same_planes(eyes[0], other.eyes[0]) &&
           same_planes(eyes[1], other.eyes[1]);
}

window_table::window_table(const frame_layout& layout) : layout_(layout) {
    background_.eyes.fill(layout.color(window_spec(), 0));
}

std::vector<window_table::window>::iterator window_table::find(word id) {
    return std::find_if(windows_.begin(), windows_.end(),
                        [id](const window& one) { return one.spec.id == id; });
}

bool window_table::apply(const command& next) {
    const word id = next.u(0);
    switch (next.code) {
        case op::window: open(window_spec(next)); break;
        case op::raise_window: raise(id); break;
        case op::hide_window: change(id, [](window& one) { one.hidden = true; }); break;
        case op::window_source: change(id, [&](window& one) { one.shows_video = next.u(1) == 1; }); break;
        case op::window_map_base: change(id, [&](window& one) { one.map_base = next.u(1) % 4096; }); break;
        default: return false;
    }
    return true;
}

void window_table::open(const window_spec& spec) {
    if (const auto found = find(spec.id); found != windows_.end()) windows_.erase(found);
    windows_.push_back({spec});
    assign_ids();
}

void window_table::raise(word id) {
    const auto found = find(id);
    if (found == windows_.end()) return;
    found->hidden = false;
    std::rotate(found, found + 1, windows_.end());
    assign_ids();
}

void window_table::assign_ids() {
    band_end_ = 0;
    modes_.clear();
    shows_stereo_ = false;
    for (window& one : windows_) {
        if (one.hidden) continue;
        shows_stereo_ |= one.spec.stereo;
        display_mode mode;
        mode.shows = one.shows_video ? display_mode::source::video : display_mode::source::frame_buffer;
        for (int eye = 0; eye < 2; ++eye)
            mode.eyes[eye] = layout_.color(one.spec, one.spec.stereo ? eye : one.buffer);
        mode.map_base = one.spec.indexed ? one.map_base : 0;
        one.id = std::find(modes_.begin(), modes_.end(), mode) - modes_.begin();
        if (one.id == max_modes) {
            throw input_error(std::format(
                "window {} needs one display mode more than the {} that the screen can show at once",
                one.spec.id, max_modes));
        }
        if (one.id == modes_.size()) modes_.push_back(mode);
    }
}

void window_table::encode(int row) {
    band_top_ = row;
    band_end_ = no_end;
    runs_.assign(1, {no_end, &background_, nullptr});
    const auto first_past = [this](int x) {
        return std::find_if(runs_.begin(), runs_.end(), [x](const run& one) { return one.end > x; });
    };
    for (const window& one : windows_) {
        const window_spec& spec = one.spec;
        if (one.hidden || spec.width <= 0 || row >= spec.y + spec.height) continue;
        band_end_ = std::min(band_end_, row < spec.y ? spec.y : spec.y + spec.height);
        if (row < spec.y) continue;
        const auto first = first_past(spec.x);
        const bool cuts_first = (first == runs_.begin() ? 0 : first[-1].end) < spec.x;
        const run left_part{spec.x, first->mode, first->window};
        const run covering{spec.x + spec.width, &modes_[one.id], &spec};
        const auto placed = runs_.insert(runs_.erase(first, first_past(covering.end)), covering);
        if (cuts_first) runs_.insert(placed, left_part);
    }
}

}  // namespace rastersim
