#include "testbench/output/output_directory.h"

#include <algorithm>
#include <format>
#include <fstream>

#include "models/core/error.h"
#include "models/core/rgb_image.h"
#include "testbench/output/directory_lock.h"

namespace rastersim {
namespace {

/// Eight bytes stand for an entry, so that replacing a long run needs little memory.
std::uint64_t make_entry_key(const std::string& name, word content_crc32) {
    return std::uint64_t{extend_crc32(0, name.data(), name.size())} << 32 | content_crc32;
}

}  // namespace

std::string image_name(const char* kind, std::size_t frame) {
    return std::format("{}-{:04}.png", kind, frame);
}

output_directory::output_directory(output_set& outputs, std::filesystem::path directory, std::string command)
    : outputs_(outputs), directory_(std::move(directory)), command_(std::move(command)) {
    outputs_.take_directory(directory_);
    new_entries_.emplace(get_scratch_path(".entries"), get_path(manifest_name));
    const directory_lock lock(directory_, directory_lock::wait);
    load_manifest();
}

void output_directory::load_manifest() {
    owned_keys_.clear();
    read_manifest(directory_, [this](const manifest_entry& entry) {
        owned_keys_.push_back(make_entry_key(entry.name, entry.crc32));
    });
    std::ranges::sort(owned_keys_);
}

std::filesystem::path output_directory::get_scratch_path(const char* suffix) const {
    return outputs_.scratch(get_path(".rastersim-manifest"), suffix);
}

bool output_directory::matches_file(const manifest_entry& entry) const {
    const std::filesystem::path file = get_path(entry.name);
    return is_regular_file(symlink_status(file)) && compute_file_crc32(file) == entry.crc32;
}

bool output_directory::owns_file(const std::string& name) const {
    const std::filesystem::path file = get_path(name);
    return is_regular_file(symlink_status(file)) &&
           std::ranges::binary_search(owned_keys_, make_entry_key(name, compute_file_crc32(file)));
}

void output_directory::check_replaceable(const std::string& name) const {
    const std::filesystem::path file = get_path(name);
    const std::filesystem::file_status status = symlink_status(file);
    if (!exists(status) || owns_file(name)) return;
    if (outputs_.is_input(file)) outputs_.require_free(file);
    const auto key = std::ranges::lower_bound(owned_keys_, make_entry_key(name, 0));
    const bool is_listed = key != owned_keys_.end() && *key <= make_entry_key(name, UINT32_MAX);
    // A pipe or device is written in place, a directory fails later, and a replaced link loses no data.
    if (is_other(file) || is_directory(status) || (is_listed && is_symlink(status))) return;
    throw input_error(
        file, std::format("refusing to overwrite a file that {}; move it or change --out",
                          is_listed ? "was modified after rastersim wrote it" : "rastersim did not write"));
}

output_file& output_directory::open(const std::string& name) {
    check_replaceable(name);
    const std::filesystem::path staged = outputs_.stage(get_path(name));
    if (staged != get_path(name)) staged_paths_[name] = staged;
    return open_files_.emplace_back(staged, get_path(name));
}

void output_directory::write(const std::string& name, std::string_view content) {
    output_file& file = open(name);
    file << content;
    file.close();
}

std::filesystem::path output_directory::write_image(const std::string& name, std::string_view png) {
    check_replaceable(name);
    *new_entries_ << manifest_entry{extend_crc32(0, png.data(), png.size()), command_, name};
    return outputs_.write_in_directory(name, png);
}

void output_directory::commit() {
    outputs_.close();
    for (output_file& file : open_files_) file.close();
    for (const auto& [name, staged] : staged_paths_)
        *new_entries_ << manifest_entry{compute_file_crc32(staged), command_, name};
    new_entries_->close();

    // The directory may have changed while the command ran.
    const directory_lock lock(directory_, directory_lock::wait);
    load_manifest();
    // The interim manifest lists old and new files, so that a kill during the renames leaves none unlisted.
    output_file interim(get_scratch_path(".interim"), get_path(manifest_name));
    output_file final(get_scratch_path(".final"), get_path(manifest_name));
    for (output_file* manifest : {&interim, &final}) *manifest << manifest_header << '\n';
    std::ifstream new_entries(get_scratch_path(".entries"));
    for (manifest_entry entry; new_entries >> entry;) {
        check_replaceable(entry.name);
        for (output_file* manifest : {&interim, &final}) *manifest << entry;
    }
    const auto is_kept = [this](const manifest_entry& entry) {
        const std::filesystem::path file = get_path(entry.name);
        return (entry.command != command_ || outputs_.is_input(file)) && !outputs_.is_output(file);
    };
    read_manifest(directory_, [&](const manifest_entry& entry) {
        interim << entry;
        if (is_kept(entry) && matches_file(entry)) final << entry;
    });
    for (output_file* manifest : {&interim, &final}) manifest->close();

    rename(get_scratch_path(".interim"), get_path(manifest_name));
    // Images are deleted even if replaced: renaming onto a file makes ext4 flush the new one, which is slow.
    read_manifest(directory_, [&](const manifest_entry& entry) {
        if (!staged_paths_.contains(entry.name) && !is_kept(entry) && matches_file(entry))
            remove(get_path(entry.name));
    });
    outputs_.commit();
    rename(get_scratch_path(".final"), get_path(manifest_name));
}

}  // namespace rastersim
