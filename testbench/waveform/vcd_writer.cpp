
#include <algorithm>
#include <array>
#include <charconv>
#include <format>

#include "testbench/waveform/signal_names.h"
#include "testbench/waveform/wave_writer.h"

namespace rastersim {
namespace {

/// The bits of a byte as eight characters, the highest first.
constexpr auto binary_digits = [] {
    std::array<std::array<char, 8>, 256> table{};
    for (int value = 0; value < 256; ++value)
        for (int bit = 0; bit < 8; ++bit)
            table[value][bit] = static_cast<char>('0' + (value >> (7 - bit) & 1));
    return table;
}();

/// Letters only: '#' and '$' are legal, but trip simple readers.
std::string vcd_identifier(std::size_t number) {
    std::string code;
    do {
        code += static_cast<char>((number % 52 < 26 ? 'A' : 'a') + number % 26);
    } while (number /= 52);
    return code;
}

class vcd_writer : public wave_writer {
public:
    using wave_writer::wave_writer;

    void declare(const std::vector<probe*>& probes) override {
        put("$version rastersim $end\n$timescale 1ps $end\n");
        for (probe* signal : probes) {
            std::vector<std::string> path = signal_path(*signal);
            const std::string name = path.back();
            path.pop_back();
            enter(path);
            const int bits = signal->bits();
            const std::string code = vcd_identifier(variables_.size());
            const std::string range = bits > 1 ? std::format(" [{}:0]", bits - 1) : "";
            put(std::format("$var wire {} {} {}{} $end\n", bits, code, name, range));
            if (*signal->labels()) put(std::format("$comment {} from 0: {} $end\n", name, signal->labels()));

            variable& added = variables_.emplace_back();
            added.mask = ~std::uint64_t{0} >> (64 - bits);
            added.ending_size = std::format_to_n(added.ending, 8, "{}{}\n", bits > 1 ? " " : "", code).size;
            signal->start_recording();
        }
        enter({});
        put("$enddefinitions $end\n");
    }

    void begin(ps time, const std::vector<std::uint64_t>& values) override {
        put(std::format("#{}\n$dumpvars\n", time));
        for (std::size_t i = 0; i < variables_.size(); ++i)
            advance_to(put_value(reserve(longest_change), variables_[i], values[i]));
        put("$end\n");
        time_ = time;
    }

    void write(const std::vector<signal_change>& changes) override {
        for (const signal_change& change : changes) {
            char* out = reserve(longest_change);
            if (change.time != time_) out = put_time(out, change.time);
            advance_to(put_value(out, variables_[change.signal], change.value));
        }
    }

    void end(ps time) override {
        if (time > time_) advance_to(put_time(reserve(longest_change), time));
    }

    void mark() override {
        wave_writer::mark();
        time_at_mark_ = time_;
    }
    void rewind() override {
        wave_writer::rewind();
        time_ = time_at_mark_;
    }

private:
    static constexpr std::size_t longest_change = 128;

    struct variable {
        std::uint64_t mask;
        char ending[8];  ///< the identifier and the line's end
        std::size_t ending_size;
    };

    void enter(const std::vector<std::string>& scope) {
        const auto [left, entered] = std::mismatch(scope_.begin(), scope_.end(), scope.begin(), scope.end());
        for (auto part = left; part != scope_.end(); ++part) put("$upscope $end\n");
        for (auto part = entered; part != scope.end(); ++part) put("$scope module " + *part + " $end\n");
        scope_ = scope;
    }

    char* put_time(char* out, ps time) {
        time_ = time;
        *out++ = '#';
        out = std::to_chars(out, out + 20, time).ptr;
        *out++ = '\n';
        return out;
    }

    static char* put_value(char* out, const variable& to, std::uint64_t value) {
        *out = 'b';
        out += to.mask != 1;
        value &= to.mask;
        const int zeros = __builtin_clzll(value | 1);
        value <<= zeros;
        for (int done = 0; done < 64 - zeros; done += 16, value <<= 16) {
            std::memcpy(out + done, &binary_digits[value >> 56], 8);
            std::memcpy(out + done + 8, &binary_digits[value >> 48 & 255], 8);
        }
        out += 64 - zeros;
        std::memcpy(out, to.ending, 8);
        return out + to.ending_size;
    }

    std::vector<variable> variables_;
    std::vector<std::string> scope_;
    ps time_ = 0;
    ps time_at_mark_ = 0;
};

}  // namespace

std::unique_ptr<wave_writer> make_vcd_writer(output_file& file) {
    return std::make_unique<vcd_writer>(file);
}

}  // namespace rastersim
