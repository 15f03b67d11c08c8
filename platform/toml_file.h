#pragma once

#include <toml++/toml.h>

#include <string>
#include <string_view>
#include <vector>

namespace rastersim {

/// As a basic string, in quotes.
std::string quote_toml(const std::string& text);

/// One key of a TOML file. Nested tables give dotted keys.
struct toml_entry {
    std::string key;    ///< in lower case
    std::string where;  ///< "file:line"
    const toml::node* value;

    /// A string, number or boolean as the command line would give it. Throws input_error for anything else.
    std::string text() const;
    /// The same for each member of an array, or for a single value.
    std::vector<std::string> texts() const;
};

/// A parsed machine, study or cost file. Errors are input_errors that read "file:line: cause".
class toml_file {
public:
    explicit toml_file(const std::string& path);
    toml_file(std::string_view text, const std::string& name);
    toml_file(const toml_file&) = delete;
    toml_file& operator=(const toml_file&) = delete;

    /// In the order of the file, without `format`, which must be 1 if it is there.
    const std::vector<toml_entry>& entries() const { return entries_; }
    const toml_entry* find(std::string_view key) const;

private:
    toml::table table_;
    std::vector<toml_entry> entries_;
};

}  // namespace rastersim
