#include "testbench/workload/model_viewer.h"

#include <algorithm>
#include <cmath>

#include "models/core/error.h"
#include "models/protocol/gl_limits.h"
#include "testbench/workload/emit.h"
#include "testbench/workload/generated_workload.h"
#include "testbench/workload/model_drawer.h"
#include "testbench/workload/options.h"

namespace rastersim {
namespace {

constexpr double view_degrees = 30;
constexpr double tilt_degrees = 20;

/// How near the eye can be with the whole model in view, all the way round.
double viewing_distance(const model& shown, double aspect) {
    const double slope = 0.95 * std::tan(view_degrees * full_turn / 720);
    const double sine = std::sin(tilt_degrees * full_turn / 360);
    const double cosine = std::cos(tilt_degrees * full_turn / 360);
    const double sideways = std::hypot(1 / (slope * aspect), cosine);
    double distance = 2;
    shown.for_each_position([&](const glm::dvec3& at) {
        const double radius = std::sqrt(at.x * at.x + at.z * at.z);
        const auto upright = [&](double z) {
            return std::abs(at.y * cosine - z * sine) / slope + z * cosine;
        };
        distance = std::max(distance,
                            at.y * sine + std::max({radius * sideways, upright(radius), upright(-radius)}));
    });
    return distance;
}

class model_viewer : public generated_workload {
public:
    model_viewer(const std::string& path, model shown, const window_spec& window, std::size_t frames,
                 word compression)
        : generated_workload(path),
          model_(std::move(shown)),
          window_(window),
          frames_(frames),
          compression_(compression) {}

    std::optional<double> progress() const override {
        return (static_cast<double>(frame_) + (drawer_ ? drawer_->get_progress() : 0)) /
               static_cast<double>(frames_);
    }
    std::vector<std::string> files() const override { return model_.files; }

private:
    bool make_some(command_sink& out) override {
        if (frame_ == frames_) return false;
        if (!drawer_) {
            if (frame_ == 0) set_up(out);
            start_frame(out);
            drawer_.emplace(model_, get_direction_to_eye());
        } else if (!drawer_->draw_batch(out)) {
            out.put(op::swap_buffers);
            drawer_.reset();
            ++frame_;
        }
        return true;
    }

    void set_up(command_sink& out) {
        window_.write_to(out);
        const double aspect = 1.0 * window_.width / window_.height;
        distance_ = viewing_distance(model_, aspect);
        out.put(op::matrix_mode, GL_PROJECTION);
        put_perspective(out, view_degrees, aspect, distance_ - 1.05, distance_ + 1.05);
        out.put(op::matrix_mode, GL_MODELVIEW);
        out.put(op::clear_color, 0.16, 0.19, 0.24, 1.0);
        out.put(op::enable, GL_DEPTH_TEST);
        out.put(op::enable, GL_LIGHT0);
        out.put(op::light, GL_LIGHT0, GL_POSITION, -0.3, 0.5, 0.8, 0.0);
        out.put(op::light, GL_LIGHT0, GL_DIFFUSE, 0.8, 0.8, 0.8, 1.0);
        out.put(op::light_model, GL_LIGHT_MODEL_AMBIENT, 0.25, 0.25, 0.25, 1.0);
        // Many models are open, or wound both ways.
        out.put(op::light_model, GL_LIGHT_MODEL_TWO_SIDE, 1.0);
        out.put(op::point_size, 2.0);
        model_.put_diagnostics(out);
        model_.put_textures(out, compression_);
    }

    void start_frame(command_sink& out) const {
        out.put(op::clear, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        out.put(op::load_identity);
        out.put(op::translate, 0.0, 0.0, -distance_);
        out.put(op::rotate, tilt_degrees, 1.0, 0.0, 0.0);
        out.put(op::rotate, get_turn_degrees(), 0.0, 1.0, 0.0);
    }

    double get_turn_degrees() const {
        return 360.0 * static_cast<double>(frame_) / static_cast<double>(frames_) - 30;
    }

    glm::dvec3 get_direction_to_eye() const {
        const double turn = get_turn_degrees() * full_turn / 360;
        const double tilt = tilt_degrees * full_turn / 360;
        return {-std::sin(turn) * std::cos(tilt), std::sin(tilt), std::cos(turn) * std::cos(tilt)};
    }

    model model_;
    window_spec window_;
    std::size_t frames_;
    word compression_;
    std::size_t frame_ = 0;
    double distance_ = 0;
    std::optional<model_drawer> drawer_;
};

}  // namespace

std::unique_ptr<workload> open_model_viewer(const std::string& path, const std::string& options,
                                            const planes_config& planes, std::optional<std::size_t> frames) {
    window_spec window;
    word compression = 0;
    word layer_count = 0;
    bool uses_buffers = false;
    try {
        workload_options parsed_options(options);
        window = parsed_options.window(planes);
        frames = parsed_options.frames(frames);
        compression = read_compression(parsed_options);
        layer_count = parsed_options.get_integer("layers", 0, 1, limits::texture_layers);
        uses_buffers = parsed_options.flag("buffers");
        parsed_options.check_all_known();
    } catch (const input_error& cause) {
        throw input_error(path, cause.what());
    }
    model shown = model::load(path);
    shown.add_layers(layer_count);
    shown.uses_buffers = uses_buffers;
    return std::make_unique<model_viewer>(path, std::move(shown), window, *frames, compression);
}

}  // namespace rastersim
