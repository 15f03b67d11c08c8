#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "testbench/run/run.h"

namespace rastersim {

/// A directory of finished runs, each in a directory named after its request and this very program. A run
/// counts as finished only while every file that it read is unchanged, and every file that it looked for and
/// did not find is still missing.
class point_store {
public:
    struct failure {
        std::string cause;
        bool bad_input;
    };

    /// With `images`, a point also keeps its images and its report. Without, it is a timing-only run.
    point_store(std::filesystem::path directory, bool images)
        : directory_(std::move(directory)), images_(images) {}

    const std::filesystem::path& directory() const { return directory_; }
    bool images() const { return images_; }
    std::filesystem::path get_directory(const run_request& point) const;

    bool is_finished(const run_request& point) const;
    std::optional<failure> get_failure(const run_request& point) const;
    /// The distinct points that have yet to finish, with what earlier attempts said of them forgotten.
    std::vector<const run_request*> prepare(const std::vector<run_request>& points) const;

    /// Simulates in this process, and stores the results or the failure.
    void run(const run_request& point) const;
    void store_failure(const run_request& point, const failure& what) const;

private:
    std::filesystem::path directory_;
    bool images_;
};

/// A short name for a text.
std::string digest(std::string_view text);

}  // namespace rastersim
