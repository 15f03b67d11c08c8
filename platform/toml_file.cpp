#include "platform/toml_file.h"

#include <algorithm>
#include <cstring>
#include <format>
#include <fstream>
#include <set>
#include <sstream>

#include "models/core/error.h"
#include "models/core/text.h"

namespace rastersim {
namespace {

constexpr std::size_t max_toml_bytes = 1 << 20;
// toml++ recurses once for each part of a dotted key.
constexpr long max_dots_per_line = 10'000;

std::string read_small_file(const std::string& path) {
    std::ifstream in(path, std::ios::binary);
    std::string text(max_toml_bytes + 1, '\0');
    in.read(text.data(), static_cast<std::streamsize>(text.size()));
    if (in.good()) throw input_error(path, "is larger than the limit of 1 MiB");
    if (!in.eof()) throw input_error(path, std::strerror(errno));
    text.resize(static_cast<std::size_t>(in.gcount()));
    return text;
}

toml::table parse_toml(std::string_view text, const std::string& name) {
    if (text.find('\0') != std::string_view::npos) throw input_error(name, "is not UTF-8 text");
    for (const std::string& line : split(text, '\n'))
        if (std::count(line.begin(), line.end(), '.') > max_dots_per_line)
            throw input_error(name, std::format("has more than {} dots in a line", max_dots_per_line));
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        throw input_error(std::format("{}:{}", name, error.source().begin.line),
                          std::string(error.description()));
    }
}

void flatten(const toml::table& table, const std::string& prefix, const std::string& name,
             std::vector<toml_entry>& entries) {
    for (const auto& [part, node] : table) {
        const std::string key = prefix + lower_case(part.str());
        const std::string where = std::format("{}:{}", name, node.source().begin.line);
        if (key.size() > 200) throw input_error(where, "the key is longer than 200 characters");
        if (node.is_table())
            flatten(*node.as_table(), key + ".", name, entries);
        else
            entries.push_back({key, where, &node});
    }
}

}  // namespace

std::string quote_toml(const std::string& text) {
    std::ostringstream quoted;
    quoted << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
    return quoted.str();
}

std::string toml_entry::text() const {
    if (value->is_string()) {
        if (trimmed(value->as_string()->get()).empty()) throw input_error(where, key + " is empty");
        return value->as_string()->get();
    }
    if (value->is_integer()) return std::to_string(value->as_integer()->get());
    if (value->is_floating_point()) return format_number(value->as_floating_point()->get());
    if (value->is_boolean()) return value->as_boolean()->get() ? "true" : "false";
    throw input_error(where, key + " must be one number, a name in quotes, true or false");
}

std::vector<std::string> toml_entry::texts() const {
    if (!value->is_array()) return {text()};
    std::vector<std::string> members;
    for (const toml::node& member : *value->as_array())
        members.push_back(toml_entry{key, where, &member}.text());
    return members;
}

toml_file::toml_file(const std::string& path) : toml_file(read_small_file(path), path) {}

toml_file::toml_file(std::string_view text, const std::string& name) : table_(parse_toml(text, name)) {
    std::vector<toml_entry> all;
    flatten(table_, "", name, all);
    std::sort(all.begin(), all.end(), [](const toml_entry& a, const toml_entry& b) {
        return a.value->source().begin < b.value->source().begin;
    });
    if (all.empty()) throw input_error(name, "has no settings");
    std::set<std::string> seen;
    for (const toml_entry& entry : all) {
        if (!seen.insert(entry.key).second) throw input_error(entry.where, entry.key + " is set twice");
        if (entry.key != "format")
            entries_.push_back(entry);
        else if (entry.text() != "1")
            throw input_error(entry.where, std::format("format must be 1, got {}", entry.text()));
    }
}

const toml_entry* toml_file::find(std::string_view key) const {
    for (const toml_entry& entry : entries_)
        if (entry.key == key) return &entry;
    return nullptr;
}

}  // namespace rastersim
