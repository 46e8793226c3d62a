/* What a verdict says of a summary's tables of attribution. */
#pragma once

#include "base/names.h"
#include "model/summary.h"

/* Of one device, from the tables that were worked out. */
void tell_attribution(name_list *verdict, const struct summary *summary);

/* Names the tables that the screen leaves out and that have something to show; or NULL. */
const char *offer_tables(const summary_list *summaries);

/* Why the table is empty, or what it leaves out; or NULL. */
const char *note_on_table(const struct summary *summary, enum summary_table which);
