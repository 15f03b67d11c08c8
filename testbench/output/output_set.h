#pragma once

#include <filesystem>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "testbench/output/output_file.h"

namespace rastersim {

/// The files that one command writes. They are made in a hidden directory beside their destination, and take
/// that place only at `commit`, so a command that fails leaves earlier files as they were.
class output_set {
public:
    using path = std::filesystem::path;

    output_set();
    ~output_set();

    /// No output may replace this file. Throws input_error if one would.
    void protect(const path& input);
    /// Throws input_error if `target` is an input or is already an output.
    void require_free(const path& target) const;
    bool is_input(const path& file) const;
    bool is_output(const path& file) const;

    /// Prepares a directory in which an output replaces a symbolic link, and not the file that it leads to.
    void take_directory(const path& directory);

    /// Where to make `target`; it has the same file name. A pipe or device is written in place.
    path stage(const path& target);
    output_file& open(const path& target);
    /// Returns where the content is until `commit`.
    path write(const path& target, std::string_view content);
    /// The same for a file of the taken directory, of which there may be any number: none costs memory.
    path write_in_directory(const std::string& name, std::string_view content);
    /// A file beside `target` that lasts until the end of the command.
    path scratch(const path& target, const std::string& suffix);

    /// Throws if a file could not be written whole.
    void close();
    /// Closes the files, and moves each to its destination: those of `write_in_directory`, then the others in
    /// the order that they were staged.
    void commit();

private:
    class staging_directory;
    bool is_staged(const path& real) const;
    staging_directory& staging_for(const path& directory);

    path taken_directory_;
    std::map<path, path> inputs_;                ///< from the resolved path to the user's
    std::map<std::string, std::string> staged_;  ///< from the resolved target to where it is made
    std::vector<std::string> order_;
    std::list<staging_directory> directories_;
    std::unique_ptr<staging_directory>
        unlisted_;  ///< what it holds is the only record of `write_in_directory`
    std::list<output_file> open_;
};

/// The message with any staged file in it called by the name that it was to have.
std::string with_final_names(std::string message);

}  // namespace rastersim
