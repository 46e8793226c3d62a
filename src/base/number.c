#include "base/number.h"

#include <endian.h>
#include <math.h>
#include <stdio.h>

static const uint64_t POWERS[MOST_DECIMALS + 1] = {
    1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000};
static const uint64_t ZEROS = 0x3030303030303030;

enum { EIGHT_DIGITS = 100000000, LONGEST_NUMBER = 48 };

/* The digits of a value below 10^8, one a byte, first digit lowest: all divided at once. */
static inline uint64_t spread_digits(uint64_t value)
{
    uint64_t fours = value / 10000 | (value % 10000) << 32;
    uint64_t hundreds = (fours * 10486 >> 20) & 0x0000007F0000007F;
    uint64_t twos = hundreds | (fours - hundreds * 100) << 16;
    uint64_t tens = (twos * 103 >> 10) & 0x000F000F000F000F;
    return tens | (twos - tens * 10) << 8;
}

/* Stores 8 bytes, of which the last `count` digits count. */
static inline char *write_last(char *to, uint64_t digits, unsigned count)
{
    uint64_t word = htole64((digits | ZEROS) >> (8 * (8 - count)));
    memcpy(to, &word, sizeof word);
    return to + count;
}

static inline char *write_short(char *to, uint64_t value)
{
    if (value < 10) {
        *to = (char)('0' + value);
        return to + 1;
    }
    uint64_t digits = spread_digits(value);
    return write_last(to, digits, 8 - (unsigned)__builtin_ctzll(digits) / 8);
}

static inline __attribute__((always_inline)) char *write_unsigned(char *to, uint64_t value)
{
    if (value < EIGHT_DIGITS)
        return write_short(to, value);
    uint64_t high = value / EIGHT_DIGITS;
    if (high < EIGHT_DIGITS)
        to = write_short(to, high);
    else
        to =
            write_last(write_short(to, high / EIGHT_DIGITS), spread_digits(high % EIGHT_DIGITS), 8);
    return write_last(to, spread_digits(value % EIGHT_DIGITS), 8);
}

/* Inlined, so that most divisors are constants. */
static inline __attribute__((always_inline)) void put_scaled(struct buffer *out, bool negative,
                                                             uint64_t value, unsigned decimals)
{
    char *to = buffer_room(out, LONGEST_NUMBER);
    *to = '-';
    to = write_unsigned(to + negative, value / POWERS[decimals]);
    if (decimals) {
        uint64_t fraction = value % POWERS[decimals];
        *to++ = '.';
        if (decimals > 8)
            *to++ = (char)('0' + fraction / EIGHT_DIGITS);
        to = write_last(to, spread_digits(fraction % EIGHT_DIGITS), decimals > 8 ? 8 : decimals);
    }
    out->size = (size_t)(to - out->at);
}

static uint64_t magnitude(int64_t value)
{
    return value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
}

void put_unsigned(struct buffer *out, uint64_t value)
{
    put_scaled(out, false, value, 0);
}

void put_signed(struct buffer *out, int64_t value)
{
    put_scaled(out, value < 0, magnitude(value), 0);
}

/* An instant has 19 digits, and mostly shares all but the last eight with the one before. */
static char *write_leading(char *to, uint64_t value)
{
    static _Thread_local struct {
        uint64_t value;
        size_t size;
        char text[16];
    } last;
    if (value != last.value) {
        last.value = value;
        last.size = (size_t)(write_unsigned(last.text, value) - last.text);
    }
    memcpy(to, last.text, sizeof last.text);
    return to + last.size;
}

void put_thousandths(struct buffer *out, int64_t value)
{
    enum { WHOLE_DIGITS = 5 }; /* of the last eight */
    char *to = buffer_room(out, LONGEST_NUMBER);
    uint64_t leading = magnitude(value) / EIGHT_DIGITS;
    uint64_t digits = spread_digits(magnitude(value) % EIGHT_DIGITS);
    unsigned zeros = 0;
    *to = '-';
    to += value < 0;
    if (leading)
        to = write_leading(to, leading);
    else
        zeros = (unsigned)__builtin_ctzll(digits | UINT64_C(1) << 8 * (WHOLE_DIGITS - 1)) / 8;
    to = write_last(to, digits, 8 - zeros) - 3;
    *to = '.';
    out->size = (size_t)(write_last(to + 1, digits, 3) - out->at);
}

static void put_with_printf(struct buffer *out, double value, unsigned decimals)
{
    char digits[400];
    size_t length = (size_t)snprintf(digits, sizeof digits, "%.*f", (int)decimals, fabs(value));
    if (value < 0 && strpbrk(digits, "123456789"))
        put_char(out, '-');
    put_bytes(out, digits, strspn(digits, "0123456789"));
    if (decimals) {
        put_char(out, '.');
        put_bytes(out, digits + length - decimals, decimals);
    }
}

void put_fixed(struct buffer *out, double value, unsigned decimals)
{
    if (!isfinite(value))
        value = 0;
    double scale = (double)POWERS[decimals], scaled = fabs(value) * scale;
    if (scaled >= 0x1p51) {
        put_with_printf(out, value, decimals);
        return;
    }
    uint64_t units = (uint64_t)(int64_t)scaled;
    double rest = scaled - (double)(int64_t)units;
    if (rest == 0.5) { /* a true tie, or one that the multiplication's rounding made */
        double error = fma(fabs(value), scale, -scaled);
        units += error > 0 || (error == 0 && units % 2);
    } else {
        units += rest > 0.5;
    }
    if (decimals == 3) /* by far the commonest, and a constant divisor is much faster */
        put_scaled(out, value < 0 && units, units, 3);
    else
        put_scaled(out, value < 0 && units, units, decimals);
}

void put_real(struct buffer *out, double value, unsigned decimals)
{
    if (value == 0) {
        put_text(out, "0.0");
        return;
    }
    put_fixed(out, value, decimals);
    for (; decimals > 1 && out->at[out->size - 1] == '0'; decimals--)
        out->size--;
}

double round_to(double value, unsigned decimals)
{
    double scale = (double)POWERS[decimals], scaled = value * scale, rounded = nearbyint(scaled);
    if (fabs(scaled - rounded) == 0.5) {
        double error = fma(value, scale, -scaled);
        if (error != 0)
            rounded = scaled + copysign(0.5, error);
    }
    return rounded / scale;
}

static const char *skip_blanks(const char *text)
{
    while (*text == ' ' || *text == '\t' || *text == '\r' || *text == '\n')
        text++;
    return text;
}

bool scan_unsigned(const char **text, uint64_t *value)
{
    const char *at = skip_blanks(*text);
    uint64_t sum = 0;
    if (!is_digit(*at))
        return false;
    for (; is_digit(*at); at++)
        if (__builtin_mul_overflow(sum, 10, &sum) || __builtin_add_overflow(sum, *at - '0', &sum))
            return false;
    *text = at;
    *value = sum;
    return true;
}

bool scan_real(const char **text, double *value)
{
    const char *at = skip_blanks(*text);
    bool negative = *at == '-';
    uint64_t whole;
    at += negative;
    if (!is_digit(*at) || !scan_unsigned(&at, &whole))
        return false;
    double digits = (double)whole, scale = 1;
    if (*at == '.') {
        for (at++; is_digit(*at); at++) {
            if (scale < 1e18) {
                digits = digits * 10 + (*at - '0');
                scale *= 10;
            }
        }
    }
    *text = at;
    *value = (negative ? -digits : digits) / scale;
    return true;
}

bool parse_unsigned(const char *text, uint64_t *value)
{
    return scan_unsigned(&text, value) && !*skip_blanks(text);
}

bool parse_real(const char *text, double *value)
{
    enum { LARGEST_EXPONENT = 280 }; /* the value stays finite */
    uint64_t exponent;
    if (!scan_real(&text, value))
        return false;
    if (*text == 'e' || *text == 'E') {
        bool divides = *++text == '-';
        text += divides || *text == '+';
        if (!is_digit(*text) || !scan_unsigned(&text, &exponent) || exponent > LARGEST_EXPONENT)
            return false;
        double scale = 1;
        while (exponent--)
            scale *= 10;
        *value = divides ? *value / scale : *value * scale;
    }
    return !*skip_blanks(text);
}
