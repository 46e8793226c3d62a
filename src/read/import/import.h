/* Reads what was exported earlier into ranks: saved summaries, and the frameworks' files. */
#pragma once

#include "base/diagnostics.h"
#include "io/files.h"
#include "model/job.h"

/* Adds the ranks of every such file at or below the paths, apart from the folders in `skipped`.
 * Each warning or error is about one file, which it names in full. */
void import_ranks(const name_list *paths, const name_list *skipped, struct job *job,
                  diagnostic_list *diagnostics);

/* The readers of each format return NULL, or what is wrong. */

/* `path` stands for each rank's own. */
const char *parse_summary(const char *json, const char *path, enum rank_source source,
                          struct job *job);
const char *read_saved_summary(const char *path, struct job *job);

/* A rank's step_trace_time.csv gives a rank for each device, and a cluster's one for each rank. */
const char *read_step_csv(const char *path, struct job *job);
/* Likewise. Its communication goes to the first. */
const char *read_analysis_database(const char *path, struct job *job);

/* communication.json or communication_matrix.json, of a framework or of msprof. */
const char *read_communication(const char *path, struct rank *rank, struct texts *texts);
