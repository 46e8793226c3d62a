/* Short tables for the screen and for charts. They repeat what the full tables hold. */
#pragma once

#include "model/answer.h"
#include "tools/hosttrace/totals.h"

void add_rankings(struct answer *answer, struct machine *machine, const total_list *threads,
                  const total_list *names);
