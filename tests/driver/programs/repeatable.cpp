// A preload that makes a demo repeat exactly: its clock advances only at a swap, and it never sleeps. With
// SNAPSHOT=FILE, the image of swap number SNAPSHOT_FRAME is saved there as a PPM, and the program ends.
#include <GL/gl.h>
#include <dlfcn.h>
#include <sys/time.h>
#include <unistd.h>

#include <cstdlib>
#include <ctime>
#include <fstream>
#include <vector>

namespace {

constexpr time_t start_seconds = 1'000'000'000;
constexpr long microseconds_per_frame = 40'000;
long swaps = 0;

void count_swap() {
    const char* file = std::getenv("SNAPSHOT");
    if (swaps++ != (file != nullptr ? std::atol(std::getenv("SNAPSHOT_FRAME")) : -1)) return;
    const int width = std::atoi(std::getenv("SNAPSHOT_WIDTH"));
    const int height = std::atoi(std::getenv("SNAPSHOT_HEIGHT"));
    std::ofstream out(file);
    out << "P6 " << width << ' ' << height << " 255\n";
    std::vector<char> row(std::size_t{3} * width);
    glReadBuffer(GL_BACK);
    for (int y = height - 1; y >= 0; --y) {
        glReadPixels(0, y, width, 1, GL_RGB, GL_UNSIGNED_BYTE, row.data());
        out.write(row.data(), static_cast<std::streamsize>(row.size()));
    }
    out.close();
    _exit(0);
}

template <class Function>
Function* real(Function*, const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace

extern "C" {

int gettimeofday(timeval* now, void*) noexcept {
    const long elapsed = swaps * microseconds_per_frame;
    *now = {start_seconds + elapsed / 1'000'000, elapsed % 1'000'000};
    return 0;
}

time_t time(time_t* out) noexcept {
    const time_t now = start_seconds + swaps * microseconds_per_frame / 1'000'000;
    if (out != nullptr) *out = now;
    return now;
}

pid_t getpid() noexcept {
    return 4242;
}

int usleep(useconds_t) {
    return 0;
}

void glXSwapBuffers(void* display, unsigned long window) {
    count_swap();
    real(glXSwapBuffers, "glXSwapBuffers")(display, window);
}

unsigned eglSwapBuffers(void* display, void* surface) {
    count_swap();
    return real(eglSwapBuffers, "eglSwapBuffers")(display, surface);
}
}
