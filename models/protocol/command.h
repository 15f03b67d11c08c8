#pragma once

#include <cstring>
#include <vector>

#include "models/core/units.h"

namespace rastersim {

// Each command is one row of a commands_*.def file:
//   COMMAND(code, name, flags, "operands", "help")
// A code is stored in binary traces, so it never changes. Operands are separated by spaces; each takes one
// word:
//   x:f  x:i  x:u  x:b     float, signed, unsigned, boolean
//   x:d                    a double, in two words
//   x:<a|b>                an OpenGL enumerant, with OpenGL's value
//   x:<a|b>*               an OpenGL bit mask, written as a list
//   x:{a|b}                an enumerant of our own, numbered from 0
//   x:f?                   may be left out, with those after it; the command is then shorter
//   x:flag  x:key          written anywhere after the rest as the word `x`, or as `x=N`; 0 if absent
//   x:f...  x:u...         any number of values; an OpenGL enumerant among floats stands as its value
//   x:bytes                packed data, padded to whole words
//   x:string               the same, written as a quoted string
namespace command_flags {
constexpr word none = 0;
constexpr word draw = 1;      ///< starts the next draw; draws are numbered from 0 in stream order
constexpr word reply = 2;     ///< the host waits for one reply
constexpr word bulk = 4;      ///< the host sends the last operand after the command, as `data` messages
constexpr word in_begin = 8;  ///< allowed between begin and end
}  // namespace command_flags

/// The tags of messages between blocks: every command, then what only the hardware itself sends.
enum class op : word {
#define COMMAND(code, name, flags, operands, help) name = (code),
#include "models/protocol/commands.def"
#undef COMMAND
    first_internal = 256,
    vertex_run = 262,  ///< from a command_source: vertices and their attributes, packed as vertex_run.h says
#define MESSAGE(code, name, version, links, header, header_bytes, element, help) \
    name = (code) | ((version) - 1) << 16,
#include "models/protocol/messages.def"
#undef MESSAGE
    first_testbench = 512,  ///< for codes that never reach a block
};

constexpr word tag_of(op code) {
    return static_cast<word>(code);
}

constexpr word get_flags(op which) {
    using namespace command_flags;
    switch (which) {
#define COMMAND(code, name, flags, operands, help) \
    case op::name: return (flags);
#include "models/protocol/commands.def"
#undef COMMAND
        default: return none;
    }
}

/// Whether the command ends in the geometry stage.
constexpr bool is_geometry_command(op code) {
    return code < op::window;
}

/// A view of one command. An operand that is not there reads as the default, so a short command is harmless.
struct command {
    op code = op::end_of_stream;
    word size = 0;
    const word* words = nullptr;

    word u(word index, word absent = 0) const { return index < size ? words[index] : absent; }
    int i(word index, int absent = 0) const { return static_cast<int>(u(index, static_cast<word>(absent))); }
    float f(word index, float absent = 0) const {
        if (index < size) std::memcpy(&absent, words + index, sizeof absent);
        return absent;
    }
    double d(word index, double absent = 0) const {
        if (index + 1 < size) std::memcpy(&absent, words + index, sizeof absent);
        return absent;
    }
};

inline word to_word(float value) {
    word bits = 0;
    std::memcpy(&bits, &value, sizeof bits);
    return bits;
}
template <class Integer>
word to_word(Integer value) {
    return static_cast<word>(value);
}
inline word to_word(double value) {
    return to_word(static_cast<float>(value));
}

/// Where a host gets its commands.
class command_source {
public:
    virtual ~command_source() = default;
    /// False at the end. The words stay valid until the next call.
    virtual bool next(command& out) = 0;
    /// From now on `next` may give several commands at once, as an op::vertex_run.
    virtual void allow_vertex_runs() {}
    /// The answer to the last command, which had the `reply` flag.
    virtual void take_reply(const word* /*words*/, std::size_t /*size*/) {}
};

class command_sink {
public:
    virtual ~command_sink() = default;
    virtual void write(const command& next) = 0;

    /// Floating-point operands become floats; the others are stored as they are.
    template <class... Operands>
    void put(op code, Operands... operands) {
        const word words[sizeof...(Operands) + 1] = {to_word(operands)...};
        write({code, sizeof...(Operands), words});
    }
};

/// Commands in memory: write them, then read them back.
class command_list : public command_sink, public command_source {
public:
    void write(const command& next) override;
    bool next(command& out) override;
    void allow_vertex_runs() override { gives_runs_ = true; }
    void take_reply(const word* words, std::size_t size) override {
        replies.emplace_back(words, words + size);
    }
    void rewind() { position_ = 0; }
    void clear() {
        words_.clear();
        rewind();
    }

    std::vector<std::vector<word>> replies;

private:
    std::vector<word> words_;
    std::size_t position_ = 0;
    bool gives_runs_ = false;
};

}  // namespace rastersim
