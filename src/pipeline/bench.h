/* `bench`: the time of a call in each capture, side by side. */
#pragma once

#include "model/answer.h"
#include "pipeline/inputs.h"

struct bench_request {
    const char *kernel, *match, *baseline; /* each may be NULL */
    bool has_warmup;
    uint64_t warmup;
    double limit_percent; /* NAN for no gate */
    /* Set by answer_bench. */
    const char *misuse; /* what is wrong with the request, or NULL */
    name_list warnings;
    bool judged_nothing;
};

/* NULL after telling why there is none, or after setting `misuse`. */
struct answer *answer_bench(struct inputs *inputs, struct bench_request *request);

/* False after telling why. */
bool write_bench_page(struct inputs *inputs, const struct answer *answer, const char *path);
