/* Gathers ranks from whatever the paths hold: captures, saved summaries or exported files. */
#pragma once

#include "cli/captures.h"
#include "model/job.h"

/* Prints and counts what is wrong, and settles the ranks.  */
struct job gather_job(const name_list *paths, const struct window_request *window,
                      struct texts *texts, struct tally *tally);

/* Prints that the paths hold nothing, unless a problem has already said why. */
void report_no_ranks(const char *path, const struct tally *tally);

struct texts *new_texts(void);

#define DEFAULT_THRESHOLD 5.0
#define THRESHOLD_OPTION(given)                                                                    \
    {                                                                                              \
        "speed-threshold", 0, "PERCENT",                                                           \
            "the least difference from the peers that counts (default 5)", given                   \
    }
