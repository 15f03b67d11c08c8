#include "models/core/count_list.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <string>
#include <system_error>
#include <utility>

namespace rastersim {
namespace {

constexpr std::size_t page_counts = 512;
constexpr std::size_t page_bytes = page_counts * sizeof(std::uint64_t);

}  // namespace

/// Holds the pages of all of a process's lists.
class page_file {
public:
    page_file() {
        const char* const chosen = std::getenv("TMPDIR");
        directory_ = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
        std::string name = directory_ + "/rastersim-frames-XXXXXX";
        descriptor_ = mkostemp(name.data(), O_CLOEXEC);
        if (descriptor_ < 0) fail();
        unlink(name.c_str());
    }
    page_file(const page_file&) = delete;
    ~page_file() { close(descriptor_); }

    static std::shared_ptr<page_file> shared() {
        static std::weak_ptr<page_file> in_use;
        std::shared_ptr<page_file> file = in_use.lock();
        if (!file || file->owner_ != getpid()) in_use = file = std::make_shared<page_file>();
        return file;
    }

    /// The first of that many pages. They take no room until they are written.
    std::size_t reserve(std::size_t pages) { return std::exchange(reserved_, reserved_ + pages); }
    void write(std::size_t page, const void* counts) { move(pwrite, page, static_cast<const byte*>(counts)); }
    void read(std::size_t page, void* counts) { move(pread, page, static_cast<byte*>(counts)); }

private:
    template <class Call, class Bytes>
    void move(Call call, std::size_t page, Bytes* bytes) {
        for (std::size_t done = 0; done < page_bytes;) {
            const auto moved = call(descriptor_, bytes + done, page_bytes - done, page * page_bytes + done);
            if (moved <= 0) fail();
            done += moved;
        }
    }
    [[noreturn]] void fail() const {
        const int cause = errno;
        throw std::system_error(
            cause, std::generic_category(),
            "cannot keep the results of each frame in " + directory_ + " (set TMPDIR to move them)");
    }

    std::string directory_;
    int descriptor_;
    pid_t owner_ = getpid();  ///< a forked child reads its parent's lists, but starts a file for its own
    std::size_t reserved_ = 0;
};

/// Counts that are only ever added to. Full pages lie in runs of 1, 2, 4... pages of the file.
class count_list::storage {
public:
    std::size_t size() const { return pages_ * page_counts + newest_.size(); }

    std::uint64_t at(std::size_t index) {
        const std::size_t page = index / page_counts;
        if (page == pages_) return newest_[index % page_counts];
        if (page != page_read_) {
            read_.resize(page_counts);
            file_->read(get_offset(page), read_.data());
            page_read_ = page;
        }
        return read_[index % page_counts];
    }

    void add(std::uint64_t count) {
        if (newest_.size() == page_counts) {
            if (!file_) file_ = page_file::shared();
            if (get_run(pages_) == runs_.size()) runs_.push_back(file_->reserve(pages_ + 1));
            file_->write(get_offset(pages_), newest_.data());
            ++pages_;
            newest_.clear();
        }
        newest_.push_back(count);
    }

private:
    static std::size_t get_run(std::size_t page) { return std::bit_width(page + 1) - 1; }
    std::size_t get_offset(std::size_t page) const {
        return runs_[get_run(page)] + page + 1 - (std::size_t{1} << get_run(page));
    }

    std::shared_ptr<page_file> file_;
    std::vector<std::size_t> runs_;
    std::size_t pages_ = 0;
    std::vector<std::uint64_t> newest_;
    std::vector<std::uint64_t> read_;
    std::size_t page_read_ = never;
};

count_list::count_list(const std::vector<std::uint64_t>& counts) {
    for (const std::uint64_t count : counts) push_back(count);
}

std::uint64_t count_list::operator[](std::size_t index) const {
    return index < stored_ ? storage_->at(index) : 0;
}

void count_list::push_back(std::uint64_t count) {
    if (count != 0) {
        if (!storage_ || storage_->size() != stored_) {  // a copy has gone on, or this list was cut short
            auto own = std::make_shared<storage>();
            for (std::size_t i = 0; i < stored_; ++i) own->add(storage_->at(i));
            storage_ = std::move(own);
        }
        for (; stored_ <= size_; ++stored_) storage_->add(stored_ == size_ ? count : 0);
    }
    ++size_;
}

void count_list::resize(std::size_t size) {
    size_ = size;
    stored_ = std::min(stored_, size);
}

std::vector<std::uint64_t> count_list::unpacked() const {
    std::vector<std::uint64_t> counts(size_);
    for (std::size_t i = 0; i < size_; ++i) counts[i] = (*this)[i];
    return counts;
}

}  // namespace rastersim
