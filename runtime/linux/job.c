/* Which rank of which job this process is, from the variables that its launcher set. */
#include "runtime/linux/system.h"

static uint32_t number_in(const char *variable)
{
    uint32_t number = 0;
    for (const char *digit = selprof_environment(variable); digit && *digit; digit++)
        number = number * 10 + (*digit - '0');
    return number;
}

const struct selprof_rank *selprof_rank(void)
{
    static struct selprof_rank rank;
    if (!rank.job && (rank.job = number_in("PMIX_NAMESPACE"))) {
        rank.number = number_in("OMPI_COMM_WORLD_RANK");
        rank.count = number_in("OMPI_COMM_WORLD_SIZE");
    }
    return &rank;
}
