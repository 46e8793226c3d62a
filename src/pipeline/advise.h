/* `advise`: what to change, and what it would save. */
#pragma once

#include "model/answer.h"
#include "pipeline/inputs.h"

#define ANY_RULE "any"

struct advise_request {
    name_list fail_on;                 /* rules, or ANY_RULE; empty for no gate */
    size_t most_told;                  /* findings in the verdict; the tables have all */
    double peak_tflops, peak_gb_per_s; /* 0 if not given */
};

/* What `fail_on` may hold. */
name_list gate_words(void);

/* NULL after telling why there is none. */
struct answer *answer_advise(struct inputs *inputs, const struct advise_request *request);
