#include "testbench/opengl/driver/x_font.h"

#include <X11/Xutil.h>

#include "testbench/opengl/driver/context.h"

namespace rastersim::driver {
namespace {

XCharStruct get_metrics(const XFontStruct& font, unsigned character) {
    const unsigned row = character >> 8;
    const unsigned column = character & 0xff;
    const bool present = row >= font.min_byte1 && row <= font.max_byte1 && column >= font.min_char_or_byte2 &&
                         column <= font.max_char_or_byte2;
    if (!present) return {};
    if (font.per_char == nullptr) return font.max_bounds;
    const unsigned columns = font.max_char_or_byte2 - font.min_char_or_byte2 + 1;
    return font.per_char[(row - font.min_byte1) * columns + column - font.min_char_or_byte2];
}

std::vector<word> rasterize_glyph(Display* display, Font font, unsigned character, const XCharStruct& metrics,
                                  extent size) {
    const Pixmap canvas = XCreatePixmap(display, DefaultRootWindow(display), size.width, size.height, 1);
    XGCValues graphics_values{};
    graphics_values.font = font;
    GC graphics_context = XCreateGC(display, canvas, GCFont | GCForeground, &graphics_values);
    XFillRectangle(display, canvas, graphics_context, 0, 0, size.width, size.height);
    XSetForeground(display, graphics_context, 1);
    const XChar2b text{static_cast<byte>(character >> 8), static_cast<byte>(character)};
    XDrawString16(display, canvas, graphics_context, -metrics.lbearing, metrics.ascent, &text, 1);
    XImage* image = XGetImage(display, canvas, 0, 0, size.width, size.height, 1, XYPixmap);

    const int row_bytes = divide_up(size.width, 8);
    std::vector<word> rows(divide_up(row_bytes * size.height, 4));
    auto* bytes = reinterpret_cast<byte*>(rows.data());
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            if (XGetPixel(image, x, size.height - 1 - y) != 0) bytes[y * row_bytes + x / 8] |= 0x80 >> x % 8;
        }
    }
    XDestroyImage(image);
    XFreeGC(display, graphics_context);
    XFreePixmap(display, canvas);
    return rows;
}

}  // namespace

void compile_x_font(context& gl, Display* display, Font font, int first, int count, int first_list) {
    XFontStruct* description = XQueryFont(display, font);
    if (description == nullptr) return;
    for (int i = 0; i < count; ++i) {
        const XCharStruct metrics = get_metrics(*description, first + i);
        const extent size{std::max(metrics.rbearing - metrics.lbearing, 0),
                          std::max(metrics.ascent + metrics.descent, 0)};
        std::vector<word> words = to_words(size.width, size.height, -1.F * metrics.lbearing,
                                           metrics.descent - 1.F, 1.F * metrics.width, 0.F);
        if (size.width > 0 && size.height > 0) {
            const std::vector<word> bits = rasterize_glyph(display, font, first + i, metrics, size);
            words.insert(words.end(), bits.begin(), bits.end());
        }
        auto list = std::make_shared<command_buffer>();
        list->write(make_command(op::bitmap, words));
        gl.shared->set_list(first_list + i, list);
    }
    XFreeFontInfo(nullptr, description, 1);
}

}  // namespace rastersim::driver
