#pragma once

#include <optional>
#include <string>

namespace rastersim {

/// How two PNG files differ, such as "12 pixels changed (0.1%), by at most 3 of 255". Empty if they show the
/// same, and nothing if one cannot be read.
std::optional<std::string> image_difference(const std::string& first, const std::string& second);

}  // namespace rastersim
