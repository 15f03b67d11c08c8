#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <memory>

#include "testbench/opengl/live/process_tree.h"
#include "testbench/output/shell.h"

namespace rastersim {

using argument_list = std::vector<std::string>;

argument_list operator+(argument_list first, const argument_list& second);

/// Gives a test an X server and a working directory of its own.
class x_session : public testing::Test {
protected:
    void SetUp() override;
    void TearDown() override;

    /// `rastersim run OPTIONS -- PROGRAM` on the generic machine, unless the options name another, into out/.
    static argument_list on_model(const argument_list& program, const argument_list& options = {});
    /// The standard output of a command that has to succeed.
    static std::string get_output(const argument_list& command);
    static std::string get_text(const std::filesystem::path& file);

private:
    std::filesystem::path directory_;
    std::unique_ptr<process_tree> server_;
};

}  // namespace rastersim
