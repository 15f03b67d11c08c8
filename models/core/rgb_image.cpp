#include "models/core/rgb_image.h"

#include <isa-l/crc.h>

namespace rastersim {

word extend_crc32(word crc, const void* data, std::size_t bytes) {
    return crc32_gzip_refl(crc, static_cast<const byte*>(data), bytes);
}

}  // namespace rastersim
