#include "target.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/texts.h"
#include "io/json.h"
#include "io/scratch.h"
#include "io/table_text.h"

struct attempt {
    fuzz_target *target;
    struct bytes input;
    bool is_deep;
};

static char scratch[PATH_MAX];

void require(bool holds, const char *promise)
{
    if (holds)
        return;
    fprintf(stderr, "broken promise: %s\n", promise);
    abort();
}

static void ignore_tree(const cJSON *root, void *context)
{
    (void)root, (void)context;
}

void require_json(struct buffer *text)
{
    require(!parse_json_object(buffer_text(text), ignore_tree, NULL), "the output is valid JSON");
}

void render_answer(const struct answer *answer)
{
    struct buffer text = {0}, csv = {0};
    struct json json = {.out = &text};
    if (!answer)
        return;
    json_begin_object(&json, NULL);
    if (answer->put_json)
        answer->put_json(&json, answer->source);
    json_texts(&json, "verdict", &answer->verdict);
    array_each (each, &answer->tables) {
        const struct table *table = *each;
        json_table(&json, table->name, table, SIZE_MAX);
        for (size_t row = 0; row < table_rows(table); row++)
            put_csv_row(&csv, table, row);
    }
    json_end_object(&json);
    require_json(&text);
}

fuzz_target *target_named(const char *name)
{
    /* Those that share a function differ in their seeds, and so in the readers that they reach. */
    static const struct {
        const char *name;
        fuzz_target *run;
    } TARGETS[] = {
        {"records", fuzz_capture}, {"sampled", fuzz_capture},   {"framework", fuzz_capture},
        {"tables", fuzz_exported}, {"database", fuzz_exported}, {"timeline", fuzz_exported},
        {"summary", fuzz_summary}, {"manifest", fuzz_manifest}, {"archive", fuzz_archive},
        {"ftrace", fuzz_ftrace},   {"operator", fuzz_operator}, {"sql", fuzz_sql},
        {"writers", fuzz_writers}, {"pieces", fuzz_pieces},     {"verify", fuzz_verify}};
    for (size_t i = 0; name && i < COUNT_OF(TARGETS); i++)
        if (same_text(name, TARGETS[i].name))
            return TARGETS[i].run;
    require(false, "the target is one of those in tests/fuzz/target.c");
    return NULL;
}

static void remove_scratch(void)
{
    remove_tree(scratch);
}

static void unpack_and_run(void *argument)
{
    const struct attempt *attempt = argument;
    if (!*scratch) {
        snprintf(scratch, sizeof scratch, "%s/fuzz-XXXXXX", scratch_parent());
        require(mkdtemp(scratch) && !atexit(remove_scratch), "a scratch folder can be made");
    }
    struct bundle bundle;
    split_bundle(attempt->input, &bundle);
    struct trial trial = {.bundle = &bundle,
                          .in = path_join(scratch, "in"),
                          .out = path_join(scratch, "out"),
                          .options = bundle.options.size ? (uint8_t)*bundle.options.at : 0,
                          .is_deep = attempt->is_deep};
    unpack_bundle(&bundle, trial.in);
    attempt->target(&trial);
    remove_tree(trial.out);
}

void run_trial(fuzz_target *target, struct bytes input, bool is_deep)
{
    struct attempt attempt = {target, input, is_deep};
    struct scope *scope = scope_create(1, NULL);
    require(scope && scope_run(scope, unpack_and_run, &attempt) == OUTCOME_DONE,
            "a small input does not exhaust the memory");
    scope_destroy(scope);
}
