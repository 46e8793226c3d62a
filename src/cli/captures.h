/* What the commands that read captures share: finding them, running the job, the exit code. */
#pragma once

#include "cli/command.h"
#include "cli/selection.h"
#include "pipeline/captures.h"

struct tally {
    uint32_t complete, partial, failed;
};

/* Counts one capture or other input by its diagnostics. */
void count_outcome(struct tally *tally, const diagnostic_list *diagnostics);
enum exit_code exit_code_of(const struct tally *tally);

/* Prints what is wrong with the paths, and counts it. */
capture_list captures_under(const name_list *paths, struct tally *tally);
/* Every Nth capture, in the order of their paths. A shard that is left with nothing to do is
 * complete. */
capture_list own_captures(const struct selection *selection, capture_list all, struct tally *tally);

/* for_each_capture, with progress, and with each capture's diagnostics printed and counted. */
void run_visibly(struct capture_work job, struct tally *tally);
