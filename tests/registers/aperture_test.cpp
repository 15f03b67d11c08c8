#include <numeric>

#include "tests/registers/register_harness.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

using testing_support::register_harness;

TEST(aperture, is_linear_whatever_the_tiling_and_the_split) {
    const auto exchange_pixels = [](register_harness& soc) {
        constexpr int width = 100;
        constexpr int height = 40;
        soc.submit(RASTERSIM_CMD_WINDOW, width, height);
        soc.submit(RASTERSIM_CMD_FINISH);
        std::vector<word> written(std::size_t{width} * height);
        std::ranges::iota(written, 0x123456);
        for (int y = 0; y < height; ++y) {
            const auto row = std::span(written).subspan(std::size_t{width} * y, width);
            ASSERT_EQ(soc.access_pixels(tlm::TLM_WRITE_COMMAND, 0, 0, height - 1 - y, row),
                      tlm::TLM_OK_RESPONSE);
        }
        soc.submit(RASTERSIM_CMD_READ_PIXELS, 0, 0, width, height, RASTERSIM_GL_RGBA,
                   RASTERSIM_GL_UNSIGNED_BYTE);
        soc.submit(RASTERSIM_CMD_COPY_AREA, 0, 0, 50, 1, 50, 1);
        soc.submit(RASTERSIM_CMD_FINISH);
        ASSERT_EQ(soc.read(RASTERSIM_REG_READBACK_PORT), written.size());
        for (const word expected : written)
            ASSERT_EQ(soc.read(RASTERSIM_REG_READBACK_PORT), expected | 0xff000000);

        std::vector<word> copied(50);
        soc.access_pixels(tlm::TLM_READ_COMMAND, 0, 50, height - 2, copied);
        EXPECT_THAT(copied, testing::ElementsAreArray(written.data(), 50));
    };
    for (const std::vector<std::string>& overrides :
         {std::vector<std::string>{},
          {"planes.addresses=tiled", "raster.engines=3", "raster.split=tile", "raster.tile_pixels=16"},
          {"raster.engines=2", "memory.organization=shared"}}) {
        testing_support::forked([&] {
            register_harness::run(overrides, exchange_pixels);
            return "";
        });
    }
}

TEST(aperture, describes_its_format_and_refuses_what_it_cannot_do) {
    register_harness::run({"color_cache.size_bytes=4096"}, [](register_harness& soc) {
        EXPECT_EQ(soc.read(RASTERSIM_REG_FRAME_WIDTH), 1280U);
        EXPECT_EQ(soc.read(RASTERSIM_REG_FRAME_HEIGHT), 1024U);
        EXPECT_EQ(soc.read(RASTERSIM_REG_COLOR_PLANES), RASTERSIM_COLOR_PLANES_SPLIT | 0x888);
        std::array<word, 2> pixels{};
        EXPECT_EQ(soc.access_pixels(tlm::TLM_READ_COMMAND, 3, 1278, 1023, pixels), tlm::TLM_OK_RESPONSE);
        EXPECT_EQ(soc.access_pixels(tlm::TLM_READ_COMMAND, 3, 1279, 1023, pixels),
                  tlm::TLM_ADDRESS_ERROR_RESPONSE);
        EXPECT_EQ(soc.access_pixels(tlm::TLM_WRITE_COMMAND, 0, 0, 0, pixels),
                  tlm::TLM_COMMAND_ERROR_RESPONSE);
        const auto read = [&](std::uint64_t address, word length, word streaming_width) {
            return soc.pixel_port.transport(tlm::TLM_READ_COMMAND, address, pixels.data(), length,
                                            streaming_width);
        };
        EXPECT_EQ(read(2, 4, 4), tlm::TLM_ADDRESS_ERROR_RESPONSE);
        EXPECT_EQ(read(~std::uint64_t{3}, 8, 8), tlm::TLM_ADDRESS_ERROR_RESPONSE);
        EXPECT_EQ(read(0, 3, 3), tlm::TLM_BURST_ERROR_RESPONSE);
        EXPECT_EQ(read(0, 8, 4), tlm::TLM_BURST_ERROR_RESPONSE);

        soc.submit(RASTERSIM_CMD_WINDOW, 8, 8);
        for (const word color : {0x102030U, 0x405060U}) {
            soc.submit(RASTERSIM_CMD_PEN, color);
            soc.submit(RASTERSIM_CMD_FILL_RECTANGLE, 0, 0, 8, 8);
            soc.submit(RASTERSIM_CMD_FINISH);
            EXPECT_EQ(soc.read_pixel(3, 3), color);
        }
    });
}

}  // namespace
}  // namespace rastersim
