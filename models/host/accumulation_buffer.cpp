#include "models/host/accumulation_buffer.h"

#include <algorithm>
#include <cmath>

#include "models/core/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/host/accumulation_buffer.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rastersim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Floats, class Whole>
HWY_INLINE auto load_whole(Floats floats, const Whole* values) {
    const hn::RebindToSigned<Floats> ints;
    return hn::ConvertTo(floats, hn::PromoteTo(ints, hn::LoadU(hn::Rebind<Whole, Floats>(), values)));
}

/// Stores the nearest values that the type holds.
template <class Floats, class Whole>
HWY_INLINE void store_whole(Floats floats, hn::Vec<Floats> values, Whole* destination) {
    const hn::RebindToSigned<Floats> ints;
    const hn::Rebind<Whole, Floats> narrow;
    const auto nearest =
        hn::ConvertTo(ints, hn::Add(values, hn::CopySignToAbs(hn::Set(floats, 0.5F), values)));
    hn::StoreU(hn::DemoteTo(narrow, hn::Max(nearest, hn::Set(ints, -32767))), narrow, destination);
}

/// Calls `use(tag, index)` for each vector in a row of whole pixels.
template <class Use>
HWY_INLINE void for_each_vector(int count, Use use) {
    const hn::CappedTag<float, 8> wide;
    const hn::CappedTag<float, 4> pixel;
    int i = 0;
    for (const int lanes = static_cast<int>(hn::Lanes(wide)); i + lanes <= count; i += lanes) use(wide, i);
    for (; i < count; i += static_cast<int>(hn::Lanes(pixel))) use(pixel, i);
}

/// `offsets` are those of two pixels.
void scale_row(std::int16_t* values, int count, float keep, const float* offsets) {
    for_each_vector(count, [=](auto floats, int i) HWY_ATTR {
        const auto kept = hn::Mul(load_whole(floats, values + i), hn::Set(floats, keep));
        store_whole(floats, hn::Add(kept, hn::LoadU(floats, offsets + i % 4)), values + i);
    });
}

void accumulate_row(std::int16_t* values, int count, float keep, const byte* colors, float weight) {
    for_each_vector(count, [=](auto floats, int i) HWY_ATTR {
        const auto kept = hn::Mul(load_whole(floats, values + i), hn::Set(floats, keep));
        store_whole(floats, hn::Add(kept, hn::Mul(load_whole(floats, colors + i), hn::Set(floats, weight))),
                    values + i);
    });
}

void return_row(const std::int16_t* values, int count, float weight, byte* colors) {
    for_each_vector(count, [=](auto floats, int i) HWY_ATTR {
        const auto scaled = hn::Mul(load_whole(floats, values + i), hn::Set(floats, weight));
        store_whole(floats, hn::Min(scaled, hn::Set(floats, 255)), colors + i);
    });
}

}  // namespace rastersim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rastersim {
namespace {

HWY_EXPORT(scale_row);
HWY_EXPORT(accumulate_row);
HWY_EXPORT(return_row);

constexpr float full_scale = 32767;

/// Keeps every product inside an int.
float tamed(float factor) {
    return std::isnan(factor) ? 0 : std::clamp(factor, -32767.0F, 32767.0F);
}

}  // namespace

template <class Change>
void accumulation_buffer::for_each_row(const rectangle& area, Change change) {
    values_.resize(std::size_t{4} * width_ * height_);
    for (int y = area.bottom; y < area.top; ++y) {
        change(&values_[4 * (std::size_t{1} * y * width_ + area.left)], 4 * area.width());
    }
}

void accumulation_buffer::scale(const rectangle& area, float keep, const rgba& bias) {
    float offsets[8];
    for (int i = 0; i < 8; ++i) offsets[i] = tamed(bias[i % 4]) * full_scale;
    for_each_row(area, [&](std::int16_t* values, int count) {
        HWY_DYNAMIC_DISPATCH(scale_row)(values, count, tamed(keep), offsets);
    });
}

void accumulation_buffer::accumulate(const rectangle& area, float keep, const word* colors, float weight) {
    const byte* row = reinterpret_cast<const byte*>(colors);
    for_each_row(area, [&](std::int16_t* values, int count) {
        HWY_DYNAMIC_DISPATCH(accumulate_row)(values, count, keep, row, tamed(weight) * (full_scale / 255));
        row += count;
    });
}

void accumulation_buffer::read(const rectangle& area, float weight, word* colors) {
    byte* row = reinterpret_cast<byte*>(colors);
    for_each_row(area, [&](const std::int16_t* values, int count) {
        HWY_DYNAMIC_DISPATCH(return_row)(values, count, tamed(weight) * (255 / full_scale), row);
        row += count;
    });
}

}  // namespace rastersim
#endif
