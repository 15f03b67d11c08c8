// Checks the layouts of the records in packets.h, and writes their reference page.
#include <bit>
#include <cstddef>
#include <initializer_list>
#include <ostream>
#include <type_traits>
#include <vector>

#include "models/core/text.h"
#include "models/protocol/message_table.h"
#include "models/protocol/packets.h"

namespace rastersim {
namespace {

struct field_layout {
    std::string_view name;
    std::string_view type;
    std::size_t offset;
    std::size_t size;
    std::string_view help;
};

template <class Record>
consteval bool has_fixed_layout(std::initializer_list<field_layout> fields) {
    std::size_t end = 0;
    for (const field_layout& field : fields) {
        if (field.offset != end) return false;
        end += field.size;
    }
    return end == sizeof(Record) && end % sizeof(word) == 0 && std::is_trivially_copyable_v<Record>;
}

static_assert(std::endian::native == std::endian::little && sizeof(int) == 4 && sizeof(bool) == 1);

#define FIELD(record, member, type, help)                                     \
    field_layout {                                                            \
        #member, type, offsetof(record, member), sizeof(record::member), help \
    }
#define RECORD(name, help, ...) \
    static_assert(has_fixed_layout<name>({__VA_ARGS__}), #name " has padding, or a member with no comment");
#define ENUMERATION(name, values)
#include "packet_layouts.inc"
#undef RECORD
#undef ENUMERATION

void write_record(std::ostream& page, std::string_view name, std::string_view help,
                  std::initializer_list<field_layout> fields) {
    std::print(page, "\n### {}\n\n{}\n\n| Offset | Bytes | Field | Type | Meaning |\n|--:|--:|---|---|---|\n",
               name, help);
    for (const field_layout& field : fields)
        std::println(page, "| {} | {} | `{}` | `{}` | {} |", field.offset, field.size, field.name, field.type,
                     field.help);
}

std::string describe_links(word mask) {
    constexpr const char* names[] = {"bus",
                                     "command FIFO",
                                     "geometry",
                                     "raster",
                                     "sequencer",
                                     "raster (releases)",
                                     "display",
                                     "host",
                                     "traversal",
                                     "raster (spans)",
                                     "binner, list reader, router",
                                     "binner (releases)",
                                     "command engine"};
    std::vector<const char*> found;
    for (; mask != 0; mask &= mask - 1) found.push_back(names[std::countr_zero(mask)]);
    return join(found, ", ");
}

std::string describe_data(const message_spec& spec) {
    std::vector<std::string> parts;
    if (spec.header != "void") parts.push_back(std::format("[`{0}`](#{0})", spec.header));
    if (spec.element != "void")
        parts.push_back(spec.element == "word" ? "words" : std::format("[`{0}`](#{0})s", spec.element));
    return join(parts, ", then ");
}

}  // namespace

void write_packet_reference(std::ostream& page) {
    page << R"(# Packets

`./dev docs` makes this page from `rastersim packets`. The declarations are in `models/protocol`.

A message is a TLM write. Its address is its code, plus 65,536 for each version after the first. Its data are
little-endian 32-bit words; a message with none carries one byte. The [commands](commands.md) are messages too, with
their operands as data. A bulk operand is replaced by its length in words, and follows as `data`.

| A receiver answers | If |
|---|---|
| `TLM_ADDRESS_ERROR_RESPONSE` | The link does not carry that code, or that version |
| `TLM_BURST_ERROR_RESPONSE` | The length does not fit the message, or the streaming width is less than the length |
| `TLM_COMMAND_ERROR_RESPONSE`, `TLM_BYTE_ENABLE_ERROR_RESPONSE` | It is not a write, or has byte enables |

## Messages

| Code | Version | Name | Receivers | Data | Meaning |
|--:|--:|---|---|---|---|
)";
    for (const message_spec& spec : get_message_table()) {
        std::println(page, "| {} | {} | `{}` | {} | {} | {} |", tag_of(spec.code) & 0xffff, spec.version,
                     spec.name, describe_links(spec.links), describe_data(spec), spec.help);
    }
    page << "\n## Records\n";
#define RECORD(name, help, ...) write_record(page, #name, help, {__VA_ARGS__});
#define ENUMERATION(name, values) std::print(page, "\n### {}\n\nFrom 0: {}.\n", #name, values);
#include "packet_layouts.inc"
#undef RECORD
#undef ENUMERATION
#undef FIELD
}

}  // namespace rastersim
