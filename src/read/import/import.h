/* Reads what was exported earlier into cards: saved summaries, and the frameworks' files. */
#pragma once

#include "base/diagnostics.h"
#include "io/files.h"
#include "model/card.h"

/* Adds the cards of every such file at or below the paths, apart from the folders in `skipped`.
 * Each warning or error is about one file, which it names in full. */
void import_cards(const name_list *paths, const name_list *skipped, struct deck *deck,
                  diagnostic_list *diagnostics);

/* The readers of each format return NULL, or what is wrong. */

/* `path` stands for each card's own. */
const char *parse_summary(const char *json, const char *path, enum card_source source,
                          struct deck *deck);
const char *read_saved_summary(const char *path, struct deck *deck);

/* A rank's step_trace_time.csv gives a card for each device, and a cluster's one for each rank. */
const char *read_step_csv(const char *path, struct deck *deck);
/* Likewise. Its communication goes to the first. */
const char *read_analysis_database(const char *path, struct deck *deck);

/* communication.json or communication_matrix.json, of a framework or of msprof. */
const char *read_communication(const char *path, struct card *card, struct texts *texts);
