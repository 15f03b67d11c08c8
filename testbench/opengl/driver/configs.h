#pragma once

#include <array>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

namespace rastersim::driver {

/// One way to use the board's bit planes: a GLX or EGL configuration.
struct config {
    int id = 0;  ///< from 1
    bool double_buffered = false;
    std::array<int, 4> color_bits{};
    int depth_bits = 0;
    int stencil_bits = 0;
    bool hides_alpha = false;  ///< the machine has alpha planes, and the driver treats them as 1
    int samples = 0;           ///< 0 without a multisample buffer

    int get_buffer_bits() const { return color_bits[0] + color_bits[1] + color_bits[2] + color_bits[3]; }
};

const std::vector<config>& get_configs();

/// The planes that a machine can lack altogether.
enum class plane_kind { other, alpha, depth, stencil };

/// Whether the program asked for such planes and was given none. A window then still asks for them in the
/// command stream, so that each machine that runs the stream finds for itself whether they are missing.
bool is_plane_denied(plane_kind kind);
/// For a program that takes a visual without stating its needs: it may rely on any plane.
void assume_all_planes_requested();

/// A GLX or EGL attribute of one configuration.
struct config_attribute {
    /// How a request is compared with the value. With `closest`, a smaller value is the last resort.
    enum class match { ignored, exact, at_least, mask, closest };

    int id;
    const char* name;
    int value;
    match rule = match::ignored;
    plane_kind plane = plane_kind::other;
};
/// The first two members of a config_attribute.
#define RASTERSIM_NAMED(attribute) attribute, #attribute

/// The configurations as one window-system interface describes them.
class config_table {
public:
    using attribute_lister = std::vector<config_attribute> (*)(const config&);
    /// Values by attribute. An attribute that is unknown or -1, "don't care", is ignored.
    using request = std::map<int, int>;

    constexpr config_table(attribute_lister list_attributes, bool has_single_buffered)
        : list_attributes_(list_attributes), has_single_buffered_(has_single_buffered) {}

    std::vector<const config*> list_configs() const;
    /// Null for an unknown attribute.
    const char* find_attribute_name(int id) const;
    /// A program that asks for the size of a plane may choose by it, so that counts as a request.
    std::optional<int> query_attribute(const config& planes, int id) const;
    /// The configurations that match, best first. If there is none, a warning from `function` says why.
    std::vector<const config*> choose_configs(std::string_view function, const request& requested) const;

private:
    void print_refusal(std::string_view function, const request& requested) const;

    attribute_lister list_attributes_;
    bool has_single_buffered_;
};

}  // namespace rastersim::driver
