#pragma once

#include <GL/gl.h>

#include <algorithm>
#include <array>

#include "models/protocol/command.h"
#include "models/protocol/gl_limits.h"

namespace rastersim::opengl {

using four_values = std::array<double, 4>;

/// The attributes that the next vertex takes, each kept as the command that last set it.
class current_attributes {
public:
    /// The coordinates of layer i are `tex_coord` + i.
    enum kind : word {
        normal,
        color,
        index,
        edge_flag,
        secondary_color,
        fog_coord,
        tex_coord,
        count = tex_coord + limits::texture_layers
    };

    current_attributes() {
        for (word layer = 1; layer < limits::texture_layers; ++layer)
            setters_[tex_coord + layer] = {op::multi_tex_coord, 2, {GL_TEXTURE0 + layer}};
    }

    /// Returns whether the command sets an attribute.
    bool apply(const command& cmd) {
        switch (cmd.code) {
            case op::normal: return store(normal, cmd);
            case op::color:
            case op::color_packed: return store(color, cmd);
            case op::index: return store(index, cmd);
            case op::tex_coord: return store(tex_coord, cmd);
            case op::edge_flag: return store(edge_flag, cmd);
            case op::secondary_color: return store(secondary_color, cmd);
            case op::fog_coord: return store(fog_coord, cmd);
            case op::multi_tex_coord:
                return store(static_cast<kind>(tex_coord + (cmd.u(0) - GL_TEXTURE0) % limits::texture_layers),
                             cmd);
            default: return false;
        }
    }

    command get_setter(kind attribute) const {
        const stored_command& last = setters_[attribute];
        return {last.code, last.size, last.words.data()};
    }

    four_values get_values(kind attribute) const {
        const command last = get_setter(attribute);
        if (last.code == op::edge_flag) return {static_cast<double>(last.u(0))};
        if (last.code == op::multi_tex_coord) return {last.f(1), last.f(2), last.f(3), last.f(4, 1)};
        if (last.code != op::color_packed) return {last.f(0), last.f(1), last.f(2), last.f(3, 1)};
        const auto channel = [&](int i) { return static_cast<float>(last.u(0) >> (8 * i) & 255) / 255; };
        return {channel(0), channel(1), channel(2), channel(3)};
    }

    /// Restores `saved`, and writes the commands that do so.
    void revert(const current_attributes& saved, command_sink& sink) {
        for (word i = 0; i < count; ++i) {
            if (setters_[i] == saved.setters_[i]) continue;
            const auto attribute = static_cast<kind>(i);
            if (get_values(attribute) != saved.get_values(attribute)) sink.write(saved.get_setter(attribute));
        }
        *this = saved;
    }

private:
    struct stored_command {
        op code;
        word size;
        std::array<word, 5> words;
        bool operator==(const stored_command&) const = default;
    };

    bool store(kind attribute, const command& cmd) {
        stored_command& last = setters_[attribute];
        last.code = cmd.code;
        last.size = std::min<word>(cmd.size, last.words.size());
        std::copy_n(cmd.words, last.size, last.words.begin());
        return true;
    }

    std::array<stored_command, count> setters_{{{op::normal, 3, {0, 0, to_word(1.F)}},
                                                {op::color_packed, 1, {~word{0}}},
                                                {op::index, 1, {to_word(1.F)}},
                                                {op::edge_flag, 1, {1}},
                                                {op::secondary_color, 3, {}},
                                                {op::fog_coord, 1, {}},
                                                {op::tex_coord, 1, {}}}};
};

}  // namespace rastersim::opengl
