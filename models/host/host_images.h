#pragma once

#include <map>

#include "models/host/accumulation_buffer.h"
#include "models/protocol/attribute_stack.h"

namespace rastersim {

/// The image work that the host does itself: the accumulation buffer and shaded spheres. It passes a source's
/// commands on, adding the transfers that cross the bus and the arithmetic that occupies the host.
class host_images final : public command_source {
public:
    explicit host_images(command_source& source) : source_(source) {}

    bool next(command& out) override {
        if (pending_ && next_added(out)) return true;
        if (!source_.next(out)) return false;
        if (out.code >= op::window) observe(out);
        return true;
    }
    void allow_vertex_runs() override { source_.allow_vertex_runs(); }
    void take_reply(const word* words, std::size_t size) override;

private:
    struct accumulation_state {
        rectangle scissor = rectangle::sized(0, 0, ~0U, ~0U);
        bool scissor_test = false;
        rgba clear_value{};
        void restore(const accumulation_state& saved, word groups);
    };
    /// What to do with the colours that are on their way from the board.
    struct awaited_colors {
        rectangle area;
        float keep = 0;
        float weight = 0;
    };

    bool next_added(command& out);
    void observe(command& next);
    void accumulate(word operation, float value);
    void charge(std::uint64_t operations);
    rectangle affected_area();

    command_source& source_;
    attribute_stack<accumulation_state> state_;
    std::map<word, accumulation_buffer> buffers_;
    word window_ = 0;
    awaited_colors awaited_;
    command_list added_;
    bool pending_ = false;
    bool returns_ = false;     ///< `image_` follows the added commands, as accum_write
    std::vector<word> image_;  ///< the operands of a command that carries pixels
};

}  // namespace rastersim
