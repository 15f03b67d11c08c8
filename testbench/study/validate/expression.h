#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace rastersim {

using name_lookup = std::function<double(const std::string& name)>;

/// Evaluates names and numbers joined by + - * / and parentheses. Throws input_error for bad syntax.
double evaluate_expression(std::string_view text, const name_lookup& get_value);

}  // namespace rastersim
