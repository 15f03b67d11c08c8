#pragma once

#include "models/core/link.h"
#include "models/core/memory_port.h"
#include "models/display/line_fifo.h"
#include "models/display/pixel_pipes.h"
#include "models/display/scan_reads.h"
#include "models/display/sync_probes.h"
#include "models/display/video_bus.h"
#include "models/graphics/framebuffer/raster_split.h"
#include "models/protocol/message_table.h"

namespace rastersim {

/// Scans the frame buffer out with real video timing, for ever. It always takes its memory time, and makes
/// colours only for the images that a listener on `video` wants.
class display_controller : public block {
public:
    display_controller(const sc_core::sc_module_name& name, const display_config& config,
                       const frame_layout& layout, raster_split split);

    const char* kind() const override { return "display_controller"; }

    link_in control{this, "control", {16, get_message_rules(links::to_display)}};
    link_out responses{this, "answers"};
    /// The monitor, and any card that captures live video.
    video_out video{"video"};
    /// Reads a line of RGB from a live video source, which scales its image to the size in the
    /// video_signal.
    optional_initiator video_in{"video_in"};
    /// If bound, each vertical sync waits for an outside pulse: the target answers an ignore command at the
    /// next.
    optional_initiator genlock{"genlock"};
    /// Sends an ignore command at each vertical retrace.
    optional_initiator retrace_out{"retrace_out"};

    /// To the colour memory that holds the pixels of raster engine `channel`.
    memory_port& port(int channel) { return *ports_[channel]; }

    bool is_free_running() const override { return true; }
    void end_frame() override;
    void report(run_record& record) const override;
    void diagnose(run_record& record) const override;

private:
    /// A message that is answered at a retrace.
    struct held_message {
        bool is_swap;
        word window;
        word buffer;
        ps since;
    };

    /// The pixels that are being fetched.
    struct burst {
        int field = 0;
        int line = 0;
        int row = 0;
        int x = 0;
        int end = 0;
    };

    void run() override;
    void reset_statistics() override;
    void choose_start_phase();
    void scan_field(int field);
    void scan_burst();
    ps fetch_burst();
    void list_reads(int end);
    int get_row(int field, int line) const;
    int eye() const { return mode_.is_stereo() ? burst_.field : 0; }
    void color_burst(int late_pixels);
    void send_line();

    void advance_to(ps time);
    void take_messages_until(ps time);
    void take(const command& next);
    void retrace(int field);
    void swap(word window, word buffer);

    const display_config& config_;
    const frame_layout& layout_;
    int stored_width_ = layout_.planes().width;
    int stored_height_ = config_.enabled ? layout_.planes().height : 0;
    surface overlay_planes_ = layout_.overlay().buffer;
    raster_split split_;
    std::vector<std::unique_ptr<memory_port>> ports_;
    window_table windows_;
    pixel_pipes pipes_;
    line_fifo fifo_;
    video_mode mode_;
    video_mode next_mode_;
    field_timing beam_;
    bool beam_is_on_ = false;
    bool is_captured_ = false;
    burst burst_;
    scan_reads reads_{split_};
    std::vector<byte> stored_line_;
    std::vector<byte> overlay_line_;
    std::vector<byte> color_line_;

    word swap_interval_;
    std::optional<held_message> held_;
    std::uint64_t last_swap_retrace_ = 0;    ///< the run starts as if just after a swap
    std::optional<bool> starts_with_swaps_;  ///< whether the first window waits for retraces
    ps tables_loaded_ = 0;
    std::size_t frames_drawn_ = 0;
    bool stream_ended_ = false;
    bool mode_changes_ = false;
    accumulator no_load_{this};

    counter refreshes_{this, "refreshes", "Times that the screen was drawn in full"};
    counter retraces_{this, "retraces", "Vertical retraces: one for each field"};
    counter swaps_{this, "swaps", "Buffer swaps"};
    counter missed_retraces_{this, "missed_retraces",
                             "Retraces at which a swap was allowed, but no frame was ready"};
    counter swap_wait_{this, "swap_wait_ps", "Time that swaps and wait_retrace were held for a retrace"};
    counter pixels_{this, "pixels", "Pixels sent to the monitor"};
    counter id_runs_{this, "id_runs", "Runs read from the display-ID table"};
    counter table_words_{this, "table_words",
                         "Words loaded into the colour, overlay, cursor, gamma and window tables"};
    counter video_pixels_{this, "video_in_pixels", "Pixels taken from live video"};
    sync_probes syncs_{this};
    probe swap_pending_{this, "swap_pending", 1};
    probe front_buffer_{this, "front_buffer", 2};
};

}  // namespace rastersim
