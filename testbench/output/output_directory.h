#pragma once

#include <optional>

#include "testbench/output/manifest.h"
#include "testbench/output/output_set.h"

namespace rastersim {

/// The --out directory of a command. A file there is replaced or deleted only if the directory's manifest
/// shows that rastersim wrote its current content.
///
///     output_set outputs;
///     output_directory directory(outputs, options.out, "validate");
///     directory.open("validation.csv") << table;
///     directory.commit();
class output_directory {
public:
    /// `command` is one word. Throws at once if the directory cannot be written.
    output_directory(output_set& outputs, std::filesystem::path directory, std::string command);

    std::filesystem::path get_path(const std::string& name) const { return directory_ / name; }
    /// Whether the file `name` exists as rastersim wrote it.
    bool owns_file(const std::string& name) const;
    /// Throws input_error if writing `name` would overwrite any other file. All writes call it.
    void check_replaceable(const std::string& name) const;

    /// Open outputs before long work, so that a name conflict is reported early.
    output_file& open(const std::string& name);
    void write(const std::string& name, std::string_view content);
    /// Returns the path of the image until `commit`.
    std::filesystem::path write_image(const std::string& name, std::string_view png);
    /// Commits the whole output set, and deletes this command's earlier outputs that were not written again.
    void commit();

private:
    void load_manifest();
    bool matches_file(const manifest_entry& entry) const;
    std::filesystem::path get_scratch_path(const char* suffix) const;

    output_set& outputs_;
    std::filesystem::path directory_;
    std::string command_;
    std::vector<std::uint64_t> owned_keys_;                      ///< sorted; one for each manifest entry
    std::map<std::string, std::filesystem::path> staged_paths_;  ///< by name; images are not listed
    std::list<output_file> open_files_;
    std::optional<output_file> new_entries_;
};

/// "frame-0012.png"
std::string image_name(const char* kind, std::size_t frame);

}  // namespace rastersim
