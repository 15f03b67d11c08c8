#pragma once

#include <map>
#include <set>

#include "testbench/workload/array_commands.h"
#include "testbench/workload/model.h"
#include "testbench/workload/nurbs.h"

namespace rastersim {

/// What the graphics library and its utilities do on the host: each host command becomes plain commands.
class host_library {
public:
    /// The files that models read are added to `files`.
    explicit host_library(std::set<std::string>& files) : files_(files) {}

    /// `at_once` takes what happens now even if `out` goes into a display list: tessellation time, and a
    /// model's textures.
    void run(const command& next, command_sink& out, command_sink& at_once);
    void check_end() const { nurbs_.check_end(); }

private:
    void draw_model(const std::string& path, command_sink& out, command_sink& at_once);

    std::set<std::string>& files_;
    array_commands arrays_;
    nurbs_renderer nurbs_;
    bool quadric_texture_ = false;
    std::map<std::string, model> models_;
    word next_model_texture_ = 1 << 30;
};

}  // namespace rastersim
