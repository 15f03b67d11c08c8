#pragma once

#include <algorithm>
#include <cstring>
#include <span>
#include <type_traits>

#include "models/core/units.h"

namespace rastersim {

/// Refers to the variable that holds a port or a signal of an RTL model: an unsigned integer, or an array of
/// words with the lowest first, as Verilator makes them. A pin that is not connected ignores writes.
class rtl_pin {
public:
    rtl_pin() = default;
    rtl_pin(void* data, std::size_t size) : bytes_(static_cast<byte*>(data), size) {}
    template <class Variable>
        requires(std::is_trivially_copyable_v<Variable> && !std::is_const_v<Variable> &&
                 !std::is_same_v<Variable, rtl_pin>)
    rtl_pin(Variable& variable) : rtl_pin(&variable, sizeof variable) {}

    bool is_connected() const { return !bytes_.empty(); }
    std::span<byte> get_bytes() const { return bytes_; }

    /// The lowest 64 bits.
    std::uint64_t get_value(std::uint64_t if_unconnected = 0) const {
        if (bytes_.size() == 1) [[likely]]
            return bytes_[0];
        if (!is_connected()) return if_unconnected;
        std::uint64_t value = 0;
        std::memcpy(&value, bytes_.data(), std::min(bytes_.size(), sizeof value));
        return value;
    }
    void set_value(std::uint64_t value) const {
        if (bytes_.size() == 1) [[likely]]
            bytes_[0] = static_cast<byte>(value);
        else
            set_bytes({reinterpret_cast<const byte*>(&value), sizeof value});
    }
    /// Cuts `values` to the pin's size, or pads them with zeros.
    void set_bytes(std::span<const byte> values) const {
        const auto end = std::copy_n(values.begin(), std::min(values.size(), bytes_.size()), bytes_.begin());
        std::fill(end, bytes_.end(), 0);
    }

private:
    std::span<byte> bytes_;
};

}  // namespace rastersim
