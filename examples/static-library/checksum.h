#ifndef CHECKSUM_H
#define CHECKSUM_H

#include <stddef.h>
#include <stdint.h>

/* `size` is a multiple of 256. */
uint32_t checksum(const unsigned char *bytes, size_t size);

#endif
