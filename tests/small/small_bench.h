#pragma once

#include <map>
#include <random>
#include <string>
#include <vector>

namespace rastersim::testing_support {

/// A run of a small machine, in a process of its own.
struct small_run {
    std::string kind;
    std::string workload;  ///< the text of the input file
    std::map<std::string, std::string> settings = {};
    std::size_t frames = 0;  ///< 0 for the machine's default
    bool lockstep = false;
    bool probes = false;
};

/// Its further outputs by file name, and "record", "log", "screen" (RGB bytes), "probe NAME" (lines of
/// "time value"), "simulated_ps", each counter, and each stage's states as "STAGE.busy".
struct small_result : std::map<std::string, std::string> {
    std::uint64_t number(const std::string& key) const { return std::stoull(at(key)); }
    /// The red channel of the screen.
    std::string greys() const;
};

small_result simulate(const small_run& run);

/// A file of the source tree, without its lines that start with #.
std::string source_file(const std::string& path);
std::vector<std::string> get_lines(const std::string& text);

class dice {
public:
    explicit dice(unsigned seed) : engine_(seed) {}
    int operator()(int minimum, int maximum) {
        return minimum + static_cast<int>(engine_() % (maximum - minimum + 1));
    }

private:
    std::mt19937 engine_;
};

}  // namespace rastersim::testing_support
