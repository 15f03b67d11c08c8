#include "models/protocol/message_table.h"

#include <map>
#include <vector>

#include "models/protocol/command_table.h"
#include "models/protocol/packets.h"

namespace rastersim {
namespace {

template <class T>
constexpr std::size_t byte_count = sizeof(T);
template <>
constexpr std::size_t byte_count<void> = 0;

#define MESSAGE(code, name, version, links, header, header_bytes, element, help) \
    static_assert(byte_count<header> == (header_bytes), #name " has changed, and needs a new version");
#include "models/protocol/messages.def"
#undef MESSAGE

std::vector<message_rule> make_rules(word link) {
    using namespace links;
    constexpr word table_size = 512;
    std::vector<message_rule> rules(table_size);
    for (const command_spec& spec : command_table()) {
        if ((link & (to_fifo | to_geometry | to_raster | to_sequencer | to_display | to_binning)) == 0) break;
        // A bulk operand is replaced by its length, and follows as `data`.
        const bool is_bulk = (spec.flags & command_flags::bulk) != 0;
        const auto bulk_size = static_cast<word>(spec.operands.size());
        rules[tag_of(spec.code)] = {tag_of(spec.code), is_bulk ? bulk_size : spec.min_words,
                                    is_bulk ? bulk_size : spec.max_words};
    }
    for (const message_spec& spec : get_message_table()) {
        const word size = spec.header_bytes / sizeof(word);
        if ((spec.links & link) != 0)
            rules[tag_of(spec.code) % table_size] = {tag_of(spec.code), size,
                                                     spec.element == "void" ? size : ~word{0}};
    }
    return rules;
}

}  // namespace

std::span<const message_spec> get_message_table() {
    using namespace links;
    static constexpr message_spec table[] = {
#define MESSAGE(code, name, version, links, header, header_bytes, element, help) \
    {op::name, #name, version, links, #header, header_bytes, #element, help},
#include "models/protocol/messages.def"
#undef MESSAGE
    };
    return table;
}

message_rules get_message_rules(word link) {
    static std::map<word, std::vector<message_rule>> tables;
    std::vector<message_rule>& rules = tables[link];
    if (rules.empty()) rules = make_rules(link);
    return rules;
}

}  // namespace rastersim
