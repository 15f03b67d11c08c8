// Only programs that use Verilator include this header, so the library does not depend on it. Include it
// before the model's own header.
#pragma once

// Verilator's headers would otherwise assume a model from `--sc`, and differ from those of the generated
// code.
#pragma push_macro("SYSTEMC_VERSION")
#undef SYSTEMC_VERSION
#include <verilated.h>
#include <verilated_syms.h>
#pragma pop_macro("SYSTEMC_VERSION")

#include <format>

#include "models/rtl/rtl_module.h"

namespace rastersim {

/// Owns a model from `verilator --cc`. With `--public-flat-rw`, all its signals appear in the board's
/// waveform, except arrays of more than 64 elements.
template <class Model>
class verilated_module : public rtl_module {
public:
    verilated_module(const sc_core::sc_module_name& name, double clock_mhz) : rtl_module(name, clock_mhz) {
        for (const auto& [scope_name, scope] : *context_->scopeNameMap()) {
            const std::string_view path = scope_name;
            // "TOP" repeats the top module's ports.
            if (path == "TOP" || scope->varsp() == nullptr) continue;
            const std::size_t dot = path.find('.');
            for (const auto& [variable_name, variable] : *scope->varsp())
                trace_variable(variable, dot == path.npos ? "" : std::string(path.substr(dot + 1)));
        }
    }
    ~verilated_module() override { top.final(); }

private:
    static constexpr std::size_t max_traced_elements = 64;

    static std::unique_ptr<VerilatedContext> make_context() {
        auto context = std::make_unique<VerilatedContext>();
        context->threads(1);
        return context;
    }

    void trace_variable(const VerilatedVar& variable, const std::string& subscope) {
        if (variable.isParam() || variable.vltype() < VLVT_UINT8 || variable.vltype() > VLVT_WDATA) return;
        const std::size_t size = variable.entSize();
        const std::size_t element_count = variable.totalSize() / size;
        for (std::size_t i = 0; i < element_count && element_count <= max_traced_elements; ++i) {
            trace_signal(variable.udims() == 0 ? variable.name() : std::format("{}_{}", variable.name(), i),
                         {static_cast<byte*>(variable.datap()) + i * size, size},
                         variable.packed().elements(), subscope);
        }
    }

    void evaluate() final { top.eval(); }

    std::unique_ptr<VerilatedContext> context_ = make_context();

protected:
    Model top{context_.get(), ""};
};

}  // namespace rastersim
