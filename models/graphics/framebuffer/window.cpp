#include "models/graphics/framebuffer/window.h"

#include <algorithm>
#include <format>
#include <vector>

#include "models/core/error.h"

namespace rastersim {
namespace {

constexpr int farthest_corner = 1 << 28;

int bounded(std::int64_t value) {
    return static_cast<int>(std::clamp<std::int64_t>(value, -farthest_corner, farthest_corner));
}

}  // namespace

rectangle rectangle::sized(int x, int y, word width, word height) {
    return {bounded(x), bounded(y), bounded(std::int64_t{x} + width), bounded(std::int64_t{y} + height)};
}

rectangle rectangle::operator&(const rectangle& other) const {
    return {std::max(left, other.left), std::max(bottom, other.bottom), std::min(right, other.right),
            std::min(top, other.top)};
}

rectangle rectangle::operator|(const rectangle& other) const {
    if (empty() || other.empty()) return empty() ? other : *this;
    return {std::min(left, other.left), std::min(bottom, other.bottom), std::max(right, other.right),
            std::max(top, other.top)};
}

window_spec::window_spec(const command& window)
    : width(bounded(window.u(0))),
      height(bounded(window.u(1))),
      double_buffered(window.u(2) != 0),
      indexed(window.u(3) != 0),
      stereo(window.u(4) != 0),
      has_depth(window.u(5) == 0),
      stencil_bits(bounded(window.u(6))),
      id(window.u(7)),
      x(bounded(window.u(8))),
      y(bounded(window.u(9))),
      sample_count(std::max(bounded(window.u(10)), 1)) {}

std::array<word, 10> window_spec::get_operands() const {
    return {to_word(width), to_word(height), double_buffered,       indexed,
            stereo,         !has_depth,      to_word(stencil_bits), id,
            to_word(x),     to_word(y)};
}

void window_spec::write_to(command_sink& sink) const {
    std::vector<word> operands(std::from_range, get_operands());
    if (sample_count > 1) operands.push_back(sample_count);
    sink.write({op::window, static_cast<word>(operands.size()), operands.data()});
}

void window_spec::check(const planes_config& planes) const {
    if (width < 1 || height < 1)
        throw input_error(std::format("width and height must be at least 1, got {}x{}", width, height));
    if (x + width > planes.width || y + height > planes.height) {
        throw input_error(std::format(
            "a {}x{} window at {},{} does not fit the frame buffer: planes.width_pixels is {} and "
            "planes.height_pixels is {}",
            width, height, x, y, planes.width.get(), planes.height.get()));
    }
    if (stereo && double_buffered)
        throw input_error(
            "`stereo` and `double` are both set, but a stereo window needs both buffers for the eyes");
    if (id >= max_windows)
        throw input_error(std::format("id must be from 0 to {}, got {}", max_windows - 1, id));
    if (sample_count == 1) return;
    if (sample_count != 2 && sample_count != max_samples)
        throw input_error(std::format("samples must be 1, 2 or {}, got {}", max_samples, sample_count));
    const sample_storage storage = planes.get_sample_storage();
    if (const int row_count = max_samples * y + sample_count * height; row_count > storage.row_count) {
        throw input_error(std::format(
            "a {}x{} window at {},{} with samples={} does not fit: it needs {} rows of samples, each as "
            "wide as planes.width_pixels ({}), and there is space for {}; {}",
            width, height, x, y, sample_count, row_count, planes.width.get(), storage.row_count,
            storage.remedy));
    }
}

}  // namespace rastersim
