#pragma once

#include <functional>

#include "models/core/parameter.h"
#include "models/graphics/framebuffer/address_allocator.h"
#include "models/graphics/framebuffer/plane_set.h"

namespace rastersim {

constexpr int max_samples = 4;

/// The memory that a machine has for the samples of multisampled windows.
struct sample_storage {
    std::uint64_t base = 0;
    int row_count = 0;   ///< in each buffer; a row holds one sample of a row of pixels
    std::string remedy;  ///< names the parameters that limit `row_count`
};

/// Where the user puts one buffer. An address takes precedence over a bank.
struct buffer_placement {
    buffer_placement(parameter_group* group, const std::string& name, const char* address_help,
                     const char* bank_help)
        : address(group, (name + "_address").c_str(), -1, between(-1, 0x7fffffff), address_help),
          bank(group, (name + "_bank").c_str(), -1, between(-1, 63), bank_help) {}

    parameter<int> address;
    parameter<int> bank;
};

/// The bit planes of the board, and where they lie in memory.
struct planes_config : parameter_group {
    planes_config() : parameter_group("planes") {}

    enum class buffering { split, separate };
    enum class addressing { linear, tiled };
    enum class placement_rule { packed, bank_per_buffer };

    parameter<int> width{this, "width_pixels", 1280, between(16, 8192), "Width of the frame buffer"};
    parameter<int> height{this, "height_pixels", 1024, between(16, 8192), "Height of the frame buffer"};
    parameter<int> red_bits{this, "red_bits", 8, between(2, 8), "Red planes"};
    parameter<int> green_bits{this, "green_bits", 8, between(2, 8), "Green planes"};
    parameter<int> blue_bits{this, "blue_bits", 8, between(2, 8), "Blue planes"};
    parameter<int> alpha_bits{this, "alpha_bits", 0, between(0, 8), "Alpha planes"};
    choice<buffering> double_buffer{
        this, "double_buffer", buffering::split, "split separate",
        "Whether two buffers take half the colour planes each, or have their own"};
    parameter<bool> triple_buffer{this, "triple_buffer", false,
                                  "A third colour buffer, if buffers are separate"};
    parameter<int> depth_bits{this, "depth_bits", 24, between(0, 32),
                              "Depth planes; 0 for a board with no Z"};
    parameter<int> stencil_bits{this, "stencil_bits", 4, between(0, 8),
                                "The most stencil planes a window can have"};
    parameter<bool> stencil_from_depth{this, "stencil_from_depth", true,
                                       "Stencil planes are taken from the low depth planes"};
    parameter<int> overlay_bits{this, "overlay_bits", 4, between(0, 4), "Overlay or underlay planes"};
    parameter<int> clip_id_bits{this, "clip_id_bits", 4, between(0, 4), "Clipping-ID planes"};
    choice<addressing> addresses{this, "addresses", addressing::linear, "linear tiled",
                                 "Whether memory holds whole rows or tiles in sequence"};
    parameter<int> tile_width{this, "tile_width_pixels", 32, power_of_two(16, 256),
                              "Width of an address tile"};
    parameter<int> tile_height{this, "tile_height_pixels", 16, power_of_two(1, 256),
                               "Height of an address tile"};

    parameter<int> stride{this, "stride_pixels", 0, between(0, 16384),
                          "From one row to the next in memory; 0 pads the width to whole bursts"};
    parameter<int> sample_kib{this, "sample_size_kib", 262144, between(0, 1 << 20),
                              "The most memory for the samples of multisampled windows"};

    choice<placement_rule> placement{
        this, "placement", placement_rule::packed, "packed bank_per_buffer",
        "Whether buffers with no address or bank follow each other, or each start in another internal bank"};
    buffer_placement front{this, "front",
                           "Address of colour buffer 0, which is shown first; -1 for automatic",
                           "Internal bank in which that buffer starts; -1 for automatic"};
    buffer_placement back{this, "back", "Address of colour buffer 1, which is drawn first; -1 for automatic",
                          "Internal bank in which that buffer starts; -1 for automatic"};
    buffer_placement depth{this, "depth", "Address of the depth buffer; -1 for automatic",
                           "Internal bank in which that buffer starts; -1 for automatic"};
    buffer_placement texture{this, "texture", "Address of the textures in a shared memory; -1 for automatic",
                             "Internal bank in which they start; -1 for automatic"};

    /// The banks of the memory that holds the colour planes, or the depth planes. The machine supplies it.
    std::function<bank_geometry(plane_set)> get_banks = [](plane_set) { return bank_geometry{}; };
    /// The machine supplies this too.
    std::function<sample_storage()> get_sample_storage = [this] {
        return sample_storage{0, max_samples * height, {}};
    };

    bool has_depth_planes() const { return depth_bits > 0 || (stencil_bits > 0 && !stencil_from_depth); }
    /// Throws input_error if the planes do not fit together.
    void check() const;
    void find_inactive(inactive_parameters& inactive) const override;
};

}  // namespace rastersim
