/* Numbers to and from decimal text, without printf's cost and whatever the locale. */
#pragma once

#include "base/buffer.h"

void put_unsigned(struct buffer *out, uint64_t value);
void put_signed(struct buffer *out, int64_t value);
/* value / 1000 with three decimals: nanoseconds as microseconds. */
void put_thousandths(struct buffer *out, int64_t value);

enum { MOST_DECIMALS = 9 };

/* As "%.*f", except that a zero has no sign and a value that is not finite is written as zero. */
void put_fixed(struct buffer *out, double value, unsigned decimals);
/* The same without trailing zeros, down to one decimal. */
void put_real(struct buffer *out, double value, unsigned decimals);
double round_to(double value, unsigned decimals);

static inline bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

/* Each skips leading blanks, and on success moves `*text` past the number. */
bool scan_unsigned(const char **text, uint64_t *value);
bool scan_real(const char **text, double *value);
/* The whole text must be the number, apart from blanks. A real may have an exponent. */
bool parse_unsigned(const char *text, uint64_t *value);
bool parse_real(const char *text, double *value);
