// Takes a picture through PNG and JPEG over and over. See tests/bench/trial/programs.py.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static struct {
    double rate[4], due[4];
    volatile unsigned sum;
    void *volatile kept[256];
    unsigned next;
} trial;

#define STB_IMAGE_IMPLEMENTATION
#include "stb_image.h"
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include "stb_image_write.h"

enum { WIDTH = 256, HEIGHT = 80, CHANNELS = 3, PICTURE_SIZE = WIDTH * HEIGHT * CHANNELS };

typedef struct {
    unsigned char bytes[2 * PICTURE_SIZE];
    int size;
} Encoded;

static void append(void *context, void *bytes, int size) {
    Encoded *encoded = context;
    if (!encoded)
        return;
    memcpy(encoded->bytes + encoded->size, bytes, (size_t)size);
    encoded->size += size;
}

static void decode(Encoded *encoded) {
    int width, height, channels;
    unsigned char *pixels =
        stbi_load_from_memory(encoded->bytes, encoded->size, &width, &height, &channels, CHANNELS);
    if (!pixels)
        abort();
    stbi_image_free(pixels);
    encoded->size = 0;
}

static void convert(const unsigned char *pixels) {
    static Encoded encoded;
    stbi_write_png_to_func(append, &encoded, WIDTH, HEIGHT, CHANNELS, pixels, 0);
    decode(&encoded);
    for (int quality = 55; quality <= 95; quality += 20) {
        stbi_write_jpg_to_func(append, &encoded, WIDTH, HEIGHT, CHANNELS, pixels, quality);
        decode(&encoded);
    }
}

// Rings with a little grain, which compress about as a photograph does.
static void paint(unsigned char *pixels) {
    unsigned grain = 1;
    for (int i = 0; i < PICTURE_SIZE; i++) {
        const int x = i / CHANNELS % WIDTH, y = i / CHANNELS / WIDTH;
        grain = grain * 1664525 + 1013904223;
        pixels[i] = (unsigned char)((x * x + y * y) / (60 + 25 * (i % CHANNELS)) + (grain >> 30));
    }
}

int main(void) {
    static unsigned char pixels[PICTURE_SIZE];
    const char *kind = getenv("TRIAL_KIND");
    char *rates = getenv("TRIAL_RATES");
    if (!kind || !rates)
        return 2;
    paint(pixels);
    while (*rates) {
        trial.rate[atoi(kind)] = strtod(rates, &rates);
        const clock_t start = clock();
        convert(pixels);
        printf("%f ", (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    return puts("") == EOF;
}
