/* Queries through the shared library. */
#include "harness.h"

#include <pthread.h>
#include <unistd.h>

#include "msprof_parse/msprof_parse.h"

static struct msprof_query *ask(const char *sql)
{
    return msprof_query_open((const char *[]){SAMPLE_CAPTURE}, 1, sql, 2);
}

static void assert_failure(struct msprof_query *query, const char *words)
{
    const struct msprof_diagnostic *last = NULL;
    size_t count = 0;
    assert_int_equal(msprof_query_status(query), MSPROF_FAILED);
    while (msprof_query_diagnostic(query, count))
        count++;
    assert_non_null(last = msprof_query_diagnostic(query, count - 1));
    assert_int_equal(last->severity, MSPROF_ERROR);
    assert_non_null(strstr(last->cause, words));
    assert_false(msprof_query_next_result(query));
    assert_null(msprof_query_value(query, 0));
    msprof_query_close(query);
}

TEST(each_statement_gives_its_columns_and_typed_values)
{
    struct msprof_query *query = ask("select count(*) n, max(duration_us), name, null from kernels;"
                                     "select name from operators");
    assert_false(msprof_query_next_row(query));
    assert_true(msprof_query_next_result(query));
    assert_string_equal(msprof_query_column(query, 0), "n");
    assert_null(msprof_query_column(query, 4));
    assert_null(msprof_query_value(query, 0));
    assert_true(msprof_query_next_row(query));
    assert_int_equal(msprof_query_value(query, 0)->type, MSPROF_INTEGER);
    assert_int_equal(msprof_query_value(query, 0)->integer, 116);
    assert_true(msprof_query_value(query, 1)->real == 1926.46);
    assert_string_equal(msprof_query_value(query, 2)->text, "aclnnMatmul_MatMulV2_MatMulV2");
    assert_int_equal(msprof_query_value(query, 3)->type, MSPROF_NULL);
    assert_null(msprof_query_value(query, 4));
    assert_false(msprof_query_next_row(query));
    assert_false(msprof_query_next_row(query));
    assert_true(msprof_query_next_result(query));
    assert_false(msprof_query_next_row(query));
    assert_false(msprof_query_next_result(query));
    assert_int_equal(msprof_query_status(query), MSPROF_COMPLETE);
    assert_int_equal(msprof_query_diagnostic(query, 0)->severity, MSPROF_NOTE);
    assert_non_null(strstr(msprof_query_diagnostic(query, 0)->cause, "operators is empty"));
    msprof_query_close(query);
}

TEST(an_export_gives_the_kernels_of_its_capture)
{
    struct msprof_capture *capture = msprof_open(SAMPLE_CAPTURE, 2);
    const char *const paths[] = {scratch_path("text"), scratch_path("database")};
    assert_int_equal(msprof_export(capture, paths[0], MSPROF_EXPORT_TEXT), MSPROF_COMPLETE);
    assert_int_equal(msprof_export(capture, paths[1], MSPROF_EXPORT_DATABASE), MSPROF_COMPLETE);
    msprof_close(capture);
    for (size_t i = 0; i < 2; i++) {
        struct msprof_query *query =
            msprof_query_open(&paths[i], 1, "select count(*), max(duration_us) from kernels", 2);
        assert_true(msprof_query_next_result(query) && msprof_query_next_row(query));
        assert_int_equal(msprof_query_value(query, 0)->integer, 116);
        assert_true(msprof_query_value(query, 1)->real == 1926.46);
        assert_int_equal(msprof_query_status(query), MSPROF_COMPLETE);
        msprof_query_close(query);
    }
}

TEST(a_query_may_be_closed_among_its_rows)
{
    struct msprof_query *query = ask("select median(duration_us) over (order by id) from kernels");
    assert_true(msprof_query_next_result(query) && msprof_query_next_row(query));
    msprof_query_close(query);
    msprof_query_close(NULL);
}

TEST(a_failure_says_why)
{
    assert_failure(ask("select nmae from kernels"), "did you mean name?");
    assert_failure(msprof_query_open((const char *[]){scratch_path("none")}, 1, "select 1", 1),
                   "none");
    assert_failure(msprof_query_open(NULL, 0, "select 1", 1), "no path");
    struct msprof_query *query = ask("select median(name) from kernels");
    assert_true(msprof_query_next_result(query));
    assert_false(msprof_query_next_row(query));
    assert_failure(query, "take numbers");
}

static void *cancel_soon(void *query)
{
    usleep(20000);
    msprof_query_cancel(query);
    return NULL;
}

TEST(another_thread_stops_a_query_without_end)
{
    struct msprof_query *query =
        ask("with recursive n(i) as (select 1 union all select i + 1 from n) select max(i) from n");
    pthread_t other;
    assert_true(msprof_query_next_result(query));
    assert_int_equal(pthread_create(&other, NULL, cancel_soon, query), 0);
    assert_false(msprof_query_next_row(query));
    pthread_join(other, NULL);
    assert_failure(query, "interrupted");
}
