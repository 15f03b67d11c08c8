#pragma once

#include <algorithm>
#include <vector>

#include "models/core/units.h"

namespace rastersim {

/// The tags of a first-in, first-out cache of finished vertices. A hit saves time and changes no image.
class vertex_cache {
public:
    explicit vertex_cache(std::size_t entries) : entries_(entries) {}

    /// Returns whether `id` is there, and puts it there if not.
    bool look_up(word id) {
        if (std::find(ids_.begin(), ids_.end(), id) != ids_.end()) return true;
        if (ids_.size() < entries_) {
            ids_.push_back(id);
        } else if (entries_ > 0) {
            ids_[oldest_] = id;
            oldest_ = (oldest_ + 1) % entries_;
        }
        return false;
    }
    void clear() {
        ids_.clear();
        oldest_ = 0;
    }

private:
    std::size_t entries_;
    std::vector<word> ids_;
    std::size_t oldest_ = 0;
};

}  // namespace rastersim
