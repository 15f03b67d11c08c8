#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "models/graphics/framebuffer/window.h"

namespace rastersim {

/// The options of a generator or a model, such as "area=50,lit". Bad ones throw input_error.
class workload_options {
public:
    explicit workload_options(std::string_view list);

    /// Written as `name`, `no_name` or `name=false`.
    bool flag(const std::string& name, bool absent = false);
    double number(const std::string& name, double absent, double minimum, double maximum);
    word get_integer(const std::string& name, word absent, word minimum, word maximum);
    /// The index in `choices`, which are written "a|b"; `bare` if the option has no value.
    std::optional<word> choice(const std::string& name, const std::string& choices, word bare = 0);
    /// From `window=WxH` or `window=full`, `double` and `samples`. By default 640x480, or the frame buffer if
    /// smaller.
    window_spec window(const planes_config& planes, int width = 640, int height = 480);
    /// `frames=N` or else `asked`, which --frames sets; at first 1.
    std::size_t frames(std::optional<std::size_t> asked);

    /// Refuses any option that no one has asked for.
    void check_all_known() const;

private:
    template <class Value, class Parse>
    Value read(const std::string& name, Value absent, Parse parse);

    std::map<std::string, std::string> given_;
    std::vector<std::string> known_;
};

/// The option `compression`, as an S3TC internal format or 0.
word read_compression(workload_options& options);

}  // namespace rastersim
