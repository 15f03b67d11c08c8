#pragma once

#include <map>
#include <vector>

#include "models/protocol/command.h"
#include "models/protocol/gl_limits.h"

namespace rastersim {

/// One block's share of the OpenGL state, with the attribute stack and the contexts that are not current.
/// State::restore(const State& saved, word groups) takes back the groups that push_attrib named.
template <class State>
class attribute_stack {
public:
    static constexpr std::size_t depth = limits::attribute_stack;

    State& operator*() { return current_.state; }
    const State& operator*() const { return current_.state; }
    State* operator->() { return &current_.state; }
    const State* operator->() const { return &current_.state; }

    /// Returns whether the command was one of the four that this class handles.
    bool apply(const command& next) {
        auto& saved = current_.saved;
        switch (next.code) {
            case op::push_attrib:
                if (saved.size() < depth) saved.emplace_back(current_.state, next.u(0));
                return true;
            case op::pop_attrib:
                if (saved.empty()) return true;
                current_.state.restore(saved.back().first, saved.back().second);
                saved.pop_back();
                return true;
            case op::context:
                others_[id_] = std::move(current_);
                id_ = next.u(0);
                current_ = std::move(others_[id_]);
                others_.erase(id_);
                return true;
            case op::delete_context: others_.erase(next.u(0)); return true;
            default: return false;
        }
    }

private:
    struct gl_context {
        State state;
        std::vector<std::pair<State, word>> saved;
    };
    gl_context current_;
    word id_ = 0;
    std::map<word, gl_context> others_;
};

}  // namespace rastersim
