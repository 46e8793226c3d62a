/* Which known word a mistyped one stands for. */
#pragma once

#include "base/names.h"

/* NULL if it resembles none. Letter case is ignored. */
const char *closest_word(const char *typed, const name_list *words);
