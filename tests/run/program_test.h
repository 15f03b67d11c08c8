#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <set>

#include "testbench/output/shell.h"
#include "testbench/results/results.h"

namespace rastersim {

using testing::HasSubstr;

/// Runs the program as a user does, from a shell in an empty directory.
class program_test : public testing::Test {
protected:
    program_test() {
        std::string name = testing::TempDir() + "rastersim-XXXXXX";
        directory_ = mkdtemp(name.data());
        std::filesystem::current_path(directory_);
        const std::string programs = std::filesystem::path(RASTERSIM_PROGRAM).parent_path();
        setenv("PATH", (programs + ":" + std::getenv("PATH")).c_str(), 1);
        write("scene.cmds", scene(2));
    }
    ~program_test() override { std::filesystem::remove_all(directory_); }

    /// What the command printed. It must end with `status`.
    static std::string shell(const std::string& line, int status = 0) {
        const program_result result = run_program({"bash", "-c", line});
        EXPECT_EQ(result.status, status) << line << "\n" << result.output;
        return result.output;
    }

    /// Each frame has three draws: a clear and two triangles.
    static std::string scene(int frames) {
        std::string text = "rastersim-trace 1\nwindow 64 48\nenable depth_test\n";
        for (int frame = 0; frame < frames; ++frame)
            text +=
                "clear color_buffer_bit depth_buffer_bit\nrotate 20 0 0 1\ncolor 1 0 0\n"
                "begin triangles\nvertex -1 -1 0\nvertex 1 -1 0\nvertex 0 1 0\nend\ncolor 0 1 0\n"
                "begin triangles\nvertex -1 0 -1\nvertex 1 0 1\nvertex 0 -1 0\nend\nswap_buffers\n";
        return text;
    }

    static void write(const std::string& file, const std::string& text) { std::ofstream(file) << text; }
    static std::string read(const std::string& file) {
        std::ifstream in(file);
        EXPECT_TRUE(in) << file;
        return {std::istreambuf_iterator<char>(in), {}};
    }
    static std::set<std::string> files_in(const std::string& directory) {
        std::set<std::string> names;
        for (const auto& entry : std::filesystem::directory_iterator(directory))
            names.insert(entry.path().filename());
        return names;
    }
    static run_record record_in(const std::string& directory) { return read_results(directory).record; }

private:
    std::filesystem::path directory_;
};

}  // namespace rastersim
