#include "models/host/vertex_buffer_driver.h"

#include <algorithm>
#include <utility>

namespace rastersim {
namespace {

/// A draw's commands are longer than its buffers, since they repeat shared vertices. The bounds keep a draw
/// that cannot fit from taking the simulator's memory.
constexpr std::size_t max_run_words_per_stored_word = 32;
constexpr std::size_t max_buffered_run_words = std::size_t{1} << 27;

template <class Kind>
std::uint64_t make_buffer_key(Kind kind, word buffer) {
    return std::uint64_t{static_cast<word>(kind)} << 32 | buffer;
}

std::vector<word> pack_indices(std::span<const word> indices, word index_bytes) {
    if (index_bytes == sizeof(word)) return {std::from_range, indices};
    std::vector<word> words(divide_up<std::size_t>(indices.size(), 2));
    for (std::size_t i = 0; i < indices.size(); ++i) words[i / 2] |= indices[i] << (i % 2 * 16);
    return words;
}

}  // namespace

vertex_buffer_driver::vertex_buffer_driver(component& host, command_source& source, word capacity_bytes)
    : source_(source),
      max_run_words_(
          std::min(capacity_bytes / sizeof(word) * max_run_words_per_stored_word, max_buffered_run_words)),
      heap_(capacity_bytes / sizeof(word)),
      unbuffered_count_(&host, "unbuffered_draws",
                        "Draws from a vertex buffer or display list whose vertices had to cross the bus") {}

bool vertex_buffer_driver::next(command& out) {
    for (;;) {
        if (added_.next(out)) return true;
        if (unbuffered_run_) {
            out = *std::exchange(unbuffered_run_, std::nullopt);
            return true;
        }
        if (following_) {
            out = *std::exchange(following_, std::nullopt);
        } else if (has_source_ended_ || !source_.next(out)) {
            return false;
        }
        if (out.code == op::begin || out.code == op::end) is_in_primitive_ = out.code == op::begin;
        if (out.code == op::swap_buffers) heap_.end_frame();
        if (out.code != op::vertex_buffer || !is_in_primitive_) return true;
        replace_draw({out.u(0), out.u(1), out.u(2), out.u(3), out.u(4)});
    }
}

void vertex_buffer_driver::replace_draw(const buffer_binding& binding) {
    added_.clear();
    read_run();
    if (run_.empty()) return;
    if (following_ && following_->code == op::end &&
        (vertices_.assign(run_) ? put_array_draw(binding) : put_run_draw(binding)))
        return;
    ++unbuffered_count_;
    const auto size = static_cast<word>(run_.size());
    run_.resize(run_.size() + longest_attribute);  // the host copies each command as if it were that long
    unbuffered_run_ = {op::vertex_run, size, run_.data()};
}

void vertex_buffer_driver::read_run() {
    run_.clear();
    for (command next; run_.size() <= max_run_words_;) {
        has_source_ended_ = !source_.next(next);
        if (has_source_ended_) return;
        if (next.code != op::vertex_run && !belongs_to_vertex(next.code)) {
            following_ = next;
            return;
        }
        if (next.code != op::vertex_run) {
            next.size = std::min(next.size, longest_attribute);
            run_.push_back(get_head(next));
        }
        run_.insert(run_.end(), next.words, next.words + next.size);
    }
}

bool vertex_buffer_driver::put_array_draw(const buffer_binding& binding) {
    const bool is_indexed = !vertices_.indices.empty();
    word first = std::min(binding.first, ~vertices_.count);
    word last = first + vertices_.count - 1;
    if (is_indexed) {
        const auto [min_index, max_index] = std::ranges::minmax(vertices_.indices);
        first = min_index;
        last = max_index;
    }
    vertex_heap::allocation* const allocation =
        heap_.reserve({make_buffer_key(buffer_kind::vertices, binding.buffer), binding.version,
                       vertices_.format, vertices_.vertex_words, first, std::uint64_t{last - first} + 1});
    if (allocation == nullptr || !update_vertices(*allocation, first)) return false;

    // Index 0 may lie before the allocation, so this address wraps.
    const word origin =
        allocation->address + ((is_indexed ? 0 : first) - allocation->first) * vertices_.vertex_words;
    vertex_draw draw{origin * word{sizeof(word)}, vertices_.count, 0, 0};
    if (is_indexed) {
        draw.index_bytes = last <= 0xffff ? 2 : 4;
        // Indices in the program's memory are uploaded for each draw.
        const word version = binding.index_buffer != 0 ? binding.index_version : ++streamed_index_version_;
        const std::optional<word> address = store_words(buffer_kind::indices, binding.index_buffer, version,
                                                        0, pack_indices(vertices_.indices, draw.index_bytes));
        if (!address) return false;
        draw.index_address = *address;
    }
    put_fetch(vertices_.format, draw);
    return true;
}

bool vertex_buffer_driver::update_vertices(vertex_heap::allocation& allocation, word first) {
    const word vertex_words = vertices_.vertex_words;
    word* const copy = get_copy(allocation);
    bool is_consistent = true;
    changed_elements_.clear();
    for (word i = 0; i < vertices_.count; ++i) {
        const word element =
            (vertices_.indices.empty() ? first + i : vertices_.indices[i]) - allocation.first;
        const std::span vertex(&vertices_.words[std::size_t{i} * vertex_words], vertex_words);
        const std::span stored(copy + std::size_t{element} * vertex_words, vertex_words);
        const std::uint64_t last_use =
            std::exchange(allocation.element_reservations[element], allocation.last_reservation);
        if (last_use != 0 && std::ranges::equal(vertex, stored)) continue;
        is_consistent = last_use != allocation.last_reservation;
        if (!is_consistent) break;
        std::ranges::copy(vertex, stored.begin());
        changed_elements_.push_back(element);
    }
    std::ranges::sort(changed_elements_);
    for (std::size_t start = 0, end = 0; start < changed_elements_.size(); start = end) {
        for (++end;
             end < changed_elements_.size() && changed_elements_[end] == changed_elements_[end - 1] + 1;)
            ++end;
        put_upload(allocation.address + changed_elements_[start] * vertex_words,
                   static_cast<word>(end - start) * vertex_words);
    }
    return is_consistent;
}

bool vertex_buffer_driver::put_run_draw(const buffer_binding& binding) {
    const std::optional<word> address =
        store_words(buffer_kind::run, binding.buffer, binding.version, binding.first, run_);
    if (address) put_fetch({}, {*address, static_cast<word>(run_.size()), 0, 0});
    return address.has_value();
}

std::optional<word> vertex_buffer_driver::store_words(buffer_kind kind, word buffer, word version, word first,
                                                      std::span<const word> words) {
    const auto word_count = static_cast<word>(words.size());
    vertex_heap::allocation* const allocation =
        heap_.reserve({make_buffer_key(kind, buffer), version, {}, word_count, first, 1});
    if (allocation == nullptr) return std::nullopt;
    const std::span stored(get_copy(*allocation), word_count);
    if (std::exchange(allocation->element_reservations.front(), allocation->last_reservation) == 0 ||
        !std::ranges::equal(words, stored)) {
        std::ranges::copy(words, stored.begin());
        put_upload(allocation->address, word_count);
    }
    return allocation->address * word{sizeof(word)};
}

word* vertex_buffer_driver::get_copy(const vertex_heap::allocation& allocation) {
    memory_copy_.resize(
        std::max<std::size_t>(memory_copy_.size(), allocation.address + allocation.get_words()));
    return &memory_copy_[allocation.address];
}

void vertex_buffer_driver::put_upload(word address, word word_count) {
    added_.write(to_command(op::upload_vertices, vertex_upload{address * word{sizeof(word)}, word_count}));
    added_.write({op::data, word_count, &memory_copy_[address]});
}

void vertex_buffer_driver::put_fetch(std::span<const word> format, const vertex_draw& draw) {
    if (!std::ranges::equal(format, card_format_)) {
        card_format_.assign_range(format);
        added_.write({op::vertex_format, static_cast<word>(format.size()), format.data()});
    }
    added_.write(to_command(op::fetch_vertices, draw));
}

}  // namespace rastersim
