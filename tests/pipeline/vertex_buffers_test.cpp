// Vertex buffers and display lists in card memory, from text traces.
#include <gmock/gmock.h>

#include <format>
#include <random>

#include "models/core/error.h"
#include "models/graphics/framebuffer/planes_config.h"
#include "testbench/workload/workload.h"
#include "tests/pipeline/board.h"
#include "tests/support/forked.h"

namespace rastersim {
namespace {

/// A square of 4 vertices with 2 coordinates, which is 32 bytes, and 6 indices, which are 12.
const std::string square_buffers = R"(window 32 32
    bind_buffer array_buffer 1
    buffer_data array_buffer static_draw float -1 -1  0 -1  0 0  -1 0
    bind_buffer element_array_buffer 2
    buffer_data element_array_buffer static_draw unsigned_short 0 1 2  0 2 3
    vertex_pointer 2 float 0 0
    enable_client_state vertex_array
)";
const std::string square_draw = "draw_elements triangles 6 unsigned_short 0\n";

class vertex_buffers : public testing::Test {
protected:
    /// Also requires the images of a machine with no vertex memory.
    void run_trace(const std::string& trace, std::vector<std::string> overrides = {}) {
        const std::string expected = testing_support::forked([&] { return run_board({trace}).images(); });
        overrides.insert(overrides.begin(), "vertex_fetch.memory_kib=1");
        result = run_board({trace, overrides});
        EXPECT_EQ(result.images(), expected);
    }
    std::vector<std::uint64_t> get_frame_counts(const std::string& name) const {
        return result.record.counters.at(name).frames.unpacked();
    }
    /// A display list of `vertex_count` points of 8 bytes.
    static std::string format_list(int name, int vertex_count) {
        std::string text = std::format("new_list {}\nbegin points\n", name);
        for (int i = 0; i < vertex_count; ++i) text += std::format("vertex {} {}\n", i / 200.0, name / 8.0);
        return text + "end\nend_list\n";
    }

    board_run result;
};
using testing::ElementsAre;

TEST_F(vertex_buffers, cross_the_bus_once_and_shared_vertices_are_read_once) {
    run_trace(square_buffers + "repeat 3\n" + square_draw + "swap_buffers\nend_repeat",
              {"geometry.vertex_cache_entries=4"});
    EXPECT_EQ(result.color(4, 4), 0xffffffU);
    EXPECT_THAT(get_frame_counts("vertex_fetch.uploaded_bytes"), ElementsAre(32 + 12, 0, 0));
    EXPECT_THAT(get_frame_counts("vertex_fetch.indices"), ElementsAre(6, 6, 6));
    EXPECT_THAT(get_frame_counts("vertex_fetch.vertices"), ElementsAre(4, 4, 4));
    EXPECT_THAT(get_frame_counts("vertex_fetch.reused_vertices"), ElementsAre(2, 2, 2));
    // begin, the fetch, end and the swap.
    EXPECT_EQ(get_frame_counts("bus.bytes").back(), 4U * (1 + 4 + 1 + 1));
}

TEST_F(vertex_buffers, upload_what_the_program_changes) {
    const std::string frame = "clear color_buffer_bit\n" + square_draw + "swap_buffers\n";
    run_trace(square_buffers + frame + "buffer_sub_data array_buffer 16 float 1 1\n" + frame +
              "buffer_data array_buffer static_draw float -1 -1  0 -1  1 1  -1 0\n" + frame +
              "buffer_data element_array_buffer static_draw unsigned_short 0 1 3  1 2 3\n" + frame);
    EXPECT_THAT(get_frame_counts("vertex_fetch.uploaded_bytes"), ElementsAre(44, 8, 32, 12));
}

TEST_F(vertex_buffers, take_indices_from_the_program_at_each_draw) {
    run_trace(square_buffers +
              "bind_buffer element_array_buffer 0\nrepeat 2\n"
              "draw_elements triangles 6 unsigned_int 0 1 2 0 2 3\ndraw_arrays lines 1 "
              "2\nswap_buffers\nend_repeat");
    EXPECT_THAT(get_frame_counts("vertex_fetch.uploaded_bytes"), ElementsAre(44, 12));
}

TEST_F(vertex_buffers, hold_the_program_s_arrays_only_while_they_are_locked) {
    const std::string draw = "draw_elements triangles 6 unsigned_int 0 1 2 0 2 3\n";
    run_trace(
        "window 32 32\nvertex_pointer 2 float 0 -1 -1  0 -1  0 0  -1 0\nenable_client_state vertex_array\n"
        "repeat 2\nlock_arrays 0 4\n" +
        draw + draw + "unlock_arrays\n" + draw + "swap_buffers\nend_repeat");
    EXPECT_THAT(get_frame_counts("vertex_fetch.draws"), ElementsAre(2, 2));
    EXPECT_THAT(get_frame_counts("vertex_fetch.uploaded_bytes"), ElementsAre(32 + 2 * 12, 32 + 2 * 12));
}

TEST_F(vertex_buffers, hold_a_list_of_irregular_vertices_but_not_one_with_a_material) {
    run_trace(R"(window 32 32
        new_list 1
            begin triangles
            color 1 0 0
            vertex -1 -1
            vertex 0 -1
            vertex 0 0 0
            end
            begin triangles
            vertex 0 0
            material front shininess 2
            vertex 1 0
            vertex 1 1
            end
        end_list
        repeat 2
            call_list 1
            swap_buffers
        end_repeat)");
    EXPECT_EQ(result.color(12, 2), 0xff0000U);
    EXPECT_THAT(get_frame_counts("vertex_fetch.uploaded_bytes"), ElementsAre(4 * (4 + 3 + 3 + 4), 0));
    EXPECT_THAT(get_frame_counts("host.unbuffered_draws"), ElementsAre(1, 1));
}

TEST_F(vertex_buffers, that_do_not_fit_cross_the_bus_until_an_unused_one_is_evicted) {
    run_trace("window 32 32\n" + format_list(1, 100) + format_list(2, 100) +
              "repeat 2\ncall_list 1\ncall_list 2\nswap_buffers\nend_repeat\n"
              "repeat 3\ncall_list 2\nswap_buffers\nend_repeat");
    EXPECT_THAT(get_frame_counts("vertex_fetch.uploaded_bytes"), ElementsAre(800, 0, 0, 800, 0));
    EXPECT_THAT(get_frame_counts("host.unbuffered_draws"), ElementsAre(1, 1, 1, 0, 0));
}

TEST_F(vertex_buffers, settle_after_draws_whose_ranges_overlap) {
    std::string trace =
        "window 32 32\nbind_buffer array_buffer 1\nbuffer_data array_buffer static_draw float";
    for (int i = 0; i < 2 * 61; ++i) trace += std::format(" {}", i % 7 / 4.0 - 1);
    trace += "\nvertex_pointer 2 float 0 0\nenable_client_state vertex_array\nrepeat 3\n";
    for (int first = 0; first < 60; first += 4) trace += std::format("draw_arrays line_strip {} 5\n", first);
    run_trace(trace + "swap_buffers\nend_repeat");
    EXPECT_THAT(get_frame_counts("vertex_fetch.uploaded_bytes"),
                ElementsAre(testing::Ge(61 * 8), testing::Lt(61 * 8), 0));
    EXPECT_EQ(result.count("host.unbuffered_draws"), 0U);
}

/// Ids collide, ranges overlap, formats change, and equal indices may have different vertices.
TEST_F(vertex_buffers, change_no_image_whatever_their_operands) {
    std::mt19937 random(17);
    std::string trace = "window 48 48\n";
    for (int draw = 0; draw < 600; ++draw) {
        const word base = random() % 8 == 0 ? ~word{0} - 9 : random() % 3 * 20;
        trace += std::format("begin triangles\nvertex_buffer {} {} {} {} {}\n", random() % 4,
                             random() % 8 / 7, base + random() % 9, random() % 3, random() % 2);
        const bool is_indexed = random() % 2 == 0;
        const bool has_layer = random() % 4 == 0;
        for (word remaining = random() % 20; remaining > 0; --remaining) {
            const word index = base + random() % 12;
            const word seed = random() % 30 == 0 ? random() : index * 2654435761U;
            if (is_indexed) trace += std::format("vertex_id {}\n", index);
            if (has_layer) trace += "multi_tex_coord texture1 0 1\n";
            if (random() % 60 > 0) trace += std::format("color_packed {}\n", seed);
            trace += std::format("vertex {} {}\n", seed % 101 / 50.0 - 1, seed % 97 / 48.0 - 1);
        }
        trace += draw % 4 == 3 ? "end\nswap_buffers\n" : "end\n";
    }
    run_trace(trace, {"geometry.vertex_cache_entries=3", "vertex_fetch.burst_bytes=16",
                      "vertex_fetch.cache_lines=1"});
    EXPECT_GT(result.count("vertex_fetch.draws"), 150U);
    EXPECT_GT(result.count("host.unbuffered_draws"), 20U);
}

TEST_F(vertex_buffers, name_the_cause_of_an_error) {
    const std::pair<const char*, const char*> cases[] = {
        {"draw_elements triangles 6 unsigned_short 2",
         "6 indices at offset 2 exceed the 12 bytes of buffer 2"},
        {"draw_elements triangles 3 unsigned_short 0 1 2",
         "must be 1 byte offset while element buffer 2 is bound"},
        {"draw_arrays points 3 2", "index must be less than the 4 elements"},
        {"color_pointer 3 float 0 1 1 1", "must be 1 byte offset while array buffer 1 is bound, got 3"},
        {"vertex_pointer 2 float 0 -4", "offset must be an integer from 0"},
        {"buffer_sub_data array_buffer 28 float 1 1", "8 bytes at offset 28 exceed the 32 bytes"},
        {"buffer_data array_buffer static_draw unsigned_byte 256", "in the range of GL_UNSIGNED_BYTE"},
        {"delete_buffers 1 1\nbuffer_data array_buffer static_draw float 1", "no buffer is bound"},
        {"unlock_arrays", "not locked"}};
    const planes_config planes;
    for (const auto& [lines, message] : cases) {
        const auto source = open_trace_text("rastersim-trace 1\n" + square_buffers + lines, planes, "test");
        const auto read_all = [&] {
            for (command next; source->next(next);) continue;
        };
        EXPECT_THAT(read_all, testing::ThrowsMessage<input_error>(testing::HasSubstr(message)));
    }
}

}  // namespace
}  // namespace rastersim
