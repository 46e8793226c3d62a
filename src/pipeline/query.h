/* `query`: SQL over the tables of any number of captures. */
#pragma once

#include "model/answer.h"
#include "pipeline/inputs.h"
#include "query/statements.h"

struct query {
    struct store store;
    struct statements statements;
    name_list notes; /* on what the tables that it reads lack, or hold only as an estimate */
};

/* Start from all zeros, and close the statements whatever happens. The SQL is checked before
 * anything is loaded, and must last. False if the statements have a problem, or after telling why
 * there is no input. */
bool open_query(struct query *query, struct inputs *inputs, const char *sql);

/* The tables and their columns; with paths, also their metrics. NULL after telling why not. */
struct answer *answer_schema(struct inputs *inputs);
