/* The commands, as the command line would run them, with nobody listening. */
#include <math.h>

#include "pipeline/advise.h"
#include "pipeline/bench.h"
#include "pipeline/info.h"
#include "pipeline/query.h"
#include "pipeline/report.h"
#include "pipeline/summary.h"
#include "pipeline/verify.h"
#include "target.h"

static void hear(enum severity severity, const char *line)
{
    (void)severity;
    require(*line, "a problem is told in words");
}

static void do_nothing(void *argument)
{
    (void)argument;
}

static void begin(struct cleanup *stop, uint32_t captures)
{
    (void)captures;
    cleanup_push(stop, do_nothing, NULL);
}

static void count_capture(void)
{
}

struct inputs inputs_at(const char *path, struct window_request window)
{
    static const struct listener DEAF = {
        .hear = hear, .begin = begin, .count_capture = count_capture};
    struct inputs inputs = {.window = window, .listener = &DEAF};
    array_push(&inputs.paths, path);
    return inputs;
}

static void query_every_table(struct inputs *inputs)
{
    struct buffer sql = {0};
    struct query query = {0};
    struct cleanup closing;
    for (enum relation_id id = 0; id < RELATIONS; id++)
        put_format(&sql, "select * from %s;", SCHEMA[id].name);
    cleanup_push(&closing, close_statements, &query.statements);
    if (open_query(&query, inputs, buffer_text(&sql)))
        while (next_statement(&query.statements))
            while (next_result_row(&query.statements))
                continue;
    require(!query.statements.problem.text, "every table can be read");
    cleanup_pop(&closing);
}

void run_commands(const struct trial *trial, struct window_request window)
{
    const struct inputs fresh = inputs_at(trial->in, window);
    struct inputs inputs = fresh;
    render_answer(answer_summary(&inputs, (struct summary_request){.shown = SUMMARY_BY_NAME,
                                                                   .most_gaps = GAPS_SAVED,
                                                                   .most_rows = SIZE_MAX,
                                                                   .saves_all = true}));
    inputs = fresh;
    render_answer(answer_advise(&inputs, &(struct advise_request){.most_told = SIZE_MAX}));
    inputs = fresh;
    render_answer(answer_bench(&inputs, &(struct bench_request){.limit_percent = NAN}));
    inputs = fresh;
    render_answer(write_report(&inputs, path_join(trial->out, "report.html"), 5));
    inputs = fresh;
    query_every_table(&inputs);
    inputs = inputs_at(trial->in, (struct window_request){0});
    render_answer(answer_verify(&inputs));
    inputs = fresh;
    struct buffer info = {0};
    put_info(&info, &inputs, FORMAT_TABLE, 80);
}
