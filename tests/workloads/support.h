#pragma once

#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>
#include <fstream>

#include "models/core/error.h"
#include "testbench/workload/workload.h"

namespace rastersim {

inline const planes_config xz_planes;

/// The commands of a workload, one to a line.
inline std::string listing(const std::unique_ptr<workload>& source) {
    std::string text;
    for (command next; source->next(next);) text += to_text(next) + "\n";
    return text;
}

/// What stops the workload, or "no error".
inline std::string get_error(const std::string& spec) try {
    const auto source = open_workload(spec, xz_planes);
    for (command next; source->next(next);) {
    }
    return "no error";
} catch (const input_error& error) {
    return error.what();
}

/// Runs each test in an empty directory of its own.
class in_scratch_directory : public testing::Test {
protected:
    in_scratch_directory() {
        std::filesystem::create_directories(directory_);
        std::filesystem::current_path(directory_);
    }
    ~in_scratch_directory() override {
        std::filesystem::current_path(directory_.parent_path());
        std::filesystem::remove_all(directory_);
    }

    static void save(const std::string& name, const std::string& content) {
        std::ofstream(name, std::ios::binary) << content;
    }

private:
    std::filesystem::path directory_ =
        std::filesystem::temp_directory_path() / ("rastersim-workloads-" + std::to_string(getpid()));
};

}  // namespace rastersim
