#include "models/graphics/framebuffer/address_allocator.h"

#include <algorithm>
#include <format>

#include "models/core/error.h"
#include "models/core/units.h"

namespace rastersim {
namespace {

/// The first page of `bank` at or after `address`.
std::uint64_t find_page_in_bank(std::uint64_t address, std::uint64_t bank, const bank_geometry& geometry) {
    address = divide_up(address, geometry.page_bytes) * geometry.page_bytes;
    const std::uint64_t run = address / geometry.bank_bytes;
    const std::uint64_t distance =
        (bank + geometry.bank_count - run % geometry.bank_count) % geometry.bank_count;
    return distance == 0 ? address : (run + distance) * geometry.bank_bytes;
}

}  // namespace

void address_allocator::reserve(const std::string& name, address_range range) {
    if (range.bytes == 0) return;
    for (const auto& [start, other] : ranges_) {
        if (start < range.get_end() && range.start < other.end) {
            throw input_error(std::format("{} at bytes {} to {} overlaps {} at bytes {} to {}", name,
                                          range.start, range.get_end() - 1, other.name, start,
                                          other.end - 1));
        }
    }
    ranges_[range.start] = {range.get_end(), name};
}

address_range address_allocator::get_free_range(std::uint64_t start, std::uint64_t bytes,
                                                std::uint64_t limit) const {
    for (const auto& [other_start, other] : ranges_) {
        if (other.end > start) limit = std::min(limit, other_start);
    }
    return {start, std::min(bytes, limit - std::min(limit, start))};
}

address_range address_allocator::find(std::uint64_t bytes, std::optional<std::uint64_t> bank,
                                      const bank_geometry& geometry, std::uint64_t limit) const {
    const auto get_range_after = [&](std::uint64_t address) {
        return get_free_range(
            bank ? find_page_in_bank(address, *bank, geometry) : divide_up(address, alignment) * alignment,
            bytes, limit);
    };
    address_range best = get_range_after(0);
    for (const auto& [start, other] : ranges_) {
        if (const address_range candidate = get_range_after(other.end); candidate.bytes > best.bytes)
            best = candidate;
    }
    return best;
}

}  // namespace rastersim
