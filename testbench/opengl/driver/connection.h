#pragma once

#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "testbench/opengl/driver/wire.h"

namespace rastersim::driver {

/// Commands as they travel and as display lists keep them.
class command_buffer final : public command_sink {
public:
    void write(const command& cmd) override {
        words_.push_back(tag_of(cmd.code));
        words_.push_back(cmd.size);
        words_.insert(words_.end(), cmd.words, cmd.words + cmd.size);
    }
    template <class Visit>
    static void for_each(std::span<const word> words, Visit visit) {
        for (std::size_t i = 0; i < words.size(); i += 2 + words[i + 1])
            visit(command{static_cast<op>(words[i]), words[i + 1], words.data() + i + 2});
    }
    template <class Visit>
    void for_each(Visit visit) const {
        for_each(words_, visit);
    }
    const std::vector<word>& words() const { return words_; }
    void clear() { words_.clear(); }

private:
    std::vector<word> words_;
};

/// The machine that `rastersim run` described, or null if something else started the program.
const wire::board* get_board();

/// This process's connection to the simulator, opened at first use. The program exits when the simulator
/// closes it.
class connection {
public:
    static connection& get();

    /// Sends and clears `commands`, which belong to that context and window, if to any. If one of them
    /// has a reply, `reply` receives it.
    void send(command_buffer& commands, std::optional<word> context, std::optional<word> window,
              std::vector<word>* reply = nullptr);
    /// A number for a context or texture, which no other has had in this run.
    word allocate_id();

private:
    connection();
    void transmit(const command_buffer& switches, command_buffer& commands) const;
    void receive(std::vector<word>& reply) const;

    int socket_;
    pid_t process_;
    std::mutex mutex_;
    word context_ = 0;
    word window_ = ~word{0};
    word next_id_ = 0;
};

}  // namespace rastersim::driver
