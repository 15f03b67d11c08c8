#pragma once

#include <iosfwd>
#include <memory>
#include <optional>
#include <string>

#include "models/protocol/command.h"

namespace rastersim {

/// Of both text and binary traces.
constexpr word trace_format = 1;

/// A stream of commands that knows where it is.
class workload : public command_source {
public:
    /// The share that has been read, if that is known.
    virtual std::optional<double> progress() const { return std::nullopt; }
    /// Where the last command came from, as errors say it: "file:line" or "file".
    virtual std::string where() const = 0;
    /// Every file that has been read so far, or looked for and missing.
    virtual std::vector<std::string> files() const { return {}; }
};

class trace_writer : public command_sink {
public:
    /// Like write(), throws std::runtime_error if the file cannot be written.
    virtual void close() = 0;
};

/// Writes text for a path that ends in .cmds, and binary for .cmdz. Any other path is an input_error.
std::unique_ptr<trace_writer> open_trace_writer(const std::string& path);

/// One command as a text trace has it, with no line end.
std::string to_text(const command& next);

/// The reference page of all commands, in Markdown.
void write_command_reference(std::ostream& page);

}  // namespace rastersim
