#include "models/memory/storage.h"

#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <string>
#include <system_error>

namespace rastersim {

storage::storage(std::uint64_t bytes) : size_(bytes) {
    void* mapped = mmap(nullptr, bytes + block_bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapped == MAP_FAILED) {
        throw std::system_error(errno, std::generic_category(),
                                "cannot map a memory of " + std::to_string(bytes) + " bytes");
    }
    bytes_ = static_cast<byte*>(mapped);
}

void storage::prefer_large_pages(std::uint64_t bytes) {
    madvise(bytes_, std::min(bytes, size_), MADV_HUGEPAGE);  // only advice
}

storage::~storage() {
    munmap(bytes_, size_ + block_bytes);
}

}  // namespace rastersim
