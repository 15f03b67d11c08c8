#include "models/graphics/fragment/kernels.h"

#include <cstring>

#include "models/core/simd_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/graphics/fragment/kernels.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rastersim::HWY_NAMESPACE {

#include "models/graphics/fragment/lanes-inl.h"
// The stages, which use the lanes.
#include "models/graphics/fragment/depth-inl.h"
#include "models/graphics/fragment/merge-inl.h"
#include "models/graphics/fragment/shade-inl.h"
// The first stage, which uses parts of the others.
#include "models/graphics/fragment/iterate-inl.h"

span_kernels kernel_table() {
    return {merge_pattern,
            {iterate<coloring::none>, iterate<coloring::shaded>, iterate<coloring::painted_rgb>,
             iterate<coloring::painted_rgba>},
            fog,
            test_alpha,
            test_depth,
            {test_nearer<1>, test_nearer<2>, test_nearer<3>, test_nearer<4>},
            {paint<3>, paint<4>},
            merge_any_colors};
}

}  // namespace rastersim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rastersim {

HWY_EXPORT(kernel_table);

span_kernels span_kernels::best() {
    return HWY_DYNAMIC_DISPATCH(kernel_table)();
}

}  // namespace rastersim
#endif
