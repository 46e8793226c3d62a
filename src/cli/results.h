/* Prints the rows of SQL statements as they come. */
#pragma once

#include "cli/answering.h"
#include "pipeline/query.h"

/* Also into `sheets`, unless that is NULL. It ends early if the statements get a problem, or stdout
 * fails. */
void print_results(struct query *query, const struct presentation *presentation,
                   struct answer *sheets);
