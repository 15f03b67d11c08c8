#include "testbench/workload/workload.h"

#include <cstring>
#include <filesystem>
#include <format>
#include <sstream>

#include "models/core/error.h"
#include "testbench/output/terminal.h"
#include "testbench/workload/generator.h"
#include "testbench/workload/model_viewer.h"
#include "testbench/workload/pixel_reads.h"
#include "testbench/workload/text_trace.h"
#include "testbench/workload/trace/binary_trace.h"
#include "testbench/workload/trace/files.h"
#include "testbench/workload/trace/state_checker.h"
#include "testbench/workload/trace/stream_checker.h"
#include "testbench/workload/trace/text_values.h"

namespace rastersim {
namespace {

/// Checks what a source gives, ends it after so many frames, and starts every error with where it arose.
class checked_workload : public workload {
public:
    /// Only text traces are held to OpenGL's rules. The blocks ignore an invalid command, as OpenGL does.
    checked_workload(std::unique_ptr<workload> source, const planes_config& planes,
                     std::optional<std::size_t> frames, bool is_text)
        : source_(std::move(source)), checker_(planes), max_frames_(frames.value_or(SIZE_MAX)) {
        if (is_text) state_checker_.emplace();
    }

    bool next(command& out) override try {
        if (frames_ == max_frames_) return false;
        if (!source_->next(out)) {
            checker_.check_end();
            return false;
        }
        if (out.code == op::vertex_run || checker_.check(out)) return true;
        if (state_checker_) state_checker_->check(out);
        if (out.code == op::swap_buffers) ++frames_;
        if (out.code == op::skip_frames) add_skipped_frames(out.u(0));
        has_started_ = true;
        return true;
    } catch (const input_error& cause) {
        if (frames_ == 0) throw input_error(where(), cause.what());
        throw input_error(where(),
                          std::format("{}; the last good frame is frame {}, so --frames {} runs what is left",
                                      cause.what(), frames_ - 1, frames_));
    }
    void allow_vertex_runs() override { source_->allow_vertex_runs(); }
    std::optional<double> progress() const override { return source_->progress(); }
    std::string where() const override { return source_->where(); }
    std::vector<std::string> files() const override { return source_->files(); }

private:
    void add_skipped_frames(std::size_t count) {
        if (has_started_) throw input_error("skip_frames: must be the first command of the trace");
        max_frames_ = std::min(max_frames_, SIZE_MAX - count) + count;
    }

    std::unique_ptr<workload> source_;
    stream_checker checker_;
    std::optional<state_checker> state_checker_;
    std::size_t frames_ = 0;
    std::size_t max_frames_;
    bool has_started_ = false;
};

enum class file_kind { text, binary, model };

file_kind kind_of_file(const std::string& path, std::istream& input) {
    constexpr int first_byte_of_zstd = 0x28;
    const std::string extension = get_extension(path);
    if (extension == ".cmds") return file_kind::text;
    if (extension == ".cmdz" || (extension.empty() && input.peek() == first_byte_of_zstd))
        return file_kind::binary;
    // A pipe cannot be read twice, as Assimp would.
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored)) return file_kind::text;
    std::string start(4096, ' ');
    open_input(path)->read(start.data(), static_cast<std::streamsize>(start.size()));
    return lower_case(start).find("rastersim-trace") != std::string::npos ? file_kind::text
                                                                          : file_kind::model;
}

/// Options follow a model's file name after commas, unless the commas are part of the name.
std::size_t end_of_file_name(const std::string& spec) {
    std::error_code ignored;
    for (std::size_t end = spec.size(); end != std::string::npos && end > 0; end = spec.rfind(',', end - 1)) {
        if (std::filesystem::exists(spec.substr(0, end), ignored)) return end;
    }
    return spec.size();
}

bool is_generator(const std::string& spec) {
    return lower_case(spec.substr(0, spec.find(':'))) == "synthetic";
}

/// Much faster than parsing, and false for most text traces.
bool mentions_pixel_reads(std::istream& text) {
    std::string block(std::size_t{1} << 16, ' ');
    while (text.read(block.data(), static_cast<std::streamsize>(block.size())).gcount() > 0) {
        std::string lines = block.substr(0, text.gcount());
        if (std::string rest; std::getline(text, rest)) lines += rest;
        for (char& character : lines) character |= 'a' - 'A';
        for (const std::string_view name : {"read", "copy", "accum", "include"})
            if (memmem(lines.data(), lines.size(), name.data(), name.size()) != nullptr) return true;
    }
    return false;
}

}  // namespace

bool may_read_colors(const std::string& spec, const planes_config& planes,
                     std::optional<std::size_t> frames) {
    if (is_generator(spec)) {
        frames = 1;  // the others have the same commands
    } else {
        const std::string path = spec.substr(0, end_of_file_name(spec));
        if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return true;
        const auto input = open_input(path);
        const file_kind kind = kind_of_file(path, *input);
        if (kind == file_kind::model || (kind == file_kind::text && !mentions_pixel_reads(*input)))
            return false;
    }
    const auto source = open_workload(spec, planes, frames);
    source->allow_vertex_runs();
    for (command cmd; !was_interrupted() && source->next(cmd);)
        if (reads_pixels(cmd.code) && get_transfer_kind(cmd) == GL_COLOR) return true;
    return false;
}

std::unique_ptr<workload> open_workload(const std::string& spec, const planes_config& planes,
                                        std::optional<std::size_t> frames, std::size_t default_frame_count) {
    const auto check = [&](std::unique_ptr<workload> source, bool is_text = false) {
        return std::make_unique<checked_workload>(std::move(source), planes, frames, is_text);
    };
    if (is_generator(spec)) return check(open_generator(spec, planes, frames.value_or(default_frame_count)));

    const std::size_t name_end = end_of_file_name(spec);
    const std::string path = spec.substr(0, name_end);
    auto input = open_input(path);
    const file_kind kind = kind_of_file(path, *input);
    if (kind == file_kind::model)
        return check(
            open_model_viewer(path, spec.substr(name_end), planes, frames.value_or(default_frame_count)));
    if (name_end != spec.size()) {
        throw input_error(path, std::format("a trace takes no options, got `{}`", spec.substr(name_end + 1)));
    }
    if (kind == file_kind::binary) return check(open_binary_reader(std::move(input), path));
    return check(open_text_trace(std::move(input), path), true);
}

std::unique_ptr<workload> open_trace_text(const std::string& text, const planes_config& planes,
                                          const std::string& name) {
    auto source = open_text_trace(std::make_unique<std::istringstream>(text), name);
    return std::make_unique<checked_workload>(std::move(source), planes, std::nullopt, true);
}

}  // namespace rastersim
