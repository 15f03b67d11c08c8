#include "testbench/workload/trace/binary_trace.h"

#include <zstd.h>

#include <algorithm>
#include <format>
#include <utility>

#include "models/core/error.h"
#include "models/protocol/command_table.h"
#include "models/protocol/vertex_run.h"
#include "testbench/output/output_file.h"
#include "testbench/workload/trace/files.h"
#include "testbench/workload/trace/text_values.h"

namespace rastersim {
namespace {

constexpr word signature[] = {0x4D495352, 0x5A444D43};
constexpr word long_length = 0xFFFFFF;
constexpr std::size_t chunk_words = 1 << 15;
/// Far enough back to find the frame before in most recordings.
constexpr int history_log2 = 23;
/// Coordinates hardly shrink by entropy coding, and a trace without it is read nearly twice as fast.
constexpr int compression_level = -1;

class binary_reader : public workload {
public:
    binary_reader(std::unique_ptr<std::istream> input, const std::string& name)
        : input_(std::move(input)), name_(name), size_(size_of_file(name)) {}

    bool next(command& out) override {
        if (at_ == end_ && !read_on()) [[unlikely]]
            return false;
        const word* head = words_.data() + at_;
        out = gives_runs_ ? heads_.leading_run(head, words_.data() + end_) : command{};
        at_ += out.size;
        if (out.size > 0) return true;

        if (*head == 0) [[unlikely]]
            return finish();
        out = unpacked(take(1));
        if (out.size == long_length) [[unlikely]]
            out.size = long_size();
        out.words = take(out.size);
        frames_ += out.code == op::swap_buffers ? 1 : 0;
        return true;
    }
    void allow_vertex_runs() override { gives_runs_ = true; }
    std::optional<double> progress() const override {
        if (size_ == 0) return std::nullopt;
        return static_cast<double>(bytes_read_ - (packed_.size - packed_.pos)) / static_cast<double>(size_);
    }
    std::string where() const override { return name_; }
    std::vector<std::string> files() const override { return {name_}; }

private:
    bool read_on() {
        if (finished_) return false;
        if (!started_) read_header();
        if (at_ == end_) gather(1);
        return true;
    }

    word long_size() {
        const word size = *take(1);
        if (size > command_spec::longest)
            fail(std::format("the trace is damaged: a command has {} operand words, above the limit of {}",
                             size, command_spec::longest));
        return size;
    }

    void read_header() {
        const word* header = take(3);
        if (!std::equal(header, header + 2, signature)) {
            throw input_error(
                std::format("not a binary trace: the signature must be RSIMCMDZ, got {}",
                            quote_token({reinterpret_cast<const char*>(header), sizeof signature})));
        }
        if (header[2] != trace_format) {
            throw input_error(std::format("the trace has format {}, and this program reads format {}",
                                          header[2], trace_format));
        }
        started_ = true;
    }

    const word* take(std::size_t count) {
        if (end_ - at_ < count) [[unlikely]]
            gather(count);
        at_ += count;
        return words_.data() + at_ - count;
    }

    void gather(std::size_t count) {
        filled_bytes_ -= at_ * sizeof(word);
        std::memmove(words_.data(), words_.data() + at_, filled_bytes_);
        at_ = 0;
        while (filled_bytes_ < count * sizeof(word)) {
            if (!unpack()) fail(std::format("the trace is cut off at byte {}", bytes_read_));
        }
        end_ = filled_bytes_ / sizeof(word);
    }

    /// False if the file has no more.
    bool unpack() {
        if (packed_.pos == packed_.size) {
            input_->read(chunk_.data(), static_cast<std::streamsize>(chunk_.size()));
            packed_ = {chunk_.data(), static_cast<std::size_t>(input_->gcount()), 0};
            bytes_read_ += packed_.size;
        }
        // Grown only as data arrives, so that a false length costs no memory.
        const std::size_t capacity_words = filled_bytes_ / sizeof(word) + chunk_words;
        if (words_.size() < capacity_words) words_.resize(capacity_words);
        ZSTD_outBuffer output{words_.data(), capacity_words * sizeof(word), filled_bytes_};
        const std::size_t status = ZSTD_decompressStream(zstd_.get(), &output, &packed_);
        if (ZSTD_isError(status) != 0) {
            if (!started_)
                throw input_error(
                    std::format("not a binary trace, or a damaged one: {}", ZSTD_getErrorName(status)));
            // Damage may show only in the checksum at the end, so no frame is known to be good.
            throw input_error(std::format("the trace is damaged: {}", ZSTD_getErrorName(status)));
        }
        checked_ = status == 0;
        return std::exchange(filled_bytes_, output.pos) != output.pos || packed_.size > 0;
    }

    bool finish() {
        take(1);
        while (!checked_ && filled_bytes_ == at_ * sizeof(word)) {
            if (!unpack()) fail(std::format("the trace is cut off at byte {}", bytes_read_));
        }
        if (filled_bytes_ != at_ * sizeof(word)) {
            throw input_error(std::format("the trace is damaged: {} bytes follow its end marker",
                                          filled_bytes_ - at_ * sizeof(word)));
        }
        if (packed_.pos != packed_.size || input_->peek() != EOF)
            throw input_error(std::format("other data follows the trace, from byte {}",
                                          bytes_read_ - (packed_.size - packed_.pos)));
        finished_ = true;
        return false;
    }

    [[noreturn]] void fail(const std::string& what) const {
        if (frames_ == 0) throw input_error(std::format("{}, before the end of its first frame", what));
        throw input_error(what);
    }

    std::unique_ptr<std::istream> input_;
    std::string name_;
    std::uint64_t size_;
    std::uint64_t bytes_read_ = 0;
    std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> zstd_{ZSTD_createDCtx(), ZSTD_freeDCtx};
    std::vector<char> chunk_ = std::vector<char>(1 << 16);
    ZSTD_inBuffer packed_{};
    std::vector<word> words_ = std::vector<word>(chunk_words);
    std::size_t filled_bytes_ = 0;
    std::size_t at_ = 0;
    std::size_t end_ = 0;
    std::size_t frames_ = 0;
    const vertex_heads& heads_ = vertex_heads::all();
    bool gives_runs_ = false;
    bool started_ = false;
    bool checked_ = false;
    bool finished_ = false;
};

class binary_writer : public trace_writer {
public:
    explicit binary_writer(const std::string& path) : file_(path, path) {
        ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_compressionLevel, compression_level);
        ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_windowLog, history_log2);
        ZSTD_CCtx_setParameter(zstd_.get(), ZSTD_c_checksumFlag, 1);
    }

    void write(const command& next) override {
        words_.push_back(get_head({next.code, std::min(next.size, long_length)}));
        if (next.size >= long_length) words_.push_back(next.size);
        words_.insert(words_.end(), next.words, next.words + next.size);
        // A block ends with each frame, so that a file cut short still gives all its whole frames.
        if (next.code == op::swap_buffers) pack(ZSTD_e_flush);
        if (words_.size() >= chunk_words) pack(ZSTD_e_continue);
    }
    void close() override {
        words_.push_back(0);
        pack(ZSTD_e_end);
        file_.close();
    }

private:
    void pack(ZSTD_EndDirective directive) {
        ZSTD_inBuffer plain{words_.data(), words_.size() * sizeof(word), 0};
        for (bool more = true; more;) {
            ZSTD_outBuffer output{chunk_.data(), chunk_.size(), 0};
            const std::size_t left = ZSTD_compressStream2(zstd_.get(), &output, &plain, directive);
            if (ZSTD_isError(left) != 0) throw std::runtime_error(ZSTD_getErrorName(left));
            file_ << std::string_view(chunk_.data(), output.pos);
            more = directive == ZSTD_e_continue ? plain.pos < plain.size : left > 0;
        }
        words_.clear();
    }

    output_file file_;
    std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> zstd_{ZSTD_createCCtx(), ZSTD_freeCCtx};
    std::vector<char> chunk_ = std::vector<char>(ZSTD_CStreamOutSize());
    std::vector<word> words_{signature[0], signature[1], trace_format};
};

}  // namespace

std::unique_ptr<workload> open_binary_reader(std::unique_ptr<std::istream> input, const std::string& name) {
    return std::make_unique<binary_reader>(std::move(input), name);
}

std::unique_ptr<trace_writer> open_binary_writer(const std::string& path) {
    return std::make_unique<binary_writer>(path);
}

}  // namespace rastersim
