#include "models/core/diagnostic.h"

#include <algorithm>

namespace rastersim {

void diagnostic_list::add(const diagnostic& added) {
    constexpr std::ptrdiff_t max_entries_per_code = 20;
    constexpr std::size_t max_entries = 200;
    const bool is_full = entries_.size() >= max_entries ||
                         std::ranges::count(entries_, added.code, &diagnostic::code) >= max_entries_per_code;
    const bool changes_validity = added.invalidates && is_valid();
    if (changes_validity || (!is_full && !std::ranges::contains(entries_, added))) entries_.push_back(added);
}

void diagnostic_list::add(const diagnostic_list& others) {
    for (const diagnostic& other : others) add(other);
}

bool diagnostic_list::is_valid() const {
    return std::ranges::none_of(entries_, &diagnostic::invalidates);
}

}  // namespace rastersim
