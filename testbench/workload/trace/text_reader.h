#pragma once

#include <set>

#include "models/protocol/command_table.h"
#include "testbench/workload/trace/token_reader.h"
#include "testbench/workload/trace/trace.h"

namespace rastersim {

struct image_operands;

/// Reads one text file into commands, the host's among them. Its errors say what is wrong, and where() says
/// where.
class text_reader : public workload {
public:
    /// Files that the trace names are looked for beside `name`, and added to `files`.
    text_reader(std::unique_ptr<std::istream> input, std::string name, std::set<std::string>& files);

    bool next(command& out) override;
    std::optional<double> progress() const override;
    std::string where() const override { return name_ + ":" + std::to_string(line()); }

    const std::string& name() const { return name_; }
    std::size_t line() const { return tokens_.line(); }

private:
    const command_spec& row_for_operands(const command_spec& named);
    void read_header(std::string_view first);
    void read_operands(const command_spec& spec);
    void read_operand(const command_spec& spec, const operand_spec& operand, std::string_view text);
    void read_named(const command_spec& spec, std::size_t first_named);
    void read_values(const command_spec& spec, const operand_spec& operand);
    void read_bytes(const command_spec& spec);
    std::string read_image_file(const image_operands& image);
    std::string read_path();
    void take_count(const command_spec& spec, std::size_t first_value);
    void append_bytes(std::string_view bytes);
    command so_far(const command_spec& spec) const {
        return {spec.code, static_cast<word>(words_.size()), words_.data()};
    }

    token_reader tokens_;
    std::string name_;
    std::uint64_t size_;
    std::set<std::string>& files_;
    bool has_header_ = false;
    std::vector<word> words_;
};

}  // namespace rastersim
