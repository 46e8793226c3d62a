/* The results of `op`, arranged for each kind of reader. */
#pragma once

#include "io/json_writer.h"
#include "model/answer.h"
#include "pipeline/inputs.h"
#include "tools/optune/tuning.h"

struct op_results {
    struct tuning tuning;
    enum view view;   /* VIEW_COUNT for all */
    size_t most_rows; /* of a table in JSON */
};

/* Both tell what is wrong, and return false if that leaves nothing. Each output may be NULL. */
bool read_op_results(struct inputs *inputs, struct op_results *results, bool for_page);
bool write_op_outputs(struct inputs *inputs, const struct op_results *results, const char *out_dir,
                      const char *html, const char *xlsx);

/* The verdicts alone. */
struct answer *op_verdict(const struct op_results *results);
/* Each operator's tables on their own, without the columns that hold nothing. Several operators
 * get only an overview, unless a view was chosen. */
struct answer *op_answer_for_people(const struct op_results *results);
/* One table of each kind, with the rows of all operators and always the same columns. With `only`,
 * the tables of other names stay empty; "" names the first. */
struct answer *op_answer_for_scripts(const struct op_results *results, const char *only);
/* For a struct op_results. */
void put_op_json(struct json *json, const void *context);
/* The L2 counters answer `--view cache` even without the block of cache lines. */
bool shows_view(const struct op_results *results, const struct tuned_operator *op, enum view view);

/* The page lists `inputs->problems`, which is set before the results are read. */
bool write_op_page(const struct inputs *inputs, const struct op_results *results, const char *path,
                   diagnostic_list *diagnostics);

/* For the page. */
bool shows_table(const struct op_results *results, enum operator_table table);
struct table *operators_table(const struct op_results *results);
struct table *without_empty_columns(const struct table *table);
