#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace rastersim {

/// Bad input or usage: exit status 2. Every other exception gives 1.
class input_error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
    /// `where` is "file" or "file:line".
    input_error(const std::string& where, const std::string& cause)
        : std::runtime_error(where + ": " + cause) {}
};

/// Runs `job`, and puts `where` before the message of an input_error from it.
template <class Job>
auto located_at(const std::string& where, Job job) {
    try {
        return job();
    } catch (const input_error& error) {
        throw input_error(where, error.what());
    }
}

/// The Levenshtein distance.
std::size_t edit_distance(std::string_view from, std::string_view to);

/// The candidate with the least edit distance to `name`, for "did you mean" hints.
std::string nearest_name(std::string_view name, const std::vector<std::string>& candidates);

}  // namespace rastersim
