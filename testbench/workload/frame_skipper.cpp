#include "testbench/workload/frame_skipper.h"

#include <algorithm>
#include <ranges>
#include <span>

#include "models/protocol/vertex_format.h"

namespace rastersim {
namespace {

/// With three colour buffers, a frame's pixels last this long. The last skipped frames are therefore always
/// drawn, which also fills the queues and caches.
constexpr std::size_t replacing_frame_count = 3;
constexpr std::size_t max_frame_words = std::size_t{1} << 24;
constexpr std::size_t max_buffered_words = 2 * max_frame_words;
constexpr std::size_t frame_overhead_words = 32;
constexpr std::size_t header_words = 2;
/// What `vertex_heads::leading_run` promises to follow a run.
constexpr std::size_t run_padding_words = 2 * std::size_t{longest_attribute};

void append_command(std::vector<word>& words, const command& cmd) {
    words.insert(words.end(), {tag_of(cmd.code), cmd.size});
    words.insert(words.end(), cmd.words, cmd.words + cmd.size);
    if (cmd.code == op::vertex_run) words.resize(words.size() + run_padding_words);
}

command take_command(const std::vector<word>& words, std::size_t& position) {
    const command cmd{static_cast<op>(words[position]), words[position + 1],
                      words.data() + position + header_words};
    position += header_words + cmd.size + (cmd.code == op::vertex_run ? run_padding_words : 0);
    return cmd;
}

/// The last command that set each vertex attribute, since the next draw may inherit it.
class attribute_list {
public:
    void add(const command& cmd) {
        const word layer = cmd.u(0) - GL_TEXTURE0;
        const word key = tag_of(cmd.code) + (layer < max_layers ? layer * code_count : 0);
        if (latest_[key].words == nullptr) keys_.push_back(key);
        latest_[key] = cmd;
    }

    void move_to(std::vector<word>& words) {
        std::ranges::sort(keys_, {}, [this](word key) { return latest_[key].words; });
        for (const word key : keys_) {
            const command cmd = std::exchange(latest_[key], {});
            if (!is_position(cmd.code) && cmd.code != op::vertex_id) append_command(words, cmd);
        }
        keys_.clear();
    }

private:
    static constexpr word code_count = 256;
    static constexpr word max_layers = 8;

    std::vector<command> latest_ = std::vector<command>(std::size_t{code_count} * max_layers);
    std::vector<word> keys_;
};

bool is_barrier(const frame_usage& usage) {
    return usage.is_irregular || usage.reads_pixels;
}

std::vector<word> remove_draws(const std::vector<word>& frame) {
    std::vector<word> result;
    attribute_list attributes;
    for (std::size_t position = 0; position < frame.size();) {
        const command cmd = take_command(frame, position);
        // A bitmap moves the raster position.
        const bool is_draw = (get_flags(cmd.code) & command_flags::draw) != 0 && cmd.code != op::bitmap;
        if (cmd.code == op::vertex_run) {
            for_each_command(cmd, [&](const command& attribute) { attributes.add(attribute); });
        } else if (belongs_to_vertex(cmd.code)) {
            attributes.add(cmd);
        } else if (!is_draw && cmd.code != op::end && cmd.code != op::vertex_buffer) {
            attributes.move_to(result);
            append_command(result, cmd);
        }
    }
    attributes.move_to(result);
    return result;
}

}  // namespace

std::size_t frame_skipper::take_marked_frames() {
    command first;
    has_source_ended_ = !source_.next(first);
    if (has_source_ended_) return 0;
    if (first.code == op::skip_frames) return first.u(0);
    tracker_.add_command(first);
    append_command(output_, first);
    return 0;
}

bool frame_skipper::next(command& out) {
    while (output_position_ == output_.size()) {
        while (unread_frame_count_ > 0 && !has_source_ended_ && !is_first_frame_decided()) read_frame();
        if (frames_.empty()) return !has_source_ended_ && source_.next(out);
        buffered_frame& first = frames_.front();
        buffered_word_count_ -= first.words.size() + frame_overhead_words;
        output_ = first.is_unused ? remove_draws(first.words) : std::move(first.words);
        output_position_ = 0;
        frames_.pop_front();
    }
    out = take_command(output_, output_position_);
    return true;
}

void frame_skipper::read_frame() {
    auto& [words, usage, is_unused] = frames_.emplace_back();
    command cmd;
    while (cmd.code != op::swap_buffers && words.size() < max_frame_words) {
        has_source_ended_ = !source_.next(cmd);
        if (has_source_ended_) break;
        if (cmd.code != op::vertex_run) tracker_.add_command(cmd);
        append_command(words, cmd);
    }
    const bool has_frame_ended = !has_source_ended_ && cmd.code == op::swap_buffers;
    usage = tracker_.end_frame();
    usage.is_irregular |= std::exchange(is_frame_split_, !has_frame_ended) || !has_frame_ended;
    if (has_frame_ended) --unread_frame_count_;
    buffered_word_count_ += words.size() + frame_overhead_words;
    mark_unused_frames();
}

/// Marks the frames whose planes the newest ones all replace, back to the last frame that must be drawn.
void frame_skipper::mark_unused_frames() {
    const auto newest_first = frames_ | std::views::reverse;
    word replaced_planes = ~word{0};
    for (const buffered_frame& frame : newest_first | std::views::take(replacing_frame_count))
        replaced_planes &= frame.usage.is_irregular ? 0 : frame.usage.replaced_planes;
    for (buffered_frame& frame : newest_first | std::views::drop(replacing_frame_count)) {
        if (frame.is_unused || is_barrier(frame.usage) || (frame.usage.used_planes & ~replaced_planes) != 0)
            break;
        frame.is_unused = true;
    }
}

bool frame_skipper::is_first_frame_decided() const {
    return !frames_.empty() && (frames_.front().is_unused || is_barrier(frames_.front().usage) ||
                                buffered_word_count_ > max_buffered_words);
}

}  // namespace rastersim
