#include "models/core/ready_set.h"

#include <gtest/gtest.h>

#include <numeric>

namespace rastersim {
namespace {

TEST(ready_set, takes_the_last_flagged_member_that_is_ready_and_clears_the_flags_after_it) {
    std::vector<int> members(200);
    std::ranges::iota(members, 0);
    ready_set<int> set;
    std::vector<ready_flag> flags;
    flags.reserve(members.size());
    for (int& member : members) flags.push_back(set.add(member));
    for (const int index : {0, 63, 64, 130, 199}) flags[index].set();

    const auto is_any = [](int) { return true; };
    EXPECT_EQ(set.take([](int member) { return member < 130; }), &members[64]);
    EXPECT_EQ(set.take(is_any), &members[63]);
    flags[199].set();
    EXPECT_EQ(set.take(is_any), &members[199]);
    EXPECT_EQ(set.take(is_any), members.data());
    EXPECT_EQ(set.take(is_any), nullptr);
}

}  // namespace
}  // namespace rastersim
