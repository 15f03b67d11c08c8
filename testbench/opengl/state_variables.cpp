#include "testbench/opengl/state_variables.h"

#include <unordered_map>
#include <utility>

#include "models/core/text.h"
#include "models/graphics/image/color.h"
#include "testbench/opengl/gl_error.h"
#include "testbench/opengl/typed_array.h"

namespace rastersim::opengl {
namespace {

std::uint64_t make_variable_key(GLenum subject, GLenum name) {
    return std::uint64_t{subject} << 32 | name;
}

struct variable_index {
    std::vector<state_variable> all = make_state_table();
    std::unordered_map<std::uint64_t, const state_variable*> by_name;
    /// Those that each command sets by position.
    std::vector<std::vector<const state_variable*>> by_command{tag_of(to_op(library_op::prioritize_texture)) +
                                                               1};

    variable_index() {
        for (std::size_t next_index = 0; state_variable& variable : all) {
            variable.index = std::exchange(next_index, next_index + variable.get_layer_count());
            by_name[make_variable_key(variable.subject, variable.name)] = &variable;
            if (variable.operand != state_variable::by_name)
                by_command[tag_of(variable.setter)].push_back(&variable);
        }
    }
};

const variable_index& get_variable_index() {
    // Never destroyed: programs call OpenGL from their exit handlers.
    static const auto* const index = new variable_index;
    return *index;
}

std::string describe_range(const state_variable& variable) {
    if (variable.minimum > 0 && variable.minimum < 1) return "greater than 0";
    if (std::isinf(variable.maximum)) return std::format("at least {}", variable.minimum);
    return std::format("from {} to {}{}", variable.minimum, variable.maximum,
                       variable.name == GL_SPOT_CUTOFF ? ", or 180" : "");
}

void validate_value(const state_variable& variable, double value) {
    const bool is_uniform_light = variable.name == GL_SPOT_CUTOFF && value == 180;
    if ((value < variable.minimum || value > variable.maximum) && !is_uniform_light) {
        const std::string parameter = variable.operand == state_variable::by_name
                                          ? format_enumerant(variable.name)
                                      : variable.name == GL_POINT_SIZE ? "size"
                                                                       : "width";
        throw gl_error(GL_INVALID_VALUE,
                       std::format("{} must be {}, got {}", parameter, describe_range(variable),
                                   format_number(static_cast<float>(value))));
    }
    if (is_one_of(variable.name, {GL_RGB_SCALE, GL_ALPHA_SCALE}) && variable.subject == GL_TEXTURE_ENV)
        require(value == 1 || value == 2 || value == 4, GL_INVALID_VALUE, "{} must be 1, 2 or 4, got {}",
                named{variable.name}, value);
    if (variable.choices && variable.choices->find(round_to<word>(value)) == nullptr)
        throw_enumerant_error(format_enumerant(variable.name) + " value", round_to<word>(value));
}

}  // namespace

four_values state_variable::read_values(const command& cmd, word first) const {
    four_values values{};
    for (word i = 0; i < size; ++i) {
        const bool is_float = operand == by_name || type == value_type::real || is_color();
        double value = is_float ? static_cast<double>(cmd.f(first + i)) : cmd.i(first + i);
        if (type == value_type::boolean) value = value != 0 ? 1 : 0;
        if (type == value_type::integer) value = round_to<int>(value);
        if (type == value_type::clamped_color) value = saturated(value);
        validate_value(*this, value);
        values[i] = value;
    }
    return values;
}

const state_variable* find_variable(GLenum subject, GLenum name) {
    const auto& by_name = get_variable_index().by_name;
    const auto found = by_name.find(make_variable_key(subject, name));
    return found != by_name.end() ? found->second : nullptr;
}

const state_variable& get_variable(op setter, GLenum subject, GLenum name) {
    if (const state_variable* found = find_variable(subject, name);
        found != nullptr && found->setter == setter)
        return *found;
    const bool is_valid_subject =
        std::ranges::any_of(get_variable_index().all, [&](const state_variable& variable) {
            return variable.setter == setter && variable.subject == subject;
        });
    if (!is_valid_subject) throw_enumerant_error(find_command(setter)->operands.front().name, subject);
    throw_enumerant_error(setter == op::enable ? "cap" : "pname", name);
}

std::optional<property_operands> property_operands::from_command(const command& cmd) {
    switch (cmd.code) {
        case op::light_model:
        case op::fog:
        case op::point_parameter:
        case op::pixel_transfer: return {{0, cmd.u(0), 1}};
        case op::light:
        case op::tex_gen:
        case op::tex_env: return {{cmd.u(0), cmd.u(1), 2}};
        case op::tex_parameter: return {{GL_TEXTURE, cmd.u(1), 2}};
        // A material command can set several variables, which all have the form of this one.
        case op::material: return {{GL_FRONT, cmd.u(1) == GL_AMBIENT_AND_DIFFUSE ? GL_DIFFUSE : cmd.u(1), 2}};
        default: return std::nullopt;
    }
}

state_values::state_values() {
    for (const state_variable& variable : get_variable_index().all)
        values_.insert(values_.end(), variable.get_layer_count(), variable.initial);
}

int state_values::get_integer(GLenum name) const {
    return round_to<int>(values_[get_index(*find_variable(0, name))][0]);
}

void state_values::store_operands(const command& cmd) {
    for (const state_variable* variable : get_variable_index().by_command[tag_of(cmd.code)])
        (*this)[*variable] = variable->read_values(cmd, variable->operand);
}

std::vector<word> state_values::get_operands(op code) const {
    std::vector<word> words;
    for (const state_variable* variable : get_variable_index().by_command[tag_of(code)]) {
        words.resize(std::max<std::size_t>(words.size(), variable->operand + variable->size));
        const bool is_float = variable->type == state_variable::value_type::real || variable->is_color();
        for (word i = 0; i < variable->size; ++i) {
            const double value = values_[variable->index][i];
            words[variable->operand + i] = is_float ? to_word(value) : to_word(round_to<int>(value));
        }
    }
    return words;
}

void state_values::write_commands(GLbitfield groups, command_sink& sink) const {
    for (const state_variable& variable : get_variable_index().all) {
        for (word layer = 0; (variable.groups & groups) != 0 && layer < variable.get_layer_count(); ++layer) {
            if (variable.is_per_layer) sink.put(op::active_texture, GL_TEXTURE0 + layer);
            write_command(variable, values_[variable.index + layer], sink);
        }
    }
}

void state_values::write_command(const state_variable& variable, const four_values& values,
                                 command_sink& sink) const {
    if (variable.setter == op::enable) {
        sink.put(values[0] != 0 ? op::enable : op::disable, variable.name);
    } else if (variable.setter == op::polygon_mode) {
        for (const int face : {0, 1})
            sink.put(op::polygon_mode, GL_FRONT + face, round_to<int>(values[face]));
    } else if (variable.setter == to_op(library_op::hint)) {
        sink.put(variable.setter, variable.name, round_to<int>(values[0]));
    } else if (variable.operand != state_variable::by_name) {
        sink.write(make_command(variable.setter, get_operands(variable.setter)));
    } else {
        std::vector<word> words;
        if (variable.subject != 0) words.push_back(variable.subject);
        if (variable.name != 0) words.push_back(variable.name);
        for (word i = 0; i < variable.size; ++i) words.push_back(to_word(values[i]));
        sink.write(make_command(variable.setter, words));
    }
}

void state_values::restore(const state_values& saved, GLbitfield groups) {
    for (const state_variable& variable : get_variable_index().all) {
        if ((variable.groups & groups) != 0)
            std::copy_n(&saved.values_[variable.index], variable.get_layer_count(), &values_[variable.index]);
    }
}

}  // namespace rastersim::opengl
