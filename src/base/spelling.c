/* Which known word a mistyped one stands for. */
#include "base/words.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_WORD = 24, UNLIKE = 3 };

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Letters added, dropped, changed, or swapped with a neighbour. */
static size_t count_slips(const char *typed, const char *word)
{
    size_t rows = strlen(typed), columns = strlen(word), slips[LONGEST_WORD + 1][LONGEST_WORD + 1];
    if (rows > LONGEST_WORD || columns > LONGEST_WORD)
        return UNLIKE;
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            size_t least = i + j;
            if (i && j)
                least = MIN(MIN(slips[i - 1][j], slips[i][j - 1]) + 1,
                            slips[i - 1][j - 1] + !same_letter(typed[i - 1], word[j - 1]));
            if (i > 1 && j > 1 && same_letter(typed[i - 1], word[j - 2]) &&
                same_letter(typed[i - 2], word[j - 1]))
                least = MIN(least, slips[i - 2][j - 2] + 1);
            slips[i][j] = least;
        }
    }
    return slips[rows][columns];
}

/* As "sum" and "summarize" do with "summary". */
static bool starts_alike(const char *typed, const char *word)
{
    size_t shared = 0;
    while (typed[shared] && same_letter(typed[shared], word[shared]))
        shared++;
    for (const char *rest = typed + shared; *rest; rest++)
        if (!isalpha((unsigned char)*rest))
            return false;
    return shared >= (typed[shared] ? 4 : 3);
}

const char *closest_word(const char *typed, const name_list *words)
{
    const char *closest = NULL;
    size_t least = UNLIKE;
    array_each (word, words) {
        size_t slips = count_slips(typed, *word), allowed = strlen(*word) > 4 ? 2 : 1;
        if (slips > allowed)
            slips = starts_alike(typed, *word) ? UNLIKE - 1 : UNLIKE;
        if (slips < least) {
            least = slips;
            closest = *word;
        }
    }
    return closest;
}
