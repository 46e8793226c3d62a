/* How much of a machine a job takes. */
#include "harness.h"

#include "io/resources.h"
#include "pipeline/captures.h"
#include "pipeline/load.h"

TEST(a_version_2_group_is_bound_by_its_parent)
{
    write_scratch("proc/meminfo", "MemTotal: 9000000 kB\nMemAvailable: 8000000 kB\n");
    write_scratch("proc/self/cgroup", "0::/batch/job\n");
    write_scratch("sys/fs/cgroup/batch/job/memory.max", "max\n");
    write_scratch("sys/fs/cgroup/batch/job/cpu.max", "50000 100000\n");
    write_scratch("sys/fs/cgroup/batch/memory.max", "300000000\n");
    struct resources resources = available_resources(scratch_path(""));
    assert_int_equal(resources.cores, 1);
    assert_int_equal(resources.memory_bytes, 300000000);
}

TEST(a_version_1_group_has_a_folder_for_each_controller)
{
    write_scratch("proc/self/cgroup", "4:cpu,cpuacct:/job\n3:memory:/job\n");
    write_scratch("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "100000\n");
    write_scratch("sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
    write_scratch("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "1048576\n");
    struct resources resources = available_resources(scratch_path(""));
    assert_int_equal(resources.cores, 1);
    assert_int_equal(resources.memory_bytes, 1048576);
}

TEST(what_others_in_the_group_hold_is_not_available)
{
    write_scratch("proc/self/cgroup", "0::/job\n");
    write_scratch("sys/fs/cgroup/job/memory.max", "9000\n");
    write_scratch("sys/fs/cgroup/job/memory.stat",
                  "anon 5000\nfile 3500\nshmem 1000\nactive_anon 7\n");
    assert_int_equal(available_resources(scratch_path("")).memory_bytes, 3000);
    write_scratch("proc/self/cgroup", "3:memory:/job\n");
    write_scratch("sys/fs/cgroup/memory/job/memory.limit_in_bytes", "9000\n");
    write_scratch("sys/fs/cgroup/memory/job/memory.stat", "rss 1\ntotal_rss 9500\ntotal_shmem 0\n");
    assert_int_equal(available_resources(scratch_path("")).memory_bytes, 0);
}

TEST(without_a_group_the_free_memory_is_the_limit)
{
    write_scratch("proc/meminfo", "MemAvailable:    2048 kB\n");
    assert_int_equal(available_resources(scratch_path("")).memory_bytes, 2097152);
}

TEST(ranks_run_together_only_as_far_as_they_fit)
{
    capture_list captures = {0};
    for (int rank = 0; rank < 8; rank++)
        array_push(&captures, (struct found_capture){.path = SAMPLE_CAPTURE});
    uint64_t each = estimate_memory(captures.at);
    assert_int_equal(captures_at_once(&captures, 64, 100 * each), 8);
    assert_int_equal(captures_at_once(&captures, 4, 100 * each), 4);
    assert_int_equal(captures_at_once(&captures, 4, 3 * each + 1), 3);
    assert_int_equal(captures_at_once(&captures, 4, 1), 1);
}
