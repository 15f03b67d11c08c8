#include "testbench/output/manifest.h"

#include <array>
#include <format>
#include <fstream>

#include "models/core/rgb_image.h"

namespace rastersim {

std::ostream& operator<<(std::ostream& out, const manifest_entry& entry) {
    return out << std::format("{:08x} {} {}\n", entry.crc32, entry.command, entry.name);
}

std::istream& operator>>(std::istream& in, manifest_entry& entry) {
    return std::getline(in >> std::hex >> entry.crc32 >> entry.command >> std::ws, entry.name);
}

void read_manifest(const std::filesystem::path& directory, const manifest_visitor& visit) {
    std::ifstream in(directory / manifest_name);
    std::string header;
    if (!std::getline(in, header) || header != manifest_header)
        return infer_format1_manifest(directory, visit);
    for (manifest_entry entry; in >> entry;) {
        if (!entry.name.contains('/')) visit(entry);
    }
}

word compute_file_crc32(const std::filesystem::path& file) {
    std::ifstream in(file, std::ios::binary);
    std::array<char, 1 << 16> block;
    word crc32 = 0;
    while (in.read(block.data(), block.size()).gcount() > 0)
        crc32 = extend_crc32(crc32, block.data(), static_cast<std::size_t>(in.gcount()));
    return crc32;
}

std::string read_file_prefix(const std::filesystem::path& file, std::size_t max_bytes) {
    std::error_code error;
    const std::size_t size = std::filesystem::file_size(file, error);
    if (error) return {};
    std::string prefix(std::min(size, max_bytes), '\0');
    std::ifstream in(file, std::ios::binary);
    prefix.resize(in.read(prefix.data(), std::ssize(prefix)).gcount());
    return prefix;
}

}  // namespace rastersim
