#pragma once

#include <png.h>

#include <array>
#include <format>
#include <ranges>

#include "models/core/text.h"
#include "tests/run/program_test.h"

namespace rastersim {

/// Draws model files. A square from -1 to 1 in x and y covers the pixels `left` and `right`.
class model_test : public program_test {
protected:
    using color = std::array<int, 3>;
    struct pixel_position {
        int x;
        int y;
    };
    static constexpr pixel_position left{64, 40};
    static constexpr pixel_position right{95, 80};
    static constexpr color background{41, 48, 61};

    void draw_model(const std::string& file) {
        shell(std::format("rastersim run {},window=160x120 --machine generic --out o", file));
        png_image png{};
        png.version = PNG_IMAGE_VERSION;
        ASSERT_TRUE(png_image_begin_read_from_file(&png, "o/frame-0000.png"));
        frame.resize(PNG_IMAGE_SIZE(png));
        ASSERT_TRUE(png_image_finish_read(&png, nullptr, frame.data(), 0, nullptr));
    }
    color get_pixel(pixel_position position) const {
        const byte* rgb = &frame.at(std::size_t{3} * (position.y * 160 + position.x));
        return {rgb[0], rgb[1], rgb[2]};
    }
    /// "background", or a letter for each bright channel: "rg" is yellow and "" is black.
    std::string classify_pixel(pixel_position position) const {
        const color pixel = get_pixel(position);
        if (pixel == background) return "background";
        std::string channels;
        for (int i = 0; i < 3; ++i) channels.append(pixel[i] > 80 ? 1 : 0, "rgb"[i]);
        return channels;
    }
    /// The channels along the square's middle row, without repeats: "r g".
    std::string classify_row() const {
        std::vector<std::string> runs;
        for (int x = 0; x < 160; ++x) {
            const std::string channels = classify_pixel({x, 60});
            if (channels.size() == 1 && (runs.empty() || runs.back() != channels)) runs.push_back(channels);
        }
        return join(runs, " ");
    }
    std::size_t count_differences(const std::vector<byte>& other) const {
        return std::ranges::count_if(std::views::zip(frame, other),
                                     [](auto pair) { return std::abs(get<0>(pair) - get<1>(pair)) > 4; });
    }
    static std::string read_diagnostics(const std::string& directory = "o") {
        std::string text;
        for (const diagnostic& reported : record_in(directory).diagnostics)
            text += std::format("{}{}: {}\n", reported.invalidates ? "invalid " : "", reported.code,
                                reported.message);
        return text;
    }

    /// A square image whose left and right halves have one RGBA colour each.
    static void write_png(const std::string& file, std::array<byte, 4> left_color,
                          std::array<byte, 4> right_color) {
        constexpr int side = 16;
        std::vector<byte> pixels;
        for (int i = 0; i < side * side; ++i)
            pixels.append_range(i % side < side / 2 ? left_color : right_color);
        png_image png{};
        png.version = PNG_IMAGE_VERSION;
        png.width = png.height = side;
        png.format = PNG_FORMAT_RGBA;
        ASSERT_TRUE(png_image_write_to_file(&png, file.c_str(), 0, pixels.data(), 0, nullptr));
    }
    static constexpr std::array<byte, 4> red{255, 0, 0, 255};
    static constexpr std::array<byte, 4> green{0, 255, 0, 255};
    static constexpr std::array<byte, 4> white{255, 255, 255, 255};
    static constexpr std::array<byte, 4> black{0, 0, 0, 255};

    std::vector<byte> frame;
};

}  // namespace rastersim
