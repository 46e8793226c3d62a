#include "io/resources.h"

#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/number.h"
#include "io/files.h"

enum { LARGEST_FILE = 1 << 20 };

static const char *contents_of(const char *folder, const char *name)
{
    struct buffer contents = {0};
    int error = read_small_file(path_join(folder, name), LARGEST_FILE, &contents);
    return error ? "" : buffer_text(&contents);
}

static void limit_cores(struct resources *resources, const char *quota, const char *period)
{
    uint64_t allowed, each;
    if (!scan_unsigned(&quota, &allowed) || !scan_unsigned(period ? &period : &quota, &each) ||
        !allowed || !each)
        return;
    resources->cores = (unsigned)MIN(resources->cores, (allowed - 1) / each + 1);
}

/* The number after the key, or 0. */
static uint64_t figure_in(const char *text, const char *key)
{
    const char *at = strstr(text, key);
    uint64_t figure;
    if (!at)
        return 0;
    at += strlen(key);
    at += strspn(at, " \t");
    return scan_unsigned(&at, &figure) ? figure : 0;
}

static void limit_memory(struct resources *resources, uint64_t limit, uint64_t taken)
{
    resources->memory_bytes = MIN(resources->memory_bytes, limit - MIN(taken, limit));
}

/* Often the training job is in the same group. Cached files give way, so they do not count. */
static void limit_by_file(struct resources *resources, const char *folder, const char *name,
                          const char *held, const char *shared)
{
    const char *text = contents_of(folder, name);
    uint64_t limit;
    if (!scan_unsigned(&text, &limit))
        return;
    const char *use = format_text("\n%s", contents_of(folder, "memory.stat"));
    limit_memory(resources, limit, figure_in(use, held) + figure_in(use, shared));
}

static uint64_t address_space_limit(void)
{
    struct rlimit space;
    return getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY ? space.rlim_cur
                                                                                : UINT64_MAX;
}

/* A group is bound by its own limits and by those of every group above it. */
static void limit_by_group(struct resources *resources, const char *mount, char *group)
{
    for (char *slash = group + strlen(group); slash; slash = strrchr(group, '/')) {
        *slash = '\0';
        const char *folder = format_text("%s%s", mount, group);
        limit_cores(resources, contents_of(folder, "cpu.max"), NULL);
        limit_cores(resources, contents_of(folder, "cpu.cfs_quota_us"),
                    contents_of(folder, "cpu.cfs_period_us"));
        limit_by_file(resources, folder, "memory.max", "\nanon ", "\nshmem ");
        limit_by_file(resources, folder, "memory.limit_in_bytes", "\ntotal_rss ", "\ntotal_shmem ");
    }
}

struct resources available_resources(const char *root)
{
    struct resources resources = {(unsigned)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1), UINT64_MAX};
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        resources.cores = (unsigned)CPU_COUNT(&allowed);

    const char *proc = format_text("%s/proc", root);
    if (address_space_limit() != UINT64_MAX)
        limit_memory(&resources, address_space_limit(),
                     figure_in(contents_of(proc, "self/status"), "\nVmSize:") * 1024);
    uint64_t free_kilobytes = figure_in(contents_of(proc, "meminfo"), "MemAvailable:");
    if (free_kilobytes)
        limit_memory(&resources, free_kilobytes * 1024, 0);

    /* Lines are "id:controllers:path"; version 2 has one line, without controllers. */
    char *rest = format_text("%s", contents_of(proc, "self/cgroup"));
    for (char *line; (line = strsep(&rest, "\n"));) {
        strsep(&line, ":");
        const char *controllers = strsep(&line, ":");
        if (line && (!*controllers || strstr(controllers, "cpu") || strstr(controllers, "memory")))
            limit_by_group(&resources, format_text("%s/sys/fs/cgroup/%s", root, controllers), line);
    }
    return resources;
}

/* Its buffers; and where addresses are limited, all of its stack. */
static uint64_t bytes_of_thread(void)
{
    enum { BUFFER_BYTES = 4 << 20 };
    pthread_attr_t defaults;
    size_t stack = 0;
    if (address_space_limit() != UINT64_MAX && pthread_attr_init(&defaults) == 0) {
        pthread_attr_getstacksize(&defaults, &stack);
        pthread_attr_destroy(&defaults);
    }
    return BUFFER_BYTES + stack;
}

void use_threads(unsigned wanted)
{
    struct resources resources = available_resources("");
    uint64_t affordable = 1 + resources.memory_bytes / 8 / bytes_of_thread();
    scope_set_threads((unsigned)MIN(wanted ? wanted : resources.cores, affordable));
}

uint64_t memory_left(void)
{
    uint64_t all = available_resources("").memory_bytes;
    return all - MIN(all / 8, (scope_threads() - 1) * bytes_of_thread());
}
