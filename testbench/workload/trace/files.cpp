#include "testbench/workload/trace/files.h"

#include <array>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "models/core/error.h"
#include "models/core/text.h"

namespace rastersim {

std::unique_ptr<std::istream> open_input(const std::string& path) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored))
        throw input_error(path, "expected a file, got a directory");
    auto input = std::make_unique<std::ifstream>(path, std::ios::binary);
    if (!*input) throw input_error(path, std::strerror(errno));
    return input;
}

std::string read_input(const std::string& path, std::size_t max_bytes) {
    const auto check_size = [&](std::size_t size) {
        if (size > max_bytes)
            throw input_error(path, std::format("file size exceeds the limit of {} MiB", max_bytes >> 20));
    };
    const auto input = open_input(path);
    check_size(size_of_file(path));
    std::string content;
    content.reserve(size_of_file(path));
    std::array<char, 16384> chunk{};
    while (input->read(chunk.data(), chunk.size()).gcount() > 0)
        check_size(content.append(chunk.data(), input->gcount()).size());
    if (input->bad()) throw input_error(path, std::format("read error after {} bytes", content.size()));
    return content;
}

std::uint64_t size_of_file(const std::string& path) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    return error ? 0 : size;
}

std::string get_extension(const std::string& path) {
    return lower_case(std::filesystem::path(path).extension().string());
}

}  // namespace rastersim
