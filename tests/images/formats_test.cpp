#include <gmock/gmock.h>
#include <hwy/targets.h>

#include <random>

#include "models/core/error.h"
#include "models/graphics/convert/pixel_transfer.h"
#include "models/graphics/image/image_operands.h"
#include "models/graphics/image/texel_format.h"
#include "models/host/host_images.h"

namespace rastersim {
namespace {

using testing::ElementsAre;

word first_color(image_format format, std::vector<byte> row) {
    word color = 0;
    image_codec(format).unpack(row.data(), 1, &color);
    return color;
}

TEST(image_format, unpacks_worked_values) {
    EXPECT_EQ(first_color({GL_BGR, GL_UNSIGNED_BYTE}, {1, 2, 3}), 0xff010203);
    EXPECT_EQ(first_color({GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE}, {7, 9}), 0x09070707U);
    EXPECT_EQ(first_color({GL_GREEN, GL_BYTE}, {127}), 0xff00ff00);
    EXPECT_EQ(first_color({GL_RED, GL_BYTE}, {0x80}), 0xff000000);
    EXPECT_EQ(first_color({GL_ALPHA, GL_UNSIGNED_SHORT}, {0x80, 0x80}), 0x80000000);
    EXPECT_EQ(first_color({GL_RGB, GL_UNSIGNED_SHORT_5_6_5}, {0x01, 0xf8}), 0xff0800ff);
    EXPECT_EQ(first_color({GL_RGBA, GL_UNSIGNED_INT_8_8_8_8}, {1, 2, 3, 4}), 0x01020304U);
    EXPECT_EQ(first_color({GL_BGRA, GL_UNSIGNED_INT_8_8_8_8_REV}, {1, 2, 3, 4}), 0x04010203U);
    EXPECT_EQ(image_format({GL_STENCIL_INDEX, GL_BITMAP}).row_bytes(9), 2U);
    EXPECT_FALSE(image_format({GL_RGB, GL_BITMAP}).valid());
    EXPECT_FALSE(image_format({GL_RGBA, GL_UNSIGNED_SHORT_5_6_5}).valid());
}

TEST(image_format, wide_types_keep_every_colour) {
    std::mt19937 random(1);
    std::vector<word> colors(100);
    for (word& color : colors) color = random();
    for (const word type : {GL_UNSIGNED_BYTE, GL_SHORT, GL_UNSIGNED_SHORT, GL_INT, GL_UNSIGNED_INT, GL_FLOAT,
                            GL_UNSIGNED_INT_8_8_8_8}) {
        const image_format format{GL_BGRA, type};
        std::vector<byte> row(format.row_bytes(100));
        std::vector<word> back(100);
        image_codec(format).pack(colors.data(), 100, row.data());
        image_codec(format).unpack(row.data(), 100, back.data());
        EXPECT_EQ(back, colors) << type;
    }
}

TEST(image_format, packs_stored_depths_and_indices_as_it_does_their_exact_values) {
    std::mt19937 random(1);
    std::vector<word> stored{0, ~word{0}};
    while (stored.size() < 100) stored.push_back(random());
    for (const word name : {GL_DEPTH_COMPONENT, GL_STENCIL_INDEX}) {
        std::vector<double> exact(stored.begin(), stored.end());
        for (double& value : exact) value *= name == GL_DEPTH_COMPONENT ? 1.0 / ~word{0} : 1;
        for (word type = GL_BYTE; type <= GL_FLOAT; ++type) {
            std::array<byte, 400> row{};
            std::array<byte, 400> expected{};
            image_codec({name, type}).pack_stored(stored.data(), 100, row.data());
            image_codec({name, type}).pack(exact.data(), 100, expected.data());
            EXPECT_EQ(row, expected) << name << " " << type;
        }
    }
}

word converted(word pixel, const pixel_layout& from, const pixel_layout& to) {
    word result = 0;
    for (int c = 0; c < 4; ++c) {
        const bit_field source = from.channels[c];
        const bit_field target = to.distinct().channels[c];
        const double value =
            source.bits == 0 ? c == 3 : source.of(pixel) / static_cast<double>(source.maximum());
        result |= quantised(value, target.maximum()) << target.shift;
    }
    return result;
}

TEST(pixel_converter, rounds_to_nearest_between_any_layouts_on_every_target) {
    std::vector<pixel_layout> layouts{texel_format(GL_INTENSITY), texel_format(GL_RGB5),
                                      texel_format(GL_RGBA4)};
    for (const word format : {GL_ALPHA, GL_LUMINANCE, GL_LUMINANCE_ALPHA, GL_RGB, GL_BGR, GL_RGBA, GL_BGRA})
        layouts.push_back(image_format{format}.layout());
    for (const word type : {GL_UNSIGNED_SHORT_1_5_5_5_REV, GL_UNSIGNED_INT_10_10_10_2})
        layouts.push_back(image_format{GL_BGRA, type}.layout());
    std::mt19937 random(4);
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        for (std::size_t pair = 0; pair < layouts.size() * layouts.size(); ++pair) {
            const pixel_layout& from = layouts[pair / layouts.size()];
            const pixel_layout& to = layouts[pair % layouts.size()];
            const std::size_t count = pair % 8 == 0 ? 1100 : random() % 40;
            std::vector<byte> source(count * from.bytes);
            for (byte& each : source) each = static_cast<byte>(random());
            std::vector<byte> result(count * to.bytes + 16, 77);
            std::vector<byte> expected = result;
            for (std::size_t x = 0; x < count; ++x) {
                store_pixel(&expected[x * to.bytes], to.bytes,
                            converted(load_pixel(&source[x * from.bytes], from.bytes), from, to));
            }
            pixel_converter(from, to)(source.data(), static_cast<int>(count), result.data());
            ASSERT_EQ(result, expected) << hwy::TargetName(target) << " pair " << pair;
        }
    }
}

TEST(accumulation_buffer, rounds_and_saturates_alike_on_every_target) {
    for (const auto target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        accumulation_buffer buffer(3, 1);
        std::array<word, 3> colors{0xff804001, 0x00ff0010, 0x04030201};
        buffer.accumulate(buffer.bounds(), 0, colors.data(), -4);
        buffer.scale(buffer.bounds(), -0.5F, {0, 0, 0, 0.2F});
        buffer.read(buffer.bounds(), 2, colors.data());
        EXPECT_THAT(colors, ElementsAre(0xffffff04, 0x66ff0040, 0x760c0804)) << hwy::TargetName(target);
        buffer.read(buffer.bounds(), 1e9F, colors.data());
        EXPECT_THAT(colors, ElementsAre(0xffffffff, 0xffff00ff, 0xffffffff)) << hwy::TargetName(target);
    }
}

TEST(texel_format, narrows_to_the_board) {
    EXPECT_EQ(texel_format(GL_INTENSITY12).bytes, 1U);
    EXPECT_EQ(texel_format(3).bytes, 3U);
    EXPECT_EQ(pixel_converter(rgba8_layout, texel_format(GL_RGB, 16))(0x0000ff84), 0x07f0U);
    EXPECT_EQ(pixel_converter(rgba8_layout, texel_format(GL_RGBA8, 16))(0x11223344), 0x1234U);
    EXPECT_EQ(texel_format(GL_STENCIL_INDEX).base, 0U);
}

TEST(pixel_transfer, shifts_indices_and_maps_colours) {
    command_list commands;
    commands.put(op::pixel_lookup, 0x11, 0x22, 0x33, 0x44);
    commands.put(op::pixel_transfer, GL_INDEX_SHIFT, -1.0);
    commands.put(op::pixel_transfer, GL_INDEX_OFFSET, 1.0);
    commands.put(op::pixel_transfer, GL_RED_SCALE, 2.0);
    commands.put(op::pixel_transfer, GL_MAP_COLOR, 1.0);
    commands.put(op::pixel_map, GL_PIXEL_MAP_R_TO_R, 1.0, 0.2, 0.0);
    pixel_transfer transfer;
    for (command next; commands.next(next);) transfer.apply(next);

    const auto unpacked = [&](image_format format, auto... values) {
        const std::array row{values...};
        color_unpacker unpacker;
        unpacker.start(format, transfer, row.size());
        const word* const colors = unpacker(row.data());
        return std::vector(colors, colors + row.size());
    };
    const auto indices = ElementsAre(0x22, 0x33, 0x22, 0x11);
    EXPECT_THAT(unpacked({GL_COLOR_INDEX, GL_UNSIGNED_BYTE}, byte{0}, byte{3}, byte{64}, byte{6}), indices);
    EXPECT_THAT(unpacked({GL_COLOR_INDEX, GL_INT}, 0, 3, 64, 6), indices);
    EXPECT_THAT(unpacked({GL_RED, GL_UNSIGNED_BYTE}, byte{3}, byte{64}), ElementsAre(255, 51));
    EXPECT_THAT(unpacked({GL_RED, GL_FLOAT}, 0.01F, 0.25F), ElementsAre(255, 51));
}

TEST(host_images, accumulate_through_the_bus_inside_the_scissor_box) {
    command_list commands;
    commands.put(op::window, 3, 1);
    commands.put(op::clear_accum, 0.25, 0.0, -1.0, 0.0);
    commands.put(op::clear, GL_ACCUM_BUFFER_BIT);
    commands.put(op::push_attrib, GL_SCISSOR_BIT);
    commands.put(op::scissor, 1, 0, 1, 1);
    commands.put(op::enable, GL_SCISSOR_TEST);
    commands.put(op::accum, GL_ACCUM, 0.5);
    commands.put(op::pop_attrib);
    commands.put(op::finish);
    commands.put(op::accum, GL_MULT, 0.8);
    commands.put(op::accum, GL_RETURN, 1.0);

    host_images host(commands);
    std::vector<word> read;
    std::vector<word> written;
    word operations = 0;
    const word color = 0x00ff6464;
    for (command next; host.next(next);) {
        if (next.code == op::accum_read) read.assign(next.words, next.words + next.size);
        if (next.code == op::accum_write) written.assign(next.words, next.words + next.size);
        if (next.code == op::host_work) operations += next.u(0);
        if (get_flags(next.code) & command_flags::reply) host.take_reply(&color, 1);
    }
    EXPECT_THAT(read, ElementsAre(1, 0, 1, 1));
    EXPECT_THAT(written, ElementsAre(0, 0, 3, 1, 51, 91 | 40 << 8, 51));
    EXPECT_EQ(operations, 3U + 4 + 12 + 12);
    EXPECT_EQ(commands.replies.size(), 1U) << "only the reply to finish reaches the program";
}

}  // namespace
}  // namespace rastersim
