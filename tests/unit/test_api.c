/* The public API, through the shared library. */
#include "harness.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "msprof_parse/msprof_parse.h"

TEST(tasks_come_in_start_order_with_their_names)
{
    struct msprof_capture *capture = msprof_open(SAMPLE_CAPTURE, 0);
    assert_int_equal(msprof_status(capture), MSPROF_COMPLETE);
    for (int pass = 0; pass < 2; pass++) {
        int64_t last = 0, kernels = 0;
        for (const struct msprof_task *task; (task = msprof_next_task(capture));) {
            assert_true(task->start_ns >= last);
            last = task->start_ns;
            if (task->is_kernel && !kernels++)
                assert_string_equal(task->name, "aclnnIndex_Index_Index");
        }
        assert_int_equal(kernels, 2 * (50 + 8)); /* two steps of one layer */
        msprof_rewind(capture);
    }
    msprof_close(capture);
}

TEST(a_failed_export_says_why_and_does_not_spoil_the_next)
{
    struct msprof_capture *capture = msprof_open(SAMPLE_CAPTURE, 2);
    write_scratch("file", "");
    assert_int_equal(msprof_export(capture, scratch_path("file/out"), MSPROF_EXPORT_TEXT),
                     MSPROF_FAILED);
    assert_int_equal(msprof_diagnostic(capture, 0)->severity, MSPROF_ERROR);
    assert_non_null(strstr(msprof_diagnostic(capture, 0)->cause, "Not a directory"));
    assert_int_equal(
        msprof_export(capture, scratch_path("out"), MSPROF_EXPORT_TEXT | MSPROF_EXPORT_ANALYSIS),
        MSPROF_COMPLETE);
    assert_null(msprof_diagnostic(capture, 0));
    assert_non_null(
        strstr(read_scratch("out/mindstudio_profiler_output/manifest.json"), "op_summary"));
    assert_non_null(strstr(read_scratch("out/analyze/communication.json"), "hcom_allReduce"));
    msprof_close(capture);
}

TEST(the_analysis_alone_is_written_and_no_output_is_an_error)
{
    struct msprof_capture *capture = msprof_open(SAMPLE_CAPTURE, 1);
    assert_int_equal(msprof_export(capture, scratch_path("o"), MSPROF_EXPORT_GZIP), MSPROF_FAILED);
    assert_non_null(strstr(msprof_diagnostic(capture, 0)->cause, "no output"));
    assert_int_equal(msprof_export(capture, "", MSPROF_EXPORT_TEXT), MSPROF_FAILED);
    assert_int_not_equal(access(scratch_path("o"), F_OK), 0);
    assert_int_equal(msprof_export(capture, scratch_path("o"), MSPROF_EXPORT_ANALYSIS),
                     MSPROF_COMPLETE);
    assert_non_null(strstr(read_scratch("o/analyze/communication.json"), "hcom_allReduce"));
    assert_int_equal(access(scratch_path("o/analyze/communication_analyzer.db"), F_OK), 0);
    assert_int_not_equal(access(scratch_path("o/mindstudio_profiler_output"), F_OK), 0);
    msprof_close(capture);
}

TEST(an_export_finds_the_capture_after_a_change_of_folder)
{
    char start[PATH_MAX];
    assert_non_null(getcwd(start, sizeof start));
    write_scratch("first/capture/note", "");
    write_scratch("second/note", "");
    assert_int_equal(symlink(SAMPLE_CAPTURE "/host", scratch_path("first/capture/host")), 0);
    assert_int_equal(symlink(SAMPLE_CAPTURE "/device_0", scratch_path("first/capture/device_0")),
                     0);
    assert_int_equal(chdir(scratch_path("first")), 0);
    struct msprof_capture *capture = msprof_open("capture", 1);
    assert_int_equal(chdir("../second"), 0);
    enum msprof_status status = msprof_export(capture, NULL, MSPROF_EXPORT_TEXT);
    assert_int_equal(chdir(start), 0);
    assert_int_equal(status, MSPROF_COMPLETE);
    assert_int_equal(access(scratch_path("first/capture/mindstudio_profiler_output"), F_OK), 0);
    assert_int_not_equal(access(scratch_path("second/capture"), F_OK), 0);
    msprof_close(capture);
}

TEST(an_archive_is_read_and_exported_beside_itself)
{
    char command[3 * PATH_MAX];
    snprintf(command, sizeof command, "tar -czf '%s' -C '%s' .", scratch_path("a.tgz"),
             SAMPLE_CAPTURE);
    assert_int_equal(system(command), 0); // NOLINT(cert-env33-c)
    struct msprof_capture *capture = msprof_open(scratch_path("a.tgz"), 2);
    assert_non_null(msprof_next_task(capture));
    assert_int_equal(msprof_export(capture, NULL, MSPROF_EXPORT_TEXT), MSPROF_COMPLETE);
    assert_non_null(strstr(read_scratch("a.tgz-export/mindstudio_profiler_output/manifest.json"),
                           "op_summary"));
    msprof_close(capture);
    assert_int_equal(truncate(scratch_path("a.tgz"), 30), 0);
    capture = msprof_open(scratch_path("a.tgz"), 2);
    assert_int_equal(msprof_status(capture), MSPROF_FAILED);
    assert_non_null(strstr(msprof_diagnostic(capture, 0)->cause, "cut"));
    msprof_close(capture);
}

TEST(what_is_not_a_capture_fails_with_a_cause)
{
    struct msprof_capture *capture = msprof_open(scratch_path(""), 1);
    assert_int_equal(msprof_status(capture), MSPROF_FAILED);
    assert_non_null(strstr(msprof_diagnostic(capture, 0)->cause, "not a capture"));
    assert_null(msprof_next_task(capture));
    assert_int_equal(msprof_export(capture, NULL, MSPROF_EXPORT_TEXT), MSPROF_FAILED);
    msprof_close(capture);
    msprof_close(NULL);
}
