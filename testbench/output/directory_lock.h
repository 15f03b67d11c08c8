#pragma once

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <filesystem>

namespace rastersim {

/// An advisory lock that ends with its process. On a file system without locks it is neither held nor busy.
class directory_lock {
public:
    enum mode { wait = LOCK_EX, attempt = LOCK_EX | LOCK_NB };

    directory_lock(const std::filesystem::path& directory, mode how)
        : descriptor_(open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)),
          error_(flock(descriptor_, how) == 0 ? 0 : errno) {}
    directory_lock(const directory_lock&) = delete;
    directory_lock& operator=(const directory_lock&) = delete;
    ~directory_lock() { close(descriptor_); }

    bool held() const { return error_ == 0; }
    bool busy() const { return error_ == EWOULDBLOCK; }

private:
    int descriptor_;
    int error_;
};

}  // namespace rastersim
