/* With "write", makes a PNG and a JPEG file; without, decodes both again and again. */
#include <stdio.h>
#include <string.h>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

enum { SIDE = 768, CHANNELS = 3, ROUNDS = 20 };

static int write_images(void)
{
    static unsigned char pixels[SIDE * SIDE * CHANNELS];
    unsigned noise = 1;
    for (unsigned i = 0; i < sizeof pixels; i++) {
        unsigned x = i / CHANNELS % SIDE;
        unsigned y = i / CHANNELS / SIDE;
        noise = noise * 1664525 + 1013904223;
        pixels[i] = (x * x + y * y * (i % CHANNELS + 1)) / 900 + (noise >> 29);
    }
    return !stbi_write_png("image.png", SIDE, SIDE, CHANNELS, pixels, 0) ||
           !stbi_write_jpg("image.jpg", SIDE, SIDE, CHANNELS, pixels, 92);
}

int main(int argc, char **argv)
{
    if (argc == 2 && strcmp(argv[1], "write") == 0)
        return write_images();
    unsigned sum = 0;
    for (int round = 0; round < 2 * ROUNDS; round++) {
        int width, height, channels;
        unsigned char *pixels =
            stbi_load(round % 2 ? "image.png" : "image.jpg", &width, &height, &channels, 0);
        if (!pixels)
            return 1;
        sum += pixels[round * width];
        stbi_image_free(pixels);
    }
    printf("%u\n", sum);
    return 0;
}
