#pragma once

#include <functional>
#include <string>

#include "models/core/run_record.h"

namespace rastersim::testing_support {

/// SystemC elaborates once per process, so a test that needs several simulations runs each in a child.
/// Returns what `job` returned. Throws if the child threw, crashed or failed an assertion.
std::string forked(const std::function<std::string()>& job);

/// Every metric of a record, one to a line, for comparing two runs.
std::string describe(const run_record& record);

}  // namespace rastersim::testing_support
