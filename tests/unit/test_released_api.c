/* A program built with the first release's header, against today's shared library. */
#include "harness.h"

#include "../stored/msprof_parse-1.h"

TEST(every_member_of_a_task_is_where_it_was)
{
    struct msprof_capture *capture = msprof_open(SAMPLE_CAPTURE, 1);
    const struct msprof_task *task;
    assert_int_equal(msprof_status(capture), MSPROF_COMPLETE);
    while ((task = msprof_next_task(capture)) && !task->is_kernel)
        continue;
    assert_non_null(task);
    struct msprof_task kernel = task ? *task : (struct msprof_task){0};
    assert_string_equal(kernel.name, "aclnnIndex_Index_Index");
    assert_string_equal(kernel.type, "AI_CPU");
    assert_string_equal(kernel.op_type, "Index");
    assert_string_equal(kernel.input_shapes, "\"2,2048;2,2048\"");
    assert_int_equal(kernel.start_ns, 1767225600020163320);
    assert_int_equal(kernel.duration_ns, 122840);
    assert_int_equal(kernel.device, 0);
    assert_int_equal(kernel.stream, 47);
    assert_int_equal(kernel.task, 65473);
    msprof_rewind(capture);
    assert_true(msprof_next_task(capture)->start_ns <= kernel.start_ns);
    assert_non_null(strchr(msprof_version(), '.'));
    msprof_close(capture);
}

TEST(every_flag_of_an_export_means_what_it_did)
{
    struct msprof_capture *capture = msprof_open(SAMPLE_CAPTURE, 1);
    unsigned flags =
        MSPROF_EXPORT_TEXT | MSPROF_EXPORT_DATABASE | MSPROF_EXPORT_ANALYSIS | MSPROF_EXPORT_GZIP;
    assert_int_equal(msprof_export(capture, scratch_path("out"), flags), MSPROF_COMPLETE);
    const char *manifest = read_scratch("out/mindstudio_profiler_output/manifest.json");
    assert_non_null(strstr(manifest, ".csv.gz\""));
    assert_non_null(strstr(manifest, ".db\""));
    assert_non_null(strstr(read_scratch("out/analyze/communication.json"), "hcom_"));
    msprof_close(capture);
}

TEST(every_member_of_a_diagnostic_is_where_it_was)
{
    struct msprof_capture *capture = msprof_open(scratch_path(""), 1);
    const struct msprof_diagnostic *problem = msprof_diagnostic(capture, 0);
    assert_int_equal(msprof_status(capture), MSPROF_FAILED);
    assert_int_equal(problem->severity, MSPROF_ERROR);
    assert_string_equal(problem->file, "");
    assert_int_equal(problem->offset, -1);
    assert_int_equal(problem->count, 1);
    assert_non_null(strstr(problem->cause, "capture"));
    msprof_close(capture);
}
