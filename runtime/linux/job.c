/* Which rank of which job this process is, from what its launcher left in the environment. Ranks
 * cannot talk before MPI_Init, so a job is known only by variables that are equal in all. */
#include "runtime/linux/job.h"

#include <fcntl.h>

#define DIGEST(...) digest((const char *const[]){__VA_ARGS__, NULL})
#define PMIX_SERVER "PMIX_SERVER_URI2", "PMIX_SERVER_URI4", "PMIX_SERVER_TMPDIR"
#define OPEN_MPI_KEY "OMPI_MCA_orte_precondition_transports"

static uint32_t number_in(const char *variable)
{
    return selprof_number_at(selprof_environment(variable));
}

/* FNV-1a of the variables' values; never 0. */
static uint64_t digest(const char *const *variables)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (; *variables; variables++) {
        const char *value = selprof_environment(*variables);
        do
            hash = (hash ^ (value ? (unsigned char)*value : 0)) * UINT64_C(0x100000001b3);
        while (value && *value++);
    }
    return hash | 1;
}

static bool read_rank(struct job *job, const char *number, const char *count)
{
    if (!selprof_environment(number))
        return false;
    job->rank.number = number_in(number);
    job->rank.count = number_in(count);
    return true;
}

static void append_id(struct text *name, uint64_t id)
{
    selprof_append(name, "-");
    for (int digit = 0; digit < 12; digit++, id <<= 4)
        selprof_append(name, (char[]){"0123456789abcdef"[id >> 60], '\0'});
}

/* Slurm's variables are no help here: they are the daemon's, and differ from host to host. */
static bool find_open_mpi(struct job *job, struct text *name)
{
    if (!read_rank(job, "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"))
        return false;
    job->rank.job = DIGEST("PMIX_NAMESPACE", OPEN_MPI_KEY, "OMPI_COMM_WORLD_SIZE");
    /* Version 5 has no random key, and its namespace is only mpirun's host and process number. */
    if (!selprof_environment(OPEN_MPI_KEY))
        job->launch_id = DIGEST(PMIX_SERVER);
    job->directory = selprof_environment("OMPI_MCA_initial_wdir");
    selprof_append(name, "mpi");
    append_id(name, job->rank.job);
    return true;
}

static void identify_step(struct job *job, struct text *name)
{
    /* The parts of a heterogeneous step have different ports. */
    job->rank.job = DIGEST("SLURM_CLUSTER_NAME", "SLURM_JOB_ID", "SLURM_STEP_ID",
                           "SLURM_RESTART_COUNT", "SLURM_STEP_NUM_TASKS", "SLURM_SRUN_COMM_HOST",
                           selprof_environment("SLURM_HET_SIZE") ? NULL : "SLURM_SRUN_COMM_PORT");
    job->launch_id = DIGEST("SLURM_JOB_START_TIME", "SLURM_SRUN_COMM_PORT", "SLURM_TASK_PID");
    selprof_append(name, "slurm-");
    selprof_append_number(name, number_in("SLURM_JOB_ID"), 1);
    selprof_append(name, ".");
    selprof_append_number(name, number_in("SLURM_STEP_ID"), 1);
    append_id(name, job->rank.job);
}

/* Ranks that cannot know one another have a run each, whose report says that the rest is missing.
 */
static bool find_nameless(struct job *job, const char *number, const char *count)
{
    if (!read_rank(job, number, count))
        return false;
    job->rank.job = DIGEST(count);
    return true;
}

/* The mpiexec of MPICH has no name for its job, but under Slurm its daemons are a step. From an
 * interactive shell it hands on that shell's step instead. */
static bool find_hydra(struct job *job, struct text *name)
{
    if (!selprof_environment("MPI_LOCALRANKID") || !find_nameless(job, "PMI_RANK", "PMI_SIZE"))
        return false;
    if (selprof_environment("SLURM_STEP_ID") && !selprof_environment("SLURM_PTY_PORT"))
        identify_step(job, name);
    return true;
}

static bool runs_batch_script(uint32_t task)
{
    LARGE static char words[256];
    long length = selprof_read_file(selprof_proc_path(task, "/cmdline"), words, sizeof words);
    while (--length >= 0)
        if (selprof_after(words + length, "/slurm_script"))
            return true;
    return false;
}

/* The shell of `srun --pty` or salloc has a step's variables, and so has a batch script that was
 * submitted from a step; yet each program that they start is a run of its own. They read from a
 * device, where a step's task has a pipe. */
static bool is_started_by_shell(void)
{
    static char input[sizeof "/dev/"];
    uint32_t task = number_in("SLURM_TASK_PID");
    KERNEL(readlinkat, AT_FDCWD, selprof_proc_path(task, "/fd/0"), input, sizeof input - 1);
    return task != (uint32_t)KERNEL(getpid) && selprof_after(input, "/dev/") &&
           (selprof_environment("SLURM_PTY_PORT") || runs_batch_script(task));
}

/* A batch script has a SLURM_PROCID too, but no step. */
static bool find_slurm(struct job *job, struct text *name)
{
    if (!selprof_environment("SLURM_STEP_ID") || is_started_by_shell() ||
        !read_rank(job, "SLURM_PROCID", "SLURM_STEP_NUM_TASKS"))
        return false;
    identify_step(job, name);
    return true;
}

/* For the launchers that give each job an id of its own, in the variable `id`. */
static bool find_by_id(struct job *job, struct text *name, const char *id, const char *number,
                       const char *count)
{
    if (!selprof_environment(id) || !read_rank(job, number, count))
        return false;
    job->rank.job = DIGEST(id, count);
    /* A namespace of PMIx may be only a host and a process number, as in Open MPI 5. */
    if (selprof_after(id, "PMIX_"))
        job->launch_id = DIGEST(PMIX_SERVER);
    selprof_append(name, "mpi");
    append_id(name, job->rank.job);
    return true;
}

/* The innermost launcher comes first: Flux, like mpirun, may itself run in a step of Slurm. */
static bool find_launcher(struct job *job, struct text *name)
{
    return find_open_mpi(job, name) || find_hydra(job, name) ||
           find_by_id(job, name, "FLUX_JOB_ID", "FLUX_TASK_RANK", "FLUX_JOB_SIZE") ||
           find_slurm(job, name) || find_by_id(job, name, "PALS_APID", "PALS_RANKID", "PMI_SIZE") ||
           find_by_id(job, name, "ALPS_APP_ID", "ALPS_APP_PE", "PMI_SIZE") ||
           find_by_id(job, name, "PMIX_NAMESPACE", "PMIX_RANK", "PMI_SIZE") ||
           find_by_id(job, name, "PMI_JOBID", "PMI_RANK", "PMI_SIZE") ||
           find_by_id(job, name, "PMI_KVSNAME", "PMI_RANK", "PMI_SIZE") ||
           find_nameless(job, "PMI_RANK", "PMI_SIZE") ||
           find_nameless(job, "PALS_RANKID", "PMI_SIZE");
}

const struct job *selprof_job(void)
{
    LARGE static struct job job;
    static bool is_known;
    struct text name = {job.name, sizeof job.name, 0};
    if (!is_known)
        find_launcher(&job, &name);
    is_known = true;
    return &job;
}

const struct selprof_rank *selprof_rank(void)
{
    return &selprof_job()->rank;
}
