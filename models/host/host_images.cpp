#include "models/host/host_images.h"

#include <GL/gl.h>

#include <algorithm>
#include <utility>

#include "models/host/sphere_image.h"

namespace rastersim {
namespace {

constexpr int operations_per_accumulated_pixel = 4;  // a multiply-add for each channel

std::uint64_t pixels_in(const rectangle& area) {
    return area.empty() ? 0 : std::uint64_t{1} * area.width() * area.height();
}

}  // namespace

void host_images::accumulation_state::restore(const accumulation_state& saved, word groups) {
    if (groups & GL_SCISSOR_BIT) scissor = saved.scissor;
    if (groups & (GL_SCISSOR_BIT | GL_ENABLE_BIT)) scissor_test = saved.scissor_test;
    if (groups & GL_ACCUM_BUFFER_BIT) clear_value = saved.clear_value;
}

bool host_images::next_added(command& out) {
    if (added_.next(out)) return true;
    added_.clear();
    awaited_ = {};
    if (!std::exchange(returns_, false)) return pending_ = false;
    out = {op::accum_write, static_cast<word>(image_.size()), image_.data()};
    return true;
}

void host_images::observe(command& next) {
    switch (next.code) {
        case op::window: {
            const window_spec window(next);
            window_ = window.id;
            buffers_[window_] = accumulation_buffer(window.width, window.height);
            state_->scissor = window.bounds();
            break;
        }
        case op::select_window:
            if (buffers_.count(next.u(0)) != 0) window_ = next.u(0);
            break;
        case op::enable:
        case op::disable:
            if (next.u(0) == GL_SCISSOR_TEST) state_->scissor_test = next.code == op::enable;
            break;
        case op::scissor:
            state_->scissor = rectangle::sized(next.i(0), next.i(1), next.u(2), next.u(3));
            break;
        case op::clear_accum:
            for (word i = 0; i < 4; ++i) state_->clear_value[i] = std::clamp(next.f(i), -1.0F, 1.0F);
            break;
        case op::clear:
            if (const rectangle area = affected_area(); (next.u(0) & GL_ACCUM_BUFFER_BIT) && !area.empty()) {
                buffers_[window_].scale(area, 0, state_->clear_value);
                charge(pixels_in(area));
            }
            break;
        case op::accum: accumulate(next.u(0), next.f(1)); break;
        case op::sphere_image:
            charge(shade_sphere_image(next, image_));
            next = {op::draw_depth_image, static_cast<word>(image_.size()), image_.data()};
            break;
        default: state_.apply(next);
    }
}

void host_images::accumulate(word operation, float value) {
    const rectangle area = affected_area();
    if (area.empty()) return;
    accumulation_buffer& buffer = buffers_[window_];
    if (operation == GL_ACCUM || operation == GL_LOAD) {
        awaited_ = {area, operation == GL_ACCUM ? 1.0F : 0.0F, value};
        added_.put(op::accum_read, area.left, area.bottom, area.width(), area.height());
    }
    charge(operations_per_accumulated_pixel * pixels_in(area));
    if (operation == GL_MULT) buffer.scale(area, value, {});
    if (operation == GL_ADD) buffer.scale(area, 1, {value, value, value, value});
    if (operation == GL_RETURN) {
        const word origin[] = {to_word(area.left), to_word(area.bottom), to_word(area.width()),
                               to_word(area.height())};
        image_.resize(std::size(origin) + pixels_in(area));
        buffer.read(area, value, std::copy_n(origin, std::size(origin), image_.data()));
        returns_ = true;
    }
}

void host_images::take_reply(const word* words, std::size_t size) {
    if (awaited_.area.empty()) return source_.take_reply(words, size);
    if (size == pixels_in(awaited_.area))
        buffers_[window_].accumulate(awaited_.area, awaited_.keep, words, awaited_.weight);
}

void host_images::charge(std::uint64_t operations) {
    added_.put(op::host_work, operations);
    pending_ = true;
}

rectangle host_images::affected_area() {
    const rectangle bounds = buffers_[window_].bounds();
    return state_->scissor_test ? bounds & state_->scissor : bounds;
}

}  // namespace rastersim
