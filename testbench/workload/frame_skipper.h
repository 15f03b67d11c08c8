#pragma once

#include <deque>
#include <vector>

#include "testbench/workload/frame_usage.h"

namespace rastersim {

/// Passes a stream on, without those draws of its first frames that nothing later reads. Every swap and
/// every change of state stays.
class frame_skipper : public command_source {
public:
    explicit frame_skipper(command_source& source) : source_(source) {}

    /// Reads the source's first command. If that is `skip_frames`, drops it and returns its count.
    std::size_t take_marked_frames();
    /// Call it before `next`. These frames are read ahead, so the source must not depend on replies.
    void skip_frames(std::size_t count) { unread_frame_count_ = count; }

    bool next(command& out) override;
    void allow_vertex_runs() override { source_.allow_vertex_runs(); }
    void take_reply(const word* words, std::size_t size) override { source_.take_reply(words, size); }

private:
    /// A frame, or a part of a very large one. Each command is its code, its size and its operands.
    struct buffered_frame {
        std::vector<word> words;
        frame_usage usage;
        bool is_unused = false;
    };

    void read_frame();
    void mark_unused_frames();
    bool is_first_frame_decided() const;

    command_source& source_;
    std::size_t unread_frame_count_ = 0;
    frame_usage_tracker tracker_;
    std::deque<buffered_frame> frames_;
    std::size_t buffered_word_count_ = 0;
    std::vector<word> output_;
    std::size_t output_position_ = 0;
    bool is_frame_split_ = false;
    bool has_source_ended_ = false;
};

}  // namespace rastersim
