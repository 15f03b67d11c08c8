#pragma once

#include "models/raster/segment_port.h"

namespace rastersim {

/// A raster engine's access to the pixels in one memory.
class plane_memory {
public:
    /// `segments` is null unless this is the depth memory and it keeps them.
    plane_memory(memory_port& port, segment_port* segments)
        : port_(port), store_(segments), is_segmented_(segments != nullptr) {}

    /// Sends all accesses to `tile` until this is called with null.
    void set_tile(pixel_store* tile) { store_ = tile; }
    bool is_on_chip() const { return store_ != nullptr && !is_segmented_; }
    /// The bytes that an access to such a pixel moves off the chip.
    word get_external_bytes(word pixel_bytes) const { return is_on_chip() ? 0 : pixel_bytes; }

    /// If so, a store must follow a fetch unless it covers whole segments.
    bool is_segmented() const { return is_segmented_; }
    /// If so, a store can keep some planes without fetching them.
    bool masks_writes() const { return !is_on_chip() && port_.masks_writes(); }

    static inline const access_attributes plain_read{access_hint::plain, true};

    /// Pixels that are not needed are only fetched for the planes that a store must keep.
    [[gnu::always_inline]] void fetch(burst& pixels, const access_attributes& attributes,
                                      bool is_needed = true) {
        if (feature(store_ != nullptr)) return store_->fetch(pixels, attributes.hint);
        const word bytes = pixels.pixels.count * pixels.pixel_bytes;
        pixels.last_request =
            port_.read(pixels.address, pixels.fetched.data(), bytes, attributes, is_needed ? bytes : 0);
    }

    /// Waits for the fetched pixels.
    [[gnu::always_inline]] const byte* await(burst& pixels) {
        if (feature(store_ != nullptr)) return store_->await(pixels);
        port_.finish(pixels.last_request);
        return pixels.fetched.data();
    }

    /// Stores `count` of the burst's `merged` pixels from `first` on, of which `useful` have changed.
    [[gnu::always_inline]] void store(burst& pixels, const byte* merged, int first, int count, int useful,
                                      const access_attributes& attributes) {
        if (feature(store_ != nullptr)) return store_->store(pixels, merged, first, count, attributes.hint);
        const word size = pixels.pixel_bytes;
        port_.write(pixels.address + first * size, merged + first * size, count * size, attributes,
                    useful * size);
    }

private:
    memory_port& port_;
    pixel_store* store_;  ///< null for plain reads and writes
    bool is_segmented_;
};

}  // namespace rastersim
