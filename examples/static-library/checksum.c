#include "checksum.h"

enum { BLOCK_SIZE = 256 };

static uint32_t mix(uint32_t sum, unsigned char byte)
{
    return sum * 31 + byte;
}

static uint32_t checksum_block(uint32_t sum, const unsigned char *block)
{
    for (int i = 0; i < BLOCK_SIZE; i++)
        sum = mix(sum, block[i]);
    return sum;
}

uint32_t checksum(const unsigned char *bytes, size_t size)
{
    uint32_t sum = 0;
    for (size_t offset = 0; offset < size; offset += BLOCK_SIZE)
        sum = checksum_block(sum, bytes + offset);
    return sum;
}
