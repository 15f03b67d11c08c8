#include "testbench/run/machine.h"

#include <format>

#include "models/core/error.h"
#include "models/core/text.h"
#include "testbench/run/memory_harness.h"
#include "testbench/run/pipeline_harness.h"
#include "testbench/run/small/kinds.h"

namespace rastersim {
namespace {

machine_kind get_kind(const machine_file& file) {
    std::vector<machine_kind> kinds = small_machine_kinds();
    kinds.insert(kinds.begin(), {pipeline_kind(), memory_machine_kind()});
    std::vector<std::string> names;
    for (const machine_kind& kind : kinds) {
        if (file.kind == kind.name) return kind;
        names.emplace_back(kind.name);
    }
    throw input_error(file.kind_where,
                      std::format("kind must be one of {}, got '{}'", join(names, ", "), file.kind));
}

}  // namespace

machine::machine(machine_file description, const std::vector<std::string>& overrides)
    : file(std::move(description)), kind(get_kind(file)), config(kind.make_config()) {
    file.configure(*config, overrides);
}

}  // namespace rastersim
