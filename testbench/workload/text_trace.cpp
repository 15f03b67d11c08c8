#include "testbench/workload/text_trace.h"

#include <algorithm>
#include <format>
#include <map>
#include <utility>

#include "models/core/error.h"
#include "testbench/opengl/buffer_ids.h"
#include "testbench/opengl/gl_error.h"
#include "testbench/workload/bezier_maps.h"
#include "testbench/workload/host_library.h"
#include "testbench/workload/trace/files.h"
#include "testbench/workload/trace/host_commands.h"
#include "testbench/workload/trace/text_reader.h"

namespace rastersim {
namespace {

constexpr std::size_t max_nesting_depth = 64;
constexpr std::size_t max_stored_words = std::size_t{1} << 28;
/// Nested lists can describe more than any run could finish.
constexpr std::size_t max_replays_in_frame = 100'000'000;
constexpr std::size_t replays_for_include = 1000;

struct source_location {
    word file = 0;
    word line = 0;
};

/// Each command is its code, its size, its source_location and its operands.
using stored_commands = std::vector<word>;
constexpr std::size_t stored_head = 4;

/// A file being read, or stored commands being replayed.
struct trace_level {
    std::unique_ptr<text_reader> reader;
    word file = 0;
    std::shared_ptr<const stored_commands> stored;
    word passes = 0;
    word pass = 0;
    std::size_t at = 0;
    std::size_t replays_before_pass = 0;
};

/// A display list or the body of a repeat, up to its end.
struct open_block {
    source_location start;
    word number = 0;  ///< of the list, or of repeats
    bool execute = false;
    int inner_repeats = 0;
    stored_commands commands;
};

struct list_state {
    word base = 0;

    void restore(const list_state& saved, word groups) {
        if ((groups & GL_LIST_BIT) != 0) base = saved.base;
    }
};

class text_trace : public workload {
public:
    text_trace(std::unique_ptr<std::istream> input, const std::string& name) : files_{name} {
        push_file(std::move(input), name);
    }

    bool next(command& out) override {
        while (true) {
            if (expanded_ && (at_once_.next(out) || (!list_ && expansion_.next(out)))) return true;
            expanded_ = false;
            if (!fetch(out)) return finish();
            if (repeat_ && get_host_op(out) != host_op::include) {
                add_to_repeat(out);
            } else if (list_ && is_compiled(out)) {
                compile(out);
            } else if (is_for_host(out) || maps_.observe(out)) {
                run(out);
            } else {
                if (out.code == op::swap_buffers) replays_before_frame_ = replays_;
                list_state_.apply(out);
                return true;
            }
        }
    }

    std::optional<double> progress() const override {
        const std::optional<double> read = levels_.front().reader->progress();
        if (!read || levels_.size() < 2 || levels_[1].passes < 2) return read;
        return *read * levels_[1].pass / levels_[1].passes;
    }
    std::string where() const override {
        const source_location at = get_location();
        return std::format("{}:{}", names_[at.file], at.line);
    }
    std::vector<std::string> files() const override { return {files_.begin(), files_.end()}; }

private:
    source_location get_location() const {
        const trace_level& top = levels_.back();
        return top.reader && !has_error_location_
                   ? source_location{top.file, static_cast<word>(top.reader->line())}
                   : replayed_;
    }

    bool fetch(command& out) {
        for (;; levels_.pop_back()) {
            trace_level& top = levels_.back();
            if (top.reader ? top.reader->next(out) : replay(top, out)) return true;
            if (levels_.size() == 1) return false;
        }
    }

    bool replay(trace_level& level, command& out) {
        if (level.at == level.stored->size()) {
            if (++level.pass == level.passes) return false;
            level.at = 0;
            // A pass that ended no frame tells how much the rest will give.
            const std::size_t start = std::exchange(level.replays_before_pass, replays_);
            if (level.pass > 1 && start > replays_before_frame_)
                require_capacity((replays_ - start) * (level.passes - level.pass));
        }
        const word* head = level.stored->data() + level.at;
        out = {static_cast<op>(head[0]), head[1], head + stored_head};
        replayed_ = {head[2], head[3]};
        level.at += stored_head + out.size;
        count_replays(1);
        return true;
    }

    void count_replays(std::size_t more) {
        require_capacity(more);
        replays_ += more;
    }

    void require_capacity(std::size_t replays) const {
        if (replays_ - replays_before_frame_ + replays > max_replays_in_frame) {
            throw input_error(
                std::format("repeats, lists and includes must expand to at most 100 million commands in one "
                            "frame, got at least {}",
                            replays_ - replays_before_frame_ + replays));
        }
    }

    bool finish() {
        if (list_ || repeat_) {
            replayed_ = (repeat_ ? repeat_ : list_)->start;
            has_error_location_ = true;
            throw input_error(repeat_ ? std::format("repeat {}: no matching `end_repeat`", repeat_->number)
                                      : std::format("new_list {}: no matching `end_list`", list_->number));
        }
        library_.check_end();
        return false;
    }

    /// As in OpenGL, a list keeps calls and evaluators as they are, but holds what arrays and shapes gave
    /// when it was made.
    static bool is_compiled(const command& cmd) {
        const host_op code = get_host_op(cmd);
        return !is_for_host(cmd) || bezier_maps::knows(cmd) || code == host_op::call_list ||
               code == host_op::call_lists || code == host_op::list_base;
    }

    void compile(const command& cmd) {
        list_buffers_.compile(cmd, [this](const command& stored) { store(*list_, stored); });
    }

    void store(open_block& block, const command& cmd) {
        const source_location at = get_location();
        store(block.commands, cmd, at);
        if (const std::size_t word_count = listed_words_ + block.commands.size();
            word_count > max_stored_words) {
            throw input_error(
                std::format("lists and repeats must hold at most 1 GB of commands, got {} bytes",
                            word_count * sizeof(word)));
        }
    }

    static void store(stored_commands& commands, const command& cmd, source_location at) {
        commands.insert(commands.end(), {tag_of(cmd.code), cmd.size, at.file, at.line});
        commands.insert(commands.end(), cmd.words, cmd.words + cmd.size);
    }

    void add_to_repeat(const command& cmd) {
        if (get_host_op(cmd) == host_op::repeat) ++repeat_->inner_repeats;
        if (get_host_op(cmd) != host_op::end_repeat || repeat_->inner_repeats-- > 0)
            return store(*repeat_, cmd);
        play(std::make_shared<stored_commands>(std::move(repeat_->commands)), repeat_->number);
        repeat_.reset();
    }

    void run(const command& cmd) {
        switch (get_host_op(cmd)) {
            case host_op::include: return include(path_operand(cmd));
            case host_op::repeat: repeat_ = {get_location(), cmd.u(0), true, 0, {}}; return;
            case host_op::end_repeat: throw input_error("end_repeat: called without a matching `repeat`");
            case host_op::new_list:
                if (list_) {
                    throw input_error(std::format("new_list: list {} starts before the `end_list` of list {}",
                                                  cmd.u(0), list_->number));
                }
                list_ = {get_location(), cmd.u(0), cmd.u(1) == GL_COMPILE_AND_EXECUTE, 0, {}};
                list_buffers_ = opengl::list_buffers(++compiled_list_count_);
                return;
            case host_op::end_list: return end_list();
            case host_op::call_list:
                if (lists_.count(cmd.u(0)) == 0)
                    throw input_error(std::format("call_list: list {} is undefined", cmd.u(0)));
                return play(lists_[cmd.u(0)], 1);
            case host_op::call_lists: return call_lists(cmd);
            case host_op::list_base: list_state_->base = cmd.u(0); return;
            case host_op::delete_lists: return delete_lists(cmd.u(0), cmd.u(1));
            default: return expand(cmd);
        }
    }

    void expand(const command& cmd) {
        at_once_.clear();
        expansion_.clear();
        try {
            is_compiled(cmd) ? maps_.run(cmd) : library_.run(cmd, expansion_, at_once_);
        } catch (const opengl::gl_error& error) {
            throw input_error(get_spec(cmd.code).name, error.what());
        }
        for (command each; list_ && expansion_.next(each);) compile(each);
        expanded_ = true;
    }

    void end_list() {
        if (!list_) throw input_error("end_list: called without a matching `new_list`");
        delete_lists(list_->number, 1);
        listed_words_ += list_->commands.size();
        const auto& commands = lists_[list_->number] =
            std::make_shared<stored_commands>(std::move(list_->commands));
        if (list_->execute) play(commands, 1);
        list_.reset();
    }

    /// Text is drawn this way, so a number with no list is skipped.
    void call_lists(const command& cmd) {
        const word values = cmd.u(1) >= GL_2_BYTES ? cmd.u(1) - GL_2_BYTES + 2 : 1;  // in each number
        if (std::uint64_t{cmd.u(0)} * values != cmd.size - 2)
            throw input_error(std::format("call_lists: lists must have {} values for count {}, got {}",
                                          std::uint64_t{cmd.u(0)} * values, cmd.u(0), cmd.size - 2));
        auto calls = std::make_shared<stored_commands>();
        for (word i = 2; i < cmd.size;) {
            word list = 0;
            for (const word end = i + values; i < end; ++i) list = (list << 8) + cmd.u(i);
            list += list_state_->base;
            if (lists_.count(list) != 0)
                store(*calls, {static_cast<op>(host_op::call_list), 1, &list}, get_location());
        }
        play(calls, 1);
    }

    void delete_lists(word first, word count) {
        for (auto list = lists_.lower_bound(first); list != lists_.end() && list->first - first < count;) {
            listed_words_ -= list->second->size();
            list = lists_.erase(list);
        }
    }

    void include(const std::string& path) {
        check_nesting();
        count_replays(replays_for_include);
        push_file(open_input(path), path);
    }

    void push_file(std::unique_ptr<std::istream> input, const std::string& name) {
        const auto file = static_cast<word>(std::find(names_.begin(), names_.end(), name) - names_.begin());
        if (file == names_.size()) names_.push_back(name);
        levels_.push_back(
            {std::make_unique<text_reader>(std::move(input), name, files_), file, nullptr, 0, 0, 0});
    }

    void play(std::shared_ptr<const stored_commands> commands, word passes) {
        check_nesting();
        if (passes > 0 && !commands->empty())
            levels_.push_back({nullptr, 0, std::move(commands), passes, 0, 0});
    }

    void check_nesting() const {
        if (levels_.size() > max_nesting_depth) {
            throw input_error(std::format(
                "includes, lists and repeats must nest at most {} deep, got {}; check for recursion",
                max_nesting_depth, levels_.size()));
        }
    }

    std::set<std::string> files_;
    std::vector<std::string> names_;
    std::vector<trace_level> levels_;
    source_location replayed_;
    bool has_error_location_ = false;  ///< an error belongs to `replayed_`, wherever the reader is
    std::size_t replays_ = 0;
    std::size_t replays_before_frame_ = 0;

    std::optional<open_block> repeat_;
    std::optional<open_block> list_;
    std::map<word, std::shared_ptr<const stored_commands>> lists_;
    opengl::list_buffers list_buffers_;
    word compiled_list_count_ = 0;
    std::size_t listed_words_ = 0;
    attribute_stack<list_state> list_state_;

    host_library library_{files_};
    command_list at_once_;
    command_list expansion_;
    bezier_maps maps_{expansion_};
    bool expanded_ = false;
};

}  // namespace

std::unique_ptr<workload> open_text_trace(std::unique_ptr<std::istream> input, const std::string& name) {
    return std::make_unique<text_trace>(std::move(input), name);
}

}  // namespace rastersim
