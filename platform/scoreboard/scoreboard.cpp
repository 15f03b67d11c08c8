#include "platform/scoreboard/scoreboard.h"

#include <format>

#include "platform/scoreboard/interval_checker.h"
#include "platform/scoreboard/reference_board.h"
#include "platform/scoreboard/transaction_tap.h"
#include "platform/scoreboard/traversal_checker.h"

namespace rastersim {
namespace {

std::string describe_location(const scoreboard_mismatch::location& where) {
    std::string text =
        std::format("{} differs from the built-in stage in frame {}", where.stage, where.frame);
    if (where.primitive) text += std::format(", primitive {}", *where.primitive);
    if (where.pixel) text += std::format(", pixel ({}, {})", where.pixel->x, where.pixel->y);
    return text;
}

/// Owns the user's stage, which is not its child, so that the stage's names stay the same.
class scoreboard : public component {
public:
    explicit scoreboard(const sc_core::sc_module_name& name) : component(name, "scoreboard") {}

    std::unique_ptr<sc_core::sc_module> stage;

protected:
    std::string get_stage_name() const { return get_parent_object()->name(); }

    /// Taps call their observers in the user's threads, where SystemC would turn an exception into a report.
    /// So they notify this, and a thread of the scoreboard's throws.
    sc_core::sc_event check_due_;
};

class traversal_scoreboard : public scoreboard {
public:
    traversal_scoreboard(const sc_core::sc_module_name& name, const traversal_ports& board)
        : scoreboard(name),
          ports{board.config, board.engine, input_.insert(board.input), spans_.insert(board.spans)} {
        simulation::current().on(check_due_, [this] { throw *mismatch_; });
    }

private:
    void check_output(const command& output) {
        if (!mismatch_)
            mismatch_ = checker_.check_output(output, {stage_name_, get_recorder().get_frame_count()});
        if (mismatch_) check_due_.notify();
    }

    std::string stage_name_ = get_stage_name();
    traversal_checker checker_;
    std::optional<scoreboard_mismatch> mismatch_;
    transaction_tap input_{
        "input", transaction_tap::observe_messages(links::to_traversal, [this](const command& request) {
            checker_.add_triangle(request);
        })};
    transaction_tap spans_{
        "spans", transaction_tap::observe_messages(links::from_traversal,
                                                   [this](const command& output) { check_output(output); })};

public:
    traversal_ports ports;
};

/// Compares two write logs as their intervals close.
class image_scoreboard : public scoreboard {
protected:
    image_scoreboard(const sc_core::sc_module_name& name, const planes_config& planes, raster_split split,
                     int engine, int reference_count)
        : scoreboard(name), pixels_(planes, split, engine), checker_(get_stage_name(), pixels_, engine == 0) {
        simulation::current().on(check_due_, [this, reference_count] {
            for (; !expected_.intervals.empty() && !actual_.intervals.empty();
                 expected_.intervals.pop_front(), actual_.intervals.pop_front()) {
                checker_.check(expected_.intervals.front(), actual_.intervals.front());
                if (expected_.intervals.front().closing_request != op::end_of_stream) continue;
                for (int i = 0; i < reference_count; ++i) simulation::current().end_board_stream();
            }
        });
    }

    owned_pixels pixels_;
    write_log expected_{pixels_};
    write_log actual_{pixels_};

private:
    interval_checker checker_;
};

/// Draws the output of each geometry engine with a raster engine of its own. Packets may therefore differ in
/// any field that changes no pixel.
class geometry_scoreboard : public image_scoreboard {
public:
    geometry_scoreboard(const sc_core::sc_module_name& name, const geometry_ports& board)
        : image_scoreboard(name, board.config.planes, {}, 0, 2),
          expected_board_("expected", board.config, true, expected_, check_due_),
          actual_board_("actual", board.config, false, actual_, check_due_),
          ports{board.config, input_.insert(board.input), board.raster, replies_.insert(board.replies)} {
        ports.raster[0] = &output_.insert(*board.raster[0]);
    }

private:
    static transaction_tap::observer feed_board(word link, reference_board& board) {
        return transaction_tap::observe_messages(
            link, [&board](const command& message) { board.add_input(message); });
    }

    reference_board expected_board_;
    reference_board actual_board_;
    transaction_tap input_{"input", feed_board(links::to_geometry, expected_board_)};
    transaction_tap output_{"output", feed_board(links::to_raster, actual_board_)};
    transaction_tap replies_{"replies", feed_board(links::to_host, actual_board_)};

public:
    geometry_ports ports;
};

class raster_scoreboard : public image_scoreboard {
public:
    raster_scoreboard(const sc_core::sc_module_name& name, const raster_ports& board)
        : image_scoreboard(name, board.config.planes, board.config.raster.screen_split(), board.engine, 1),
          expected_board_("expected", board.config, false, expected_, check_due_),
          ports{board.config,
                board.engine,
                input_.insert(board.input),
                requests_.insert(board.sequencer),
                board.releases,
                color_.insert(board.color_memory),
                board.depth_memory,
                board.texture_memory,
                board.texture_base} {}

private:
    void add_input(const command& message) {
        expected_board_.add_input(message);
        actual_.add_input(message);
    }

    reference_board expected_board_;
    transaction_tap input_{
        "input", transaction_tap::observe_messages(links::to_raster,
                                                   [this](const command& message) { add_input(message); })};
    transaction_tap requests_{
        "requests", transaction_tap::observe_messages(links::to_sequencer, [this](const command& message) {
            if (actual_.add_request(message)) check_due_.notify();
        })};
    transaction_tap color_{"color", [this](const tlm::tlm_generic_payload& payload) {
                               if (payload.is_write())
                                   actual_.add_write(payload.get_address(),
                                                     {payload.get_data_ptr(), payload.get_data_length()});
                           }};

public:
    raster_ports ports;
};

template <class Scoreboard, class Ports>
void wrap_factory(stage_factories::factory<Ports>& factory) {
    if (!factory) return;
    factory = [make_stage = std::move(factory)](const Ports& ports) {
        auto result = std::make_unique<Scoreboard>("scoreboard", ports);
        result->stage = make_stage(result->ports);
        return result;
    };
}

}  // namespace

scoreboard_mismatch::scoreboard_mismatch(location difference, const std::string& description)
    : std::runtime_error(describe_location(difference) + ": " + description), where(std::move(difference)) {}

stage_factories add_scoreboards(stage_factories stages) {
    wrap_factory<geometry_scoreboard>(stages.geometry);
    wrap_factory<raster_scoreboard>(stages.raster);
    wrap_factory<traversal_scoreboard>(stages.traversal);
    return stages;
}

}  // namespace rastersim
