#include "models/graphics/texture/combiner.h"

#include <algorithm>
#include <cstring>

#include "models/graphics/texture/sampler.h"

namespace rastersim {
namespace {

using combination = texture_environment::combination;

constexpr std::array<float, max_span_pixels> zero_channel{};

float4 load_four(const float* values) {
    float4 result;
    std::memcpy(&result, values, sizeof result);
    return result;
}

void store_four(float4 values, float* destination) {
    std::memcpy(destination, &values, sizeof values);
}

/// The texture functions of OpenGL 1.1 as combinations. Empty if the channel stays as it is.
std::optional<combination> get_combination(const texture_environment& environment, const texel_format& format,
                                           int channel) {
    const bool is_alpha = channel == 3;
    word mode = environment.mode;
    if (mode == GL_COMBINE) return is_alpha ? environment.alpha : environment.rgb;
    if (format.channels[channel].bits == 0 || (is_alpha && mode == GL_DECAL)) return std::nullopt;
    // Alpha is modulated unless it is replaced, or is an intensity.
    if (is_alpha && mode != GL_REPLACE && format.base != GL_INTENSITY) mode = GL_MODULATE;
    if (mode == GL_DECAL && format.base != GL_RGBA) mode = GL_REPLACE;
    if (mode == GL_DECAL)
        return {{GL_INTERPOLATE,
                 {GL_TEXTURE, GL_PREVIOUS, GL_TEXTURE},
                 {GL_SRC_COLOR, GL_SRC_COLOR, GL_SRC_ALPHA}}};
    constexpr std::array<word, 3> operands{GL_SRC_COLOR, GL_SRC_COLOR, GL_SRC_COLOR};
    if (mode == GL_BLEND) return {{GL_INTERPOLATE, {GL_CONSTANT, GL_PREVIOUS, GL_TEXTURE}, operands}};
    return {{mode, {GL_TEXTURE, GL_PREVIOUS, GL_CONSTANT}, operands}};
}

bool is_dot_product(word function) {
    return function == GL_DOT3_RGB || function == GL_DOT3_RGBA;
}

void add_secondary_color(const extended_primitive& shape, const span& pixels, span_colors& colors) {
    const std::array<plane, 4>* const secondary = shape.find_extra_planes(secondary_color_slot);
    const auto y = static_cast<float>(pixels.y - shape.origin_y);
    for (int i = 0; secondary != nullptr && i < pixels.count; i += 4) {
        const float4 x = float4{0, 1, 2, 3} + static_cast<float>(pixels.x - shape.origin_x + i);
        const auto evaluate = [&](const plane& values) {
            return values.at_origin + values.per_y * y + values.per_x * x;
        };
        const float4 w = 1 / evaluate(shape.inverse_w);
        for (int c = 0; c < 3; ++c)
            store_four(saturated(load_four(colors.channel[c] + i) + evaluate((*secondary)[c]) * w),
                       colors.channel[c] + i);
    }
}

}  // namespace

void texture_combiner::compile(std::span<const layer> layers, bool has_color_sum) {
    program_.clear();
    keeps_primary_ = false;
    has_color_sum_ = has_color_sum;
    for (const layer& current : layers) {
        // A layer that names the texture of one that is off has no effect.
        if (const std::size_t size = program_.size(); !compile_layer(layers, current)) program_.resize(size);
    }
}

bool texture_combiner::compile_layer(std::span<const layer> layers, const layer& current) {
    const texture_environment& environment = *current.environment;
    const bool is_combine = environment.mode == GL_COMBINE;
    for (int channel = 0; channel < (is_combine && environment.rgb.function == GL_DOT3_RGBA ? 3 : 4);
         ++channel) {
        const std::optional<combination> chosen = get_combination(environment, current.format, channel);
        if (!chosen) continue;
        instruction& step = program_.emplace_back(chosen->function, channel, chosen->scale,
                                                  is_combine || chosen->function == GL_ADD);
        const int argument_count = step.function == GL_REPLACE ? 1 : step.function == GL_INTERPOLATE ? 3 : 2;
        for (int i = 0; i < argument_count; ++i) {
            const auto found =
                find_argument(layers, current, chosen->sources[i], chosen->operands[i], channel);
            if (!found) return false;
            step.arguments[i] = *found;
        }
    }
    return true;
}

std::optional<texture_combiner::argument> texture_combiner::find_argument(std::span<const layer> layers,
                                                                          const layer& current, word source,
                                                                          word operand, int channel) {
    if (operand == GL_SRC_ALPHA || operand == GL_ONE_MINUS_SRC_ALPHA) channel = 3;
    argument result{nullptr, channel, 1, 0};
    if (source == GL_CONSTANT) {
        result = {zero_channel.data(), channel, 0, current.environment->color[channel]};
    } else if (source == GL_PRIMARY_COLOR) {
        result.values = primary_.channel[channel];
        keeps_primary_ = true;
    } else if (source != GL_PREVIOUS) {
        const auto found = std::ranges::find(
            layers, source == GL_TEXTURE ? current.number : source - GL_TEXTURE0, &layer::number);
        if (found == layers.end()) return std::nullopt;
        const word maximum = found->format.channels[channel].maximum();
        result = maximum == 0 ? argument{zero_channel.data(), channel, 0, channel == 3 ? 1.0F : 0.0F}
                              : argument{texels_[found - layers.begin()].channel[channel], channel,
                                         1 / static_cast<float>(maximum) /
                                             get_channel_unit(found->format.channels[channel]),
                                         0};
    }
    if (operand != GL_ONE_MINUS_SRC_COLOR && operand != GL_ONE_MINUS_SRC_ALPHA) return result;
    return argument{result.values, channel, -result.scale, 1 - result.bias};
}

inline void texture_combiner::execute(const instruction& step, int count, span_colors& colors) {
    const auto bind_argument = [&](int index) {
        const auto [values, channel, scale, bias] = step.arguments[index];
        return [source = values != nullptr ? values : colors.channel[channel], scale, bias](int i) {
            return load_four(source + i) * scale + bias;
        };
    };
    const auto store_all = [&](auto compute) {
        float* const result = colors.channel[step.channel];
        if (!feature(step.clamps)) {
            for (int i = 0; i < count; i += 4) store_four(compute(i), result + i);
            return;
        }
        for (int i = 0; i < count; i += 4) store_four(saturated(compute(i) * step.scale), result + i);
    };
    const auto a = bind_argument(0);
    const auto b = bind_argument(1);
    if (step.function == GL_MODULATE) [[likely]]
        return store_all([&](int i) { return a(i) * b(i); });
    switch (step.function) {
        case GL_REPLACE: return store_all(a);
        case GL_ADD: return store_all([&](int i) { return a(i) + b(i); });
        case GL_ADD_SIGNED: return store_all([&](int i) { return a(i) + b(i) - 0.5F; });
        case GL_SUBTRACT: return store_all([&](int i) { return a(i) - b(i); });
        case GL_INTERPOLATE:
            return store_all([&, c = bind_argument(2)](int i) { return a(i) * c(i) + b(i) * (1 - c(i)); });
        default: break;
    }
    // Each of three instructions adds a term of the dot product, and the last stores it.
    for (int i = 0; is_dot_product(step.function) && i < count; i += 4) {
        float4& sum = dot_product_[i / 4];
        sum = (step.channel == 0 ? float4{} : sum) + (a(i) - 0.5F) * (b(i) - 0.5F);
        for (int c = 0; step.channel == 2 && c < (step.function == GL_DOT3_RGBA ? 4 : 3); ++c)
            store_four(saturated(sum * (4 * step.scale)), colors.channel[c] + i);
    }
}

void texture_combiner::combine(const extended_primitive& shape, const span& pixels, span_colors& colors) {
    for (int c = 0; feature(keeps_primary_) && c < 4; ++c)
        std::copy_n(colors.channel[c], pixels.count, primary_.channel[c]);
    for (const instruction& step : program_) execute(step, pixels.count, colors);
    if (feature(has_color_sum_)) add_secondary_color(shape, pixels, colors);
}

}  // namespace rastersim
