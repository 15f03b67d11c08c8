#pragma once

#include <string>

#include "models/core/rgb_image.h"

namespace rastersim {

/// The bytes of a PNG file.
std::string encode_png(const rgb_image& image);
/// Whether `file` has the chunk layout and zlib header that encode_png gives.
bool matches_png_encoder(std::string_view file);

}  // namespace rastersim
