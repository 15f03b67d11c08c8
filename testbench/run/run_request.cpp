
#include <format>

#include "models/core/error.h"
#include "models/core/parse_number.h"
#include "testbench/run/run.h"

namespace rastersim {

std::vector<std::string> run_request::arguments() const {
    std::vector<std::string> words{"--machine", machine};
    for (const std::string& setting : overrides) words.insert(words.end(), {"--set", setting});
    if (frames) words.insert(words.end(), {"--frames", std::to_string(*frames)});
    if (skipped_frames > 0) words.insert(words.end(), {"--skip-frames", std::to_string(skipped_frames)});
    if (gl_minor_version) words.insert(words.end(), {"--gl-version", std::format("1.{}", *gl_minor_version)});
    if (program.empty())
        words.push_back(workload[0] == '-' ? "./" + workload : workload);
    else
        words.emplace_back("--");
    words.insert(words.end(), program.begin(), program.end());
    return words;
}

std::uint64_t parse_count(const std::string& option, const std::string& text, std::uint64_t minimum) {
    const auto count = try_parse<std::uint32_t>(text);
    if (!count || *count < minimum)
        throw input_error(
            std::format("{} must be an integer from {} to {}, got '{}'", option, minimum, UINT32_MAX, text));
    return *count;
}

void check_skipped_frames(std::size_t skipped_frames, std::size_t frame_count) {
    if (skipped_frames > 0 && frame_count <= skipped_frames)
        throw input_error(
            std::format("--skip-frames must be less than the workload's frame count of {}, got {}",
                        frame_count, skipped_frames));
}

}  // namespace rastersim
