#include "target.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/texts.h"
#include "bundle.h"
#include "io/json.h"
#include "io/scratch.h"
#include "io/table_text.h"

struct attempt {
    fuzz_target *target;
    struct bytes input;
};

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
    json_begin_object(&json, NULL);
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
    /* The first three differ in their seeds, and so in the decoders that they reach. */
    static const struct {
        const char *name;
        fuzz_target *run;
    } TARGETS[] = {
        {"records", fuzz_capture}, {"sampled", fuzz_capture},   {"framework", fuzz_capture},
        {"ftrace", fuzz_ftrace},   {"operator", fuzz_operator}, {"import", fuzz_import},
        {"archive", fuzz_archive}, {"database", fuzz_exported}, {"timeline", fuzz_exported}};
    for (size_t i = 0; name && i < COUNT_OF(TARGETS); i++)
        if (same_text(name, TARGETS[i].name))
            return TARGETS[i].run;
    require(false, "the target is one of those in tests/fuzz/target.c");
    return NULL;
}

static void unpack_and_run(void *argument)
{
    const struct attempt *attempt = argument;
    char *scratch = format_text("%s/fuzz-XXXXXX", getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    require(mkdtemp(scratch), "a scratch folder can be made");
    struct bundle bundle;
    split_bundle(attempt->input, &bundle);
    struct trial trial = {path_join(scratch, "in"), path_join(scratch, "out"),
                          bundle.options.size ? (uint8_t)*bundle.options.at : 0};
    unpack_bundle(&bundle, trial.in);
    attempt->target(&trial);
    remove_tree(scratch);
}

void run_trial(fuzz_target *target, struct bytes input)
{
    struct scope *scope = scope_create(1, NULL);
    require(scope &&
                scope_run(scope, unpack_and_run, &(struct attempt){target, input}) == OUTCOME_DONE,
            "a small input does not exhaust the memory");
    scope_destroy(scope);
}
