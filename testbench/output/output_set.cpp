#include "testbench/output/output_set.h"

#include <unistd.h>

#include <cstdlib>
#include <optional>
#include <system_error>
#include <utility>

#include "models/core/error.h"
#include "models/core/text.h"
#include "testbench/output/directory_lock.h"

namespace rastersim {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view staging_prefix = ".rastersim-partial-";

fs::path resolved(const fs::path& file) {
    std::error_code unreachable;
    const fs::path absolute_path = fs::absolute(file, unreachable);
    const fs::path real = fs::weakly_canonical(absolute_path, unreachable);
    return unreachable ? absolute_path : real;
}

/// With no slash at its end, whether or not it exists.
fs::path resolved_directory(const fs::path& directory) {
    return (resolved(directory / ".") / "").parent_path();
}

[[noreturn]] void refuse_to_overwrite(const fs::path& input) {
    throw input_error(input, "is an input, and an output would overwrite it; choose another output path");
}

[[noreturn]] void fail_to_write(const fs::path& location, std::error_code cause) {
    throw std::system_error(cause, "cannot write " + location.string());
}

fs::path write_file(fs::path location, const fs::path& target, std::string_view content) {
    output_file file(location, target);
    file << content;
    file.close();
    return location;
}

}  // namespace

/// Locked while its command lives, so that a later command can tell what a killed one left behind.
class output_set::staging_directory {
public:
    explicit staging_directory(const path& directory) : parent(directory) {
        for (path missing = directory; !fs::exists(missing, error_) && !error_;
             missing = missing.parent_path())
            created_.push_back(missing);
        fs::create_directories(directory, error_);
        if (error_) fail_to_write(directory, error_);

        const directory_lock only_one_at_a_time(directory, directory_lock::wait);
        for (const fs::directory_entry& entry : fs::directory_iterator(directory, error_))
            if (entry.path().filename().string().starts_with(staging_prefix) &&
                directory_lock(entry.path(), directory_lock::attempt).held())
                fs::remove_all(entry.path(), error_);
        std::string name = directory / (std::string(staging_prefix) + "XXXXXX");
        if (!mkdtemp(name.data())) fail_to_write(directory, {errno, std::generic_category()});
        location = name;
        lock_.emplace(location, directory_lock::attempt);
    }
    ~staging_directory() {
        fs::remove_all(location, error_);
        for (const path& directory : created_)
            rmdir(directory.c_str());  // only if nothing was committed to it
    }

    path parent;
    path location;

private:
    std::error_code error_;
    std::vector<path> created_;
    std::optional<directory_lock> lock_;
};

output_set::output_set() = default;
output_set::~output_set() = default;

void output_set::protect(const path& input) {
    std::error_code unreachable;
    if (!fs::is_regular_file(input, unreachable)) return;
    if (is_output(input)) refuse_to_overwrite(input);
    inputs_.emplace(resolved(input), input);
}

bool output_set::is_input(const path& file) const {
    return inputs_.count(resolved(file)) != 0;
}

bool output_set::is_output(const path& file) const {
    return is_staged(resolved(file));
}

bool output_set::is_staged(const path& real) const {
    return staged_.count(real) != 0 || (unlisted_ && real.parent_path() == taken_directory_ &&
                                        fs::is_regular_file(unlisted_->location / real.filename()));
}

void output_set::require_free(const path& target) const {
    const path real = resolved(target);
    if (inputs_.count(real)) refuse_to_overwrite(inputs_.at(real));
    if (is_staged(real)) throw input_error(target, "two outputs have this name; choose another path for one");
}

output_set::staging_directory& output_set::staging_for(const path& directory) {
    for (staging_directory& staging : directories_)
        if (staging.parent == directory) return staging;
    return directories_.emplace_front(directory);  // so that the innermost directory is removed first
}

void output_set::take_directory(const path& directory) {
    taken_directory_ = resolved_directory(directory);
    unlisted_ = std::make_unique<staging_directory>(staging_for(taken_directory_).parent);
}

output_set::path output_set::stage(const path& target) {
    require_free(target);
    std::error_code unreachable;
    const fs::file_status status = fs::status(target, unreachable);
    if (fs::is_directory(status)) fail_to_write(target, make_error_code(std::errc::is_a_directory));
    if (fs::is_other(status)) return target;
    const path directory = resolved_directory(target.parent_path());
    const path real = directory == taken_directory_ ? directory / target.filename() : resolved(target);
    order_.push_back(real);
    return staged_[real] = (staging_for(real.parent_path()).location / target.filename()).string();
}

output_set::path output_set::scratch(const path& target, const std::string& suffix) {
    return staging_for(resolved(target).parent_path()).location / (target.filename().string() + suffix);
}

output_file& output_set::open(const path& target) {
    return open_.emplace_back(stage(target), target);
}

output_set::path output_set::write(const path& target, std::string_view content) {
    return write_file(stage(target), target, content);
}

output_set::path output_set::write_in_directory(const std::string& name, std::string_view content) {
    const path target = taken_directory_ / name;
    std::error_code absent;
    if (fs::exists(fs::symlink_status(target, absent)) || staged_.count(target) != 0) {
        require_free(target);
        if (!fs::is_regular_file(target, absent)) return write(target, content);
    }
    return write_file(unlisted_->location / name, target, content);
}

void output_set::close() {
    for (output_file& file : open_) file.close();
}

void output_set::commit() {
    close();
    const auto move = [](const path& from, const path& target) {
        std::error_code error;
        fs::rename(from, target, error);
        if (error) fail_to_write(target, error);
    };
    if (unlisted_)
        for (const path& file : fs::directory_iterator(unlisted_->location))
            move(file, taken_directory_ / file.filename());
    for (const std::string& target : std::exchange(order_, {})) move(staged_.at(target), target);
}

std::string with_final_names(std::string message) {
    const std::size_t start = message.find(staging_prefix);
    const std::size_t end = message.find('/', start);
    return end == std::string::npos ? message : message.erase(start, end + 1 - start);
}

}  // namespace rastersim
