#pragma once

#include "models/memory/timing/divider.h"
#include "models/memory/timing/memory_device.h"

namespace rastersim {

/// Bytes of an access that lie in one page and move as one burst, or as consecutive column commands.
struct page_segment {
    std::uint64_t address;
    std::uint64_t page;    ///< unique across the banks
    std::uint64_t offset;  ///< from a burst boundary in the page
    word bytes;
};

/// Maps addresses to pages and banks.
class address_map {
public:
    /// `device.pages_in_sequence` must be at least 1.
    explicit address_map(const memory_device& device)
        : page_bytes_(device.get_page_bytes()),
          burst_bytes_(device.get_burst_bytes()),
          sequence_(device.pages_in_sequence),
          bank_count_(device.bank_count),
          interleaved_groups_(device.mapping == address_mapping::row_bank_column_group ? device.group_count
                                                                                       : 1),
          max_burst_bytes_(device.max_burst_bytes > 0 ? device.max_burst_bytes : device.get_page_bytes()),
          max_unsplit_bytes_(interleaved_groups_ > 1      ? 0
                             : device.max_burst_bytes > 0 ? max_burst_bytes_ + 1 - device.get_burst_bytes()
                                                          : max_burst_bytes_) {}

    /// The result is valid if `is_one_segment` holds for it.
    page_segment locate(std::uint64_t address, word bytes) const {
        const std::uint64_t page = page_bytes_.quotient(address);
        return {address, page, address - page * page_bytes_.divisor(), bytes};
    }
    bool is_in_one_page(const page_segment& access) const {
        return access.offset + access.bytes <= page_bytes_.divisor();
    }
    /// May be false for an access that is one segment.
    bool is_one_segment(const page_segment& access) const {
        return is_in_one_page(access) && access.bytes <= max_unsplit_bytes_;
    }

    /// Splits an access at page boundaries, at the maximum burst length and between interleaved bank groups.
    template <class Visit>
    void for_each_segment(std::uint64_t address, word bytes, Visit visit) const {
        while (bytes > 0) {
            const page_segment segment = get_first_segment(address, bytes);
            address += segment.bytes;
            bytes -= segment.bytes;
            visit(segment);
        }
    }

    word get_bank(std::uint64_t page) const {
        return static_cast<word>(bank_count_.remainder(sequence_.quotient(page)));
    }
    std::uint64_t align_to_burst(std::uint64_t address) const {
        return address - burst_bytes_.remainder(address);
    }
    /// A page holds whole bursts.
    [[gnu::always_inline]] std::uint64_t count_bursts(const page_segment& access) const {
        return burst_bytes_.quotient(access.offset + access.bytes - 1) + 1 -
               burst_bytes_.quotient(access.offset);
    }
    /// The bytes that an access moves.
    [[gnu::always_inline]] word pad_to_bursts(const page_segment& access) const {
        return static_cast<word>(count_bursts(access) * burst_bytes_.divisor());
    }

private:
    page_segment get_first_segment(std::uint64_t address, word bytes) const {
        page_segment segment = locate(address, bytes);
        std::uint64_t limit = max_burst_bytes_;
        if (interleaved_groups_ > 1) {
            const std::uint64_t group = burst_bytes_.quotient(address) % interleaved_groups_;
            segment.page += group - segment.page % interleaved_groups_;
            limit = burst_bytes_.divisor();
        }
        limit =
            std::min(limit - burst_bytes_.remainder(segment.offset), page_bytes_.divisor() - segment.offset);
        segment.bytes = static_cast<word>(std::min<std::uint64_t>(bytes, limit));
        return segment;
    }

    divider page_bytes_;
    divider burst_bytes_;
    divider sequence_;
    divider bank_count_;
    word interleaved_groups_;
    word max_burst_bytes_;
    word max_unsplit_bytes_;  ///< at any alignment
};

}  // namespace rastersim
