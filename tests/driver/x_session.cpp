#include "tests/driver/x_session.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <sstream>

namespace rastersim {

argument_list operator+(argument_list first, const argument_list& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

void x_session::SetUp() {
    std::string pattern = std::filesystem::temp_directory_path() / "rastersim-test-XXXXXX";
    directory_ = mkdtemp(pattern.data());
    current_path(directory_);

    int ends[2];
    ASSERT_EQ(pipe2(ends, O_CLOEXEC), 0);
    server_ = std::make_unique<process_tree>(
        argument_list{"Xvfb", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x1024x24", "-displayfd",
                      std::to_string(ends[1])},
        argument_list{"PATH=/usr/bin:/bin"}, std::initializer_list{ends[1]}, ends[0]);
    close(ends[1]);
    std::string display = ":";
    for (char digit = 0; read(ends[0], &digit, 1) == 1 && digit != '\n';) display += digit;
    close(ends[0]);
    ASSERT_NE(display, ":") << "Xvfb did not start";
    setenv("DISPLAY", display.c_str(), 1);
    setenv("HOME", directory_.c_str(), 1);
}

void x_session::TearDown() {
    current_path(directory_.parent_path());
    remove_all(directory_);
}

argument_list x_session::on_model(const argument_list& program, const argument_list& options) {
    const bool named = std::count(options.begin(), options.end(), "--machine") != 0;
    return argument_list{RASTERSIM, "run", "--out", "out"} +
           (named ? argument_list{} : argument_list{"--machine", "generic"}) + options + argument_list{"--"} +
           program;
}

std::string x_session::get_output(const argument_list& command) {
    const program_result result = run_program({"sh", "-c", shell_line(command) + " 2>errors"});
    EXPECT_EQ(result.status, 0) << shell_line(command) << '\n' << get_text("errors");
    return result.output;
}

std::string x_session::get_text(const std::filesystem::path& file) {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    return text.str();
}

}  // namespace rastersim
