#pragma once

// Included before Highway. Vectors are held in arrays, which sizeless types forbid, and spans are too short
// for more than eight lanes.
#define HWY_DISABLED_TARGETS \
    (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_AVX3 | HWY_AVX3_DL | HWY_SSSE3)
