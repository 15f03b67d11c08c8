#include "testbench/opengl/command_validation.h"

#include "testbench/opengl/gl_error.h"
#include "testbench/opengl/image_validation.h"
#include "testbench/opengl/state_variables.h"

namespace rastersim::opengl {
namespace {

const state_variable* find_property(const command& prefix) {
    const auto property = property_operands::from_command(prefix);
    return property ? find_variable(property->subject, property->name) : nullptr;
}

void validate_value_count(const command_spec& spec, const command& cmd) {
    const word actual = cmd.size - spec.min_words;
    const std::string& parameter = spec.operands.back().name;
    if (const std::optional<word> expected = get_value_count(cmd); expected && actual != *expected) {
        const std::string subject =
            spec.min_words > 0 ? format_enumerant(cmd.u(spec.min_words - 1)) : parameter;
        throw gl_error(GL_INVALID_VALUE, std::format("{} must have {} value{}, got {}", subject, *expected,
                                                     *expected == 1 ? "" : "s", actual));
    }
    require(actual % 3 == 0 || parameter != "rgb", GL_INVALID_VALUE,
            "rgb must have 3 values for each entry, got {} values", actual);
}

}  // namespace

void validate_structure(const command& cmd) {
    const command_spec& spec = *find_command(cmd.code);
    if (cmd.size < spec.min_words || cmd.size > spec.max_words) {
        throw gl_error(GL_INVALID_VALUE,
                       std::format("`{}` must have {} {} operand words, got {}", spec.usage(),
                                   cmd.size < spec.min_words ? "at least" : "at most",
                                   std::clamp(cmd.size, spec.min_words, spec.max_words), cmd.size));
    }
    if (spec.has_choices) validate_enumerants(cmd);
    if (spec.max_words == command_spec::longest) validate_value_count(spec, cmd);
    if (!is_geometry_command(cmd.code)) validate_image_command(cmd);
}

void validate_enumerants(const command& cmd) {
    const command_spec& spec = *find_command(cmd.code);
    if (!spec.has_choices) return;
    for (word index = 0; const operand_spec& operand : spec.operands) {
        if (operand.type == operand_spec::form::choice && index < cmd.size)
            require_enumerant(operand.find(cmd.u(index)) != nullptr, operand.name, cmd.u(index));
        index += operand.words();
    }
}

void validate_placement(op code, bool in_primitive) {
    require(in_primitive || code != op::end, GL_INVALID_OPERATION, "called without a matching begin");
    if ((get_flags(code) & command_flags::in_begin) == 0) require_outside_primitive(in_primitive);
}

void require_outside_primitive(bool in_primitive) {
    require(!in_primitive, GL_INVALID_OPERATION, "called inside begin/end");
}

const operand_spec* find_value_choices(const command& prefix) {
    const state_variable* property = find_property(prefix);
    return property != nullptr && property->choices ? &*property->choices : nullptr;
}

std::optional<word> get_value_count(const command& prefix) {
    if (prefix.code == op::load_matrix || prefix.code == op::mult_matrix) return 16;
    if (prefix.code == op::polygon_stipple) return 32;
    const state_variable* property = find_property(prefix);
    return property != nullptr ? std::optional(property->size) : std::nullopt;
}

}  // namespace rastersim::opengl
