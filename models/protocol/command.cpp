#include "models/protocol/command.h"

#include "models/protocol/vertex_run.h"

namespace rastersim {

// Vertices and attributes are kept as a run holds them. Any other command has 0, its code and its size.
void command_list::write(const command& next) {
    if (belongs_to_vertex(next.code) && next.size <= longest_attribute) {
        const word head = get_head(next);
        words_.push_back(head);
        for (const word *operand = next.words, *end = operand + next.size; operand != end; ++operand)
            words_.push_back(*operand);
    } else {
        words_.insert(words_.end(), {0, tag_of(next.code), next.size});
        words_.insert(words_.end(), next.words, next.words + next.size);
    }
}

bool command_list::next(command& out) {
    if (position_ == words_.size()) return false;
    const word* head = words_.data() + position_;
    out = gives_runs_ ? vertex_heads::all().leading_run(head, words_.data() + words_.size()) : command{};
    if (out.size == 0)
        out = *head != 0 ? unpacked(head) : command{static_cast<op>(head[1]), head[2], head + 3};
    position_ = out.words + out.size - words_.data();
    return true;
}

}  // namespace rastersim
