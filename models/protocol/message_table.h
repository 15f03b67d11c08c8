#pragma once

#include <ostream>
#include <span>
#include <string_view>

#include "models/core/message_rule.h"
#include "models/protocol/command.h"

namespace rastersim {

/// The kinds of link, as bits.
namespace links {
constexpr word to_bus = 1;
constexpr word to_fifo = 2;
constexpr word to_geometry = 4;
constexpr word to_raster = 8;
constexpr word to_sequencer = 16;
constexpr word to_release = 32;
constexpr word to_display = 64;
constexpr word to_host = 128;
constexpr word to_traversal = 256;
constexpr word from_traversal = 512;
constexpr word to_binning = 1024;
constexpr word from_list_reader = 2048;
constexpr word from_vertex_fetch = 4096;
}  // namespace links

/// A row of messages.def.
struct message_spec {
    op code;
    std::string_view name;
    word version;
    word links;
    std::string_view header;
    word header_bytes;
    std::string_view element;
    std::string_view help;
};

std::span<const message_spec> get_message_table();
/// The commands and messages that one kind of link accepts.
message_rules get_message_rules(word link);
/// The reference page of all messages and records, in Markdown.
void write_packet_reference(std::ostream& page);

}  // namespace rastersim
