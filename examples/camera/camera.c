/* Saves the frames of a simulated camera as JPEG files. docs/tutorial.md makes it faster. */
#include <stdio.h>

#define STB_IMAGE_WRITE_IMPLEMENTATION
#include "stb_image_write.h"

enum { WIDTH = 1280, HEIGHT = 720, CHANNELS = 3, FRAMES = 20, QUALITY = 95 };

static unsigned char pixels[HEIGHT][WIDTH][CHANNELS];

/* Gradients that move from frame to frame, with a sensor's noise on them. */
static void capture(int frame)
{
    static unsigned noise = 1;
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            noise = noise * 1664525 + 1013904223;
            for (int channel = 0; channel < CHANNELS; channel++)
                pixels[y][x][channel] = (x + y * channel + frame) / 16 + (noise >> 27);
        }
}

int main(void)
{
    for (int frame = 0; frame < FRAMES; frame++) {
        capture(frame);
        if (!stbi_write_jpg("frame.jpg", WIDTH, HEIGHT, CHANNELS, pixels, QUALITY)) {
            perror("frame.jpg");
            return 1;
        }
    }
    return 0;
}
