/* The tables of `diff` that put a pair's two sides beside each other. */
#pragma once

#include "analyze/pair_change.h"
#include "base/table.h"

/* The cells of base_us, new_us, change_us and change_percent. */
void add_times(struct table *table, const double time[SIDES]);

/* A row for each part of the time. The label goes last, if the table has a column for it. */
void add_total_rows(struct table *table, const struct pair_change *change, const char *label);

struct table *create_step_table(void);
/* The sides' first steps, their second ones and so on, where each step was measured. */
void add_step_rows(struct table *table, const struct pair_change *change, const char *label);

/* As `summary` names it; several are joined by " and ". NULL if no rank says. */
const char *step_source_of(const rank_list *ranks, const struct texts *texts);

/* A row for each side, on what it is. */
struct table *describe_sides(const struct job *const jobs[SIDES]);
