#pragma once

#include <bit>
#include <cstdint>
#include <memory>
#include <vector>

namespace rastersim {

/// A member's bit in a ready_set. A default one belongs to none.
class ready_flag {
public:
    ready_flag() = default;
    ready_flag(std::uint64_t& bits, std::size_t index) : bits_(&bits), mask_(std::uint64_t{1} << index) {}

    void set() const { *bits_ |= mask_; }

private:
    static inline std::uint64_t unused_bits_ = 0;

    std::uint64_t* bits_ = &unused_bits_;
    std::uint64_t mask_ = 0;
};

/// The members that may have work, so that finding one takes no visit to each.
template <class Member>
class ready_set {
public:
    ready_flag add(Member& member) {
        const std::size_t index = members_.size() % group_size;
        if (index == 0) groups_.insert(groups_.begin(), std::make_unique<group>(0, members_.size()));
        members_.push_back(&member);
        return {groups_.front()->bits, index};
    }
    const std::vector<Member*>& get_members() const { return members_; }

    /// Clears flags, of the member that was added last first, until that of one which `is_ready`. Returns it,
    /// or null.
    template <class Predicate>
    Member* take(Predicate is_ready) {
        for (const std::unique_ptr<group>& each : groups_) {
            while (each->bits != 0) {
                const int index = std::bit_width(each->bits) - 1;
                each->bits ^= std::uint64_t{1} << index;
                if (Member* const member = members_[each->first_index + index]; is_ready(*member))
                    return member;
            }
        }
        return nullptr;
    }

private:
    static constexpr std::size_t group_size = 64;
    struct group {
        std::uint64_t bits;
        std::size_t first_index;
    };

    std::vector<Member*> members_;
    std::vector<std::unique_ptr<group>> groups_;  ///< the latest first
};

}  // namespace rastersim
