#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <map>
#include <regex>
#include <set>

namespace rastersim {
namespace {

/// What each directory of models/ may include, beside itself.
const std::map<std::string, std::set<std::string>> allowed_includes{
    {"core", {}},
    {"checker", {"core"}},
    {"rtl", {"core"}},
    {"protocol", {"core"}},
    {"graphics", {"core", "protocol"}},
    {"memory", {"core"}},
    {"host", {"core", "protocol", "graphics", "memory", "geometry"}},
    {"command", {"core", "protocol", "graphics", "memory"}},
    {"geometry", {"core", "protocol", "graphics", "memory"}},
    {"binning", {"core", "protocol", "graphics", "memory"}},
    {"raster", {"core", "protocol", "graphics", "memory"}},
    {"zbuffer", {"core", "protocol", "graphics", "memory"}},
    {"display", {"core", "protocol", "graphics", "memory"}},
    {"small", {"core", "protocol", "graphics", "memory"}}};

const std::filesystem::path source_directory = SOURCE_DIR;

std::vector<std::string> read_includes(const std::filesystem::path& path) {
    static const std::regex directive(R"(#include ["<](.*)[">].*)");
    std::vector<std::string> includes;
    std::ifstream file(path);
    for (std::string line; std::getline(file, line);) {
        if (std::smatch match; line.starts_with('#') && std::regex_match(line, match, directive))
            includes.push_back(match[1]);
    }
    return includes;
}

bool includes_systemc(const std::filesystem::path& path) {
    static std::map<std::filesystem::path, bool> results;
    if (const auto [entry, is_new] = results.emplace(path, false); !is_new) return entry->second;
    return results[path] = std::ranges::any_of(read_includes(path), [](const std::string& name) {
               return name == "systemc" || name.starts_with("tlm") ||
                      (name.starts_with("models/") && includes_systemc(source_directory / name));
           });
}

TEST(include_rule, no_block_includes_another_and_graphics_has_no_systemc) {
    int checked_count = 0;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(source_directory / "models")) {
        if (!entry.is_regular_file()) continue;
        const std::filesystem::path file = entry.path().lexically_relative(source_directory / "models");
        const std::string directory = *file.begin();
        ASSERT_TRUE(allowed_includes.contains(directory)) << file;
        for (const std::filesystem::path included : read_includes(entry)) {
            const std::string root = *included.begin();
            EXPECT_TRUE(root != "platform" && root != "testbench" && root != "..")
                << file << " includes " << included;
            if (root != "models") continue;
            const std::string other = *std::next(included.begin());
            EXPECT_TRUE(other == directory || allowed_includes.at(directory).contains(other))
                << file << " includes " << included;
            ++checked_count;
        }
        EXPECT_FALSE(directory == "graphics" && includes_systemc(entry)) << file;
    }
    EXPECT_GT(checked_count, 300);
    EXPECT_TRUE(includes_systemc(source_directory / "models/raster/raster_engine.h"));
}

}  // namespace
}  // namespace rastersim
