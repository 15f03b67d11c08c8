#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

namespace rastersim {

/// How a memory's internal banks divide its addresses.
struct bank_geometry {
    std::uint64_t page_bytes = 1;
    std::uint64_t bank_count = 64;
    std::uint64_t bank_bytes = 0;  ///< consecutive bytes in one bank; 0 to fit the largest buffer
};

struct address_range {
    std::uint64_t start = 0;
    std::uint64_t bytes = 0;

    std::uint64_t get_end() const { return start + bytes; }
};

/// The ranges of an address space that are in use.
class address_allocator {
public:
    static constexpr std::uint64_t unlimited = std::uint64_t{1} << 62;
    /// A boundary that 3-byte pixels, five banks and their pages all share.
    static constexpr std::uint64_t alignment = 15 << 12;

    /// Throws input_error, which names both ranges, if it overlaps another.
    void reserve(const std::string& name, address_range range);

    /// The lowest free range of `bytes` below `limit`, or else the largest. It starts at a page of `bank`, or
    /// with no bank at a multiple of `alignment`.
    address_range find(std::uint64_t bytes, std::optional<std::uint64_t> bank, const bank_geometry& geometry,
                       std::uint64_t limit = unlimited) const;
    /// Up to `bytes` from `start`, as far as the next range or `limit`.
    address_range get_free_range(std::uint64_t start, std::uint64_t bytes, std::uint64_t limit) const;
    std::uint64_t get_end() const { return ranges_.empty() ? 0 : ranges_.rbegin()->second.end; }

private:
    struct allocation {
        std::uint64_t end;
        std::string name;
    };

    std::map<std::uint64_t, allocation> ranges_;  ///< by start
};

}  // namespace rastersim
