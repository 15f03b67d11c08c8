#pragma once

#include <memory>
#include <vector>

#include "models/core/units.h"

namespace rastersim {

/// A list of counts whose memory does not grow with its length: all but the newest few hundred lie in a
/// nameless file in $TMPDIR. Copies share that storage, and reading in order is fast. If the file cannot be
/// written or read, std::system_error is thrown.
class count_list {
public:
    count_list() = default;
    count_list(const std::vector<std::uint64_t>& counts);

    /// The list of `count_at(0)`, `count_at(1)` and so on, which are called in that order.
    template <class CountAt>
    static count_list of(std::size_t size, CountAt count_at) {
        count_list list;
        for (std::size_t i = 0; i < size; ++i) list.push_back(count_at(i));
        return list;
    }

    std::size_t size() const { return size_; }
    /// 0 past the end.
    std::uint64_t operator[](std::size_t index) const;
    std::uint64_t back() const { return (*this)[size_ - 1]; }
    void push_back(std::uint64_t count);
    /// Cuts the list short, or adds zeros.
    void resize(std::size_t size);
    std::vector<std::uint64_t> unpacked() const;

private:
    class storage;

    std::size_t size_ = 0;
    std::size_t stored_ = 0;  ///< the counts from here on are 0
    std::shared_ptr<storage> storage_;
};

}  // namespace rastersim
