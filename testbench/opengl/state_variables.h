#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "models/protocol/command_table.h"
#include "models/protocol/gl_limits.h"
#include "testbench/opengl/current_attributes.h"
#include "testbench/opengl/library_commands.h"

namespace rastersim::opengl {

/// One row of OpenGL's state tables: how the state is set, validated, saved and queried.
struct state_variable {
    enum class value_type { integer, bits, boolean, real, color, clamped_color };
    /// For `operand`: the command names the variable, and the values follow.
    static constexpr int by_name = -1;

    GLenum subject = 0;  ///< the light, face, coordinate or target; 0 for what glGet reads
    GLenum name = 0;
    value_type type = value_type::integer;
    word size = 1;
    four_values initial{};
    GLbitfield groups = 0;  ///< of glPushAttrib
    op setter = op::end_of_stream;
    int operand = by_name;  ///< the index of the first value in that command
    double minimum = -std::numeric_limits<double>::infinity();
    double maximum = std::numeric_limits<double>::infinity();
    std::optional<operand_spec> choices;
    bool is_in_model = true;
    /// Each texture layer has its own value.
    bool is_per_layer = false;
    std::size_t index = 0;  ///< of its first value among those of all variables

    word get_layer_count() const { return is_per_layer ? limits::texture_layers : 1; }
    bool is_color() const { return type == value_type::color || type == value_type::clamped_color; }
    /// The values in `cmd` from word `first` on. Throws gl_error if they are invalid.
    four_values read_values(const command& cmd, word first) const;
};

/// Every variable, with the values of a new context.
std::vector<state_variable> make_state_table();

/// Null if there is none.
const state_variable* find_variable(GLenum subject, GLenum name);
/// Throws gl_error unless `setter` sets such a variable.
const state_variable& get_variable(op setter, GLenum subject, GLenum name);

/// The operands of `light`, `fog` and the other commands that name the variable to set.
struct property_operands {
    /// `cmd` needs to hold only the operands before the values.
    static std::optional<property_operands> from_command(const command& cmd);

    GLenum subject;
    GLenum name;
    word first_value;
};

/// The values of all variables.
class state_values {
public:
    state_values();

    four_values& operator[](const state_variable& variable) { return values_[get_index(variable)]; }
    four_values& at(GLenum subject, GLenum name) { return (*this)[*find_variable(subject, name)]; }
    double& operator[](GLenum name) { return at(0, name)[0]; }
    int get_integer(GLenum name) const;
    word get_active_layer() const { return static_cast<word>(values_.front()[0]) - GL_TEXTURE0; }
    bool is_enabled(GLenum capability) const { return get_integer(capability) != 0; }

    /// Stores the values of a command that has them at fixed positions; other commands change nothing.
    void store_operands(const command& cmd);
    /// The operands with which such a command would set the current values.
    std::vector<word> get_operands(op code) const;
    /// Writes the commands that give a context with an identity modelview matrix the values in `groups`.
    void write_commands(GLbitfield groups, command_sink& sink) const;
    void restore(const state_values& saved, GLbitfield groups);

private:
    std::size_t get_index(const state_variable& variable) const {
        return variable.index + (variable.is_per_layer ? get_active_layer() : 0);
    }
    void write_command(const state_variable& variable, const four_values& values, command_sink& sink) const;

    std::vector<four_values> values_;  ///< GL_ACTIVE_TEXTURE comes first
};

}  // namespace rastersim::opengl
