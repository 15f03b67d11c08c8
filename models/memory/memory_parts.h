#pragma once

#include <map>
#include <span>
#include <string>

namespace rastersim {

enum class memory_kind { vram, dram, edo, sdram, ddr, sram, ddr2, ddr3, ddr4, rdram };

constexpr bool is_synchronous(memory_kind kind) {
    using enum memory_kind;
    return kind == sdram || kind == ddr || kind == ddr2 || kind == ddr3 || kind == ddr4;
}

/// One chip, as values of a memory's parameters. Those that it leaves out keep their declared defaults.
struct memory_part {
    memory_part(std::string part_name, const std::string& text);

    /// 0 for a key that the part leaves out.
    double get_number(const std::string& key) const;

    std::string name;
    std::map<std::string, std::string> settings;
};

std::span<const memory_part> get_memory_parts();
/// The first part of the kind that `kind_name` names.
const memory_part& get_default_part(const std::string& kind_name);

}  // namespace rastersim
