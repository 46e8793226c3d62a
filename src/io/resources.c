#include "io/resources.h"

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

static void limit_memory(struct resources *resources, const char *bytes, uint64_t unit)
{
    uint64_t limit;
    if (scan_unsigned(&bytes, &limit) && limit < resources->memory_bytes / unit)
        resources->memory_bytes = limit * unit;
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
        limit_memory(resources, contents_of(folder, "memory.max"), 1);
        limit_memory(resources, contents_of(folder, "memory.limit_in_bytes"), 1);
    }
}

struct resources available_resources(const char *root)
{
    struct resources resources = {(unsigned)MAX(sysconf(_SC_NPROCESSORS_ONLN), 1), UINT64_MAX};
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        resources.cores = (unsigned)CPU_COUNT(&allowed);
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        resources.memory_bytes = space.rlim_cur;

    const char *proc = format_text("%s/proc", root);
    const char *free_line = strstr(contents_of(proc, "meminfo"), "MemAvailable:");
    if (free_line)
        limit_memory(&resources, strchr(free_line, ':') + 1, 1024);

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

void use_threads(unsigned wanted)
{
    scope_set_threads(wanted ? wanted : available_resources("").cores);
}

uint64_t memory_left(void)
{
    return available_resources("").memory_bytes;
}
