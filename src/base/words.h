/* Words for people: numbers in sentences, and mistyped words. */
#pragma once

#include "base/names.h"

/* "1 kernel", "2 kernels", "3 copies". The count is rounded; the noun's last word is inflected. */
const char *counted(double count, const char *noun);

/* A share of a whole, as "40.1%". One that is neither nothing nor all never reads as if it were:
 * it is "under 0.1%" or "over 99.9%". */
const char *share_text(double part, double whole);

/* The word that was meant, or NULL if it resembles none. Letter case is ignored. */
const char *closest_word(const char *typed, const name_list *words);

/* As one word of a command that someone may paste into a shell. */
const char *shell_word(const char *text);
