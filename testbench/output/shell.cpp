#include "testbench/output/shell.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <system_error>

#include "models/core/text.h"

namespace rastersim {

std::string shell_line(const std::vector<std::string>& words) {
    const auto is_plain = [](unsigned char letter) {
        return std::isalnum(letter) || std::string_view("_-+=:,./@%").find(letter) != std::string_view::npos;
    };
    std::string line;
    for (const std::string& text : words) {
        if (!line.empty()) line += ' ';
        // zsh expands a leading '='.
        if (!text.empty() && text[0] != '=' && std::all_of(text.begin(), text.end(), is_plain)) {
            line += text;
            continue;
        }
        line += '\'';
        for (const char letter : text) line += letter == '\'' ? "'\\''" : std::string(1, letter);
        line += '\'';
    }
    return line;
}

program_result run_program(const std::vector<std::string>& words,
                           std::span<const std::string_view> unset_prefixes) {
    std::vector<char*> arguments;
    for (const std::string& text : words) arguments.push_back(const_cast<char*>(text.c_str()));
    arguments.push_back(nullptr);
    std::vector<char*> environment;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const auto matches = [&](std::string_view prefix) {
            return std::string_view(*entry).starts_with(prefix);
        };
        if (std::ranges::none_of(unset_prefixes, matches)) environment.push_back(*entry);
    }
    environment.push_back(nullptr);

    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        throw std::system_error(errno, std::generic_category(), "cannot create a pipe for " + words[0]);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);
    pid_t child = 0;
    const int error =
        posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environment.data());
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);

    std::string output;
    char block[4096];
    for (ssize_t size = 0; (size = TEMP_FAILURE_RETRY(read(ends[0], block, sizeof block))) > 0;)
        output.append(block, static_cast<std::size_t>(size));
    close(ends[0]);
    if (error) throw std::system_error(error, std::generic_category(), "cannot run " + words[0]);
    int status = 0;
    TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
    return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), output};
}

bool has_program(const std::string& name) {
    const char* path = std::getenv("PATH");
    const std::vector<std::string> directories = split(path ? path : "/usr/bin", ':');
    return std::any_of(directories.begin(), directories.end(), [&](const std::string& directory) {
        return access((directory + "/" + name).c_str(), X_OK) == 0;
    });
}

}  // namespace rastersim
