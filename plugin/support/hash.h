/* The 64-bit hashes that name functions and nests. */
#ifndef SELPROF_PLUGIN_SUPPORT_HASH_H
#define SELPROF_PLUGIN_SUPPORT_HASH_H

#include "plugin/support/gcc.h"

class hasher
{
  public:
    hasher &add(uint64_t number)
    {
        state = (state ^ number) * UINT64_C(0x9e3779b97f4a7c15);
        state ^= state >> 29;
        return *this;
    }

    hasher &add_text(const char *text)
    {
        do
            add(static_cast<unsigned char>(*text));
        while (*text++);
        return *this;
    }

    /* Never 0 or 1, which mean "none" to the runtime and to id_map. The top bit is 0, so it can
     * hold a flag. */
    uint64_t result()
    {
        return add(0).state >> 2 | UINT64_C(1) << 62;
    }

  private:
    uint64_t state = 1;
};

#endif
