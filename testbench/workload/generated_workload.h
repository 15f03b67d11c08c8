#pragma once

#include "models/graphics/framebuffer/window.h"
#include "testbench/workload/trace/trace.h"

namespace rastersim {

/// A workload that makes its commands a few at a time.
class generated_workload : public workload {
public:
    explicit generated_workload(std::string name) : name_(std::move(name)) {}

    bool next(command& out) final {
        while (!vertex_count_.next(out)) {
            vertex_count_.clear();
            if (!make_some(vertex_count_)) return false;
        }
        return true;
    }
    void allow_vertex_runs() final { vertex_count_.allow_vertex_runs(); }
    std::string where() const final { return name_; }

protected:
    /// False, with nothing made, at the end.
    virtual bool make_some(command_sink& out) = 0;

private:
    std::string name_;
    command_list vertex_count_;
};

}  // namespace rastersim
