#include "cli/model/job.h"

struct job *job_new(uint64_t id, unsigned number)
{
    struct job *job = g_new(struct job, 1);
    *job = (struct job){.id = id,
                        .number = number,
                        .ranks = g_hash_table_new(NULL, NULL),
                        .hosts = g_hash_table_new(NULL, NULL)};
    return job;
}

void job_free(struct job *job)
{
    g_hash_table_unref(job->ranks);
    g_hash_table_unref(job->hosts);
    cohort_clear(&job->cohort);
    g_free(job);
}

void job_add(struct job *job, const struct selprof_header *header)
{
    const struct selprof_rank *rank = &header->rank;
    job->rank_count = MAX(job->rank_count, MAX(rank->count, rank->number + UINT64_C(1)));
    job->has_count |= rank->count != 0;
    g_hash_table_add(job->ranks, GUINT_TO_POINTER(rank->number));
    g_hash_table_add(job->hosts, (char *)g_intern_string(header->host));
}

static int compare_numbers(const void *left, const void *right)
{
    return ((uintptr_t)left > (uintptr_t)right) - ((uintptr_t)left < (uintptr_t)right);
}

GArray *job_missing_ranks(const struct job *job)
{
    GArray *missing = g_array_new(false, false, sizeof(struct rank_run));
    g_autoptr(GList) found = g_list_sort(g_hash_table_get_keys(job->ranks), compare_numbers);
    uint64_t first = 0;
    for (const GList *next = found; first < job->rank_count; next = next ? next->next : NULL) {
        uint64_t end = next ? GPOINTER_TO_UINT(next->data) : job->rank_count;
        if (first < end)
            g_array_append_vals(missing, &(struct rank_run){first, end - 1}, 1);
        first = end + 1;
    }
    return missing;
}
