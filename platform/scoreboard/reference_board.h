#pragma once

#include <memory>

#include "models/core/board_module.h"
#include "platform/pipeline_config.h"
#include "platform/scoreboard/write_log.h"

namespace rastersim {

/// One built-in raster engine with a private memory, and optionally the built-in geometry engine before it.
/// It is a board of its own, so that it counts in no result of the user's board, and so that the run lasts
/// until it has caught up.
class reference_board : public board_module {
public:
    /// `log_changed` is notified whenever `log` has closed an interval. The arguments must outlive this.
    reference_board(const sc_core::sc_module_name& name, const pipeline_config& config, bool has_geometry,
                    write_log& log, sc_core::sc_event& log_changed);
    ~reference_board() override;

    /// Queues a message for the first engine. A reply is not executed, but logged in order.
    void add_input(const command& message);

private:
    struct parts;
    std::unique_ptr<parts> parts_;
};

}  // namespace rastersim
