/* Draws a turning lit torus. The mesh, the command ring and the frame buffer share one DRAM. */
#include "driver.h"
#include "system.h"

enum { WIDTH = 640, HEIGHT = 480, FRAME_COUNT = 12, RING_COUNT = 48, SIDE_COUNT = 24 };

struct mesh_vertex {
    uint32_t normal[3];
    uint32_t position[3];
};

static struct mesh_vertex (*const mesh)[SIDE_COUNT] = (void*)(DRAM_BASE + DRAM_MESH_OFFSET);

struct direction {
    float x;
    float y;
};

/* The cosine and sine of `step` / `step_count` of a turn, from the series of e^(i angle). */
static struct direction get_direction(int step, int step_count) {
    const float angle = 6.2831853f * (float)step / (float)step_count;
    struct direction sum = {0, 0};
    struct direction term = {1, 0};
    for (int power = 1; power < 28; ++power) {
        sum = (struct direction){sum.x + term.x, sum.y + term.y};
        term = (struct direction){-term.y * angle / (float)power, term.x * angle / (float)power};
    }
    return sum;
}

static void build_mesh(void) {
    for (int side = 0; side < SIDE_COUNT; ++side) {
        const struct direction tube = get_direction(side, SIDE_COUNT);
        const float radius = 1 + 0.4f * tube.x;
        for (int ring = 0; ring < RING_COUNT; ++ring) {
            const struct direction around = get_direction(ring, RING_COUNT);
            mesh[ring][side] = (struct mesh_vertex){
                {to_word(around.x * tube.x), to_word(around.y * tube.x), to_word(tube.y)},
                {to_word(around.x * radius), to_word(around.y * radius), to_word(0.4f * tube.y)}};
        }
    }
}

static void set_up_scene(void) {
    SUBMIT(WINDOW, WIDTH, HEIGHT, 1 /* double-buffered */);
    SUBMIT(MATRIX_MODE, RASTERSIM_GL_PROJECTION);
    SUBMIT(FRUSTUM, to_word(-0.8f), to_word(0.8f), to_word(-0.6f), to_word(0.6f), to_word(2), to_word(10));
    SUBMIT(MATRIX_MODE, RASTERSIM_GL_MODELVIEW);
    SUBMIT(LIGHT, RASTERSIM_GL_LIGHT0, RASTERSIM_GL_POSITION, to_word(-1), to_word(1), to_word(2),
           to_word(0));
    SUBMIT(MATERIAL, RASTERSIM_GL_FRONT, RASTERSIM_GL_AMBIENT_AND_DIFFUSE, to_word(0.9f), to_word(0.45f),
           to_word(0.1f), to_word(1));
    SUBMIT(MATERIAL, RASTERSIM_GL_FRONT, RASTERSIM_GL_SPECULAR, to_word(0.6f), to_word(0.6f), to_word(0.6f),
           to_word(1));
    SUBMIT(MATERIAL, RASTERSIM_GL_FRONT, RASTERSIM_GL_SHININESS, to_word(20));
    SUBMIT(CLEAR_COLOR, to_word(0.05f), to_word(0.1f), to_word(0.2f), to_word(1));
    SUBMIT(ENABLE, RASTERSIM_GL_LIGHTING);
    SUBMIT(ENABLE, RASTERSIM_GL_LIGHT0);
    SUBMIT(ENABLE, RASTERSIM_GL_DEPTH_TEST);
    SUBMIT(ENABLE, RASTERSIM_GL_CULL_FACE);
}

static void submit_vertex(int ring, int side) {
    const struct mesh_vertex* vertex = &mesh[ring % RING_COUNT][side % SIDE_COUNT];
    submit_command(RASTERSIM_CMD_NORMAL, vertex->normal, 3);
    submit_command(RASTERSIM_CMD_VERTEX, vertex->position, 3);
}

static void draw_frame(uint32_t frame) {
    SUBMIT(CLEAR, RASTERSIM_GL_COLOR_BUFFER_BIT | RASTERSIM_GL_DEPTH_BUFFER_BIT);
    SUBMIT(LOAD_IDENTITY);
    SUBMIT(TRANSLATE, to_word(0), to_word(0), to_word(-5.5f));
    SUBMIT(ROTATE, to_word(-12 * (float)frame), to_word(1), to_word(0.4f), to_word(0));
    for (int ring = 0; ring < RING_COUNT; ++ring) {
        SUBMIT(BEGIN, RASTERSIM_GL_TRIANGLE_STRIP);
        for (int side = 0; side <= SIDE_COUNT; ++side) {
            submit_vertex(ring, side);
            submit_vertex(ring + 1, side);
        }
        SUBMIT(END);
        flush_ring();
    }
    SUBMIT(SWAP_BUFFERS);
    SUBMIT(FENCE, frame + 1);
    flush_ring();
}

/* Reads one pixel of the torus in two ways. */
static void check_pixel(void) {
    enum { X = WIDTH / 2 + 130, Y = HEIGHT / 2 };
    SUBMIT(READ_BUFFER, RASTERSIM_GL_FRONT);
    SUBMIT(READ_PIXELS, X, Y, 1, 1, RASTERSIM_GL_RGBA, RASTERSIM_GL_UNSIGNED_BYTE);
    require(wait_for_reply() == 1, "the reply must have 1 word");
    const uint32_t color = BOARD(READBACK_PORT);
    require((color & 0xff) > (color >> 16 & 0xff), "the pixel must have more red than blue");

    const uint32_t front_buffer = FRAME_COUNT % 2;
    const uint32_t index = (front_buffer * BOARD(FRAME_HEIGHT) + HEIGHT - 1 - Y) * BOARD(FRAME_WIDTH) + X;
    require(((volatile uint32_t*)APERTURE_BASE)[index] == color, "the aperture must give the same pixel");
}

static void print_value(const char* name, uint32_t value) {
    print_text(name);
    print_text(": ");
    print_number(value);
    print_text("\n");
}

int main(void) {
    require(BOARD(VERSION) == RASTERSIM_REGISTER_MAP_VERSION,
            "the board must have the header's register map");
    enable_interrupts();
    set_up_scene();
    build_mesh();

    wait_for_retrace();
    start_ring();
    for (uint32_t frame = 0; frame < FRAME_COUNT; ++frame) {
        draw_frame(frame);
        wait_for_fence(frame); /* the previous frame's, so the CPU stays at most a frame ahead */
    }
    wait_for_fence(FRAME_COUNT);
    stop_ring();

    check_pixel();
    SUBMIT(FINISH);
    require((BOARD(STATUS) & RASTERSIM_STATUS_BUSY) == 0, "the board must be idle after finish");
    print_value("frames", BOARD(FRAME_COUNT));
    print_value("interrupts", get_interrupt_count());
    print_value("triangles", read_counter("raster.triangles"));
    print_value("fragments", read_counter("raster.fragments"));
    SUBMIT(END_OF_STREAM);
    return 0;
}
