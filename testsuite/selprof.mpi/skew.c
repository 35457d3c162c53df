/* Makes profiles look as if their host's clock had been a day ahead. */
#include <fcntl.h>

#include "abi/profile.h"
#include "testsuite/programs/fixture.h"

int main(int argc, char **argv)
{
    for (int index = 1; index < argc; index++) {
        struct selprof_header header;
        int file = open(argv[index], O_RDWR);
        MUST(read(file, &header, sizeof header) == sizeof header);
        header.start_unix_ns += UINT64_C(86400000000000);
        MUST(pwrite(file, &header, sizeof header, 0) == sizeof header);
        close(file);
    }
    return 0;
}
