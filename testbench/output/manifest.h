#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>

#include "models/core/units.h"

// The record, in an output directory, of the files that rastersim wrote there.
namespace rastersim {

constexpr const char* manifest_name = ".rastersim-outputs";
constexpr std::string_view manifest_header = "rastersim-outputs 2";

struct manifest_entry {
    word crc32 = 0;       ///< of the content
    std::string command;  ///< the command that wrote the file; only that command deletes it
    std::string name;
};
using manifest_visitor = std::function<void(const manifest_entry&)>;

/// One line of a manifest.
std::ostream& operator<<(std::ostream& out, const manifest_entry& entry);
std::istream& operator>>(std::istream& in, manifest_entry& entry);

/// Streams the entries, since a run may have any number of frames.
void read_manifest(const std::filesystem::path& directory, const manifest_visitor& visit);

/// The entries for a directory of the first release, which wrote no complete manifest.
void infer_format1_manifest(const std::filesystem::path& directory, const manifest_visitor& visit);

word compute_file_crc32(const std::filesystem::path& file);

/// At most `max_bytes` from the start of `file`; empty unless it is a readable regular file.
std::string read_file_prefix(const std::filesystem::path& file, std::size_t max_bytes);

}  // namespace rastersim
