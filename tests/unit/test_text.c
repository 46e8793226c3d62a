/* Numbers and escaping. */
#include "harness.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "base/number.h"
#include "io/escape.h"

enum { TRIALS = 100000 };

#define assert_puts(expected, put, ...)                                                            \
    do {                                                                                           \
        struct buffer out = {0};                                                                   \
        put(&out, __VA_ARGS__);                                                                    \
        assert_string_equal(buffer_text(&out), expected);                                          \
        buffer_release(&out);                                                                      \
    } while (0)

static uint64_t of_any_length(void)
{
    uint64_t bits = random_bits();
    return bits >> random_bits() % 64;
}

TEST(integers_agree_with_printf)
{
    char expected[32];
    for (int i = 0; i < TRIALS; i++) {
        uint64_t value = of_any_length();
        snprintf(expected, sizeof expected, "%" PRIu64, value);
        assert_puts(expected, put_unsigned, value);
        snprintf(expected, sizeof expected, "%" PRId64, (int64_t)~value);
        assert_puts(expected, put_signed, (int64_t)~value);
        snprintf(expected, sizeof expected, "%" PRIu64 ".%03" PRIu64, value / 2 / 1000,
                 value / 2 % 1000);
        assert_puts(expected, put_thousandths, (int64_t)(value / 2));
    }
    assert_puts("-9223372036854775808", put_signed, INT64_MIN);
    assert_puts("-0.005", put_thousandths, -5);
}

TEST(reals_agree_with_printf_even_at_ties)
{
    char expected[400];
    for (int i = 0; i < TRIALS; i++) {
        unsigned decimals = (unsigned)(random_bits() % (MOST_DECIMALS + 1));
        double whole = (double)of_any_length();
        double value =
            i % 2 ? ldexp(whole, -(int)(random_bits() % 60)) : (whole + 0.5) / pow(10, decimals);
        snprintf(expected, sizeof expected, "%.*f", (int)decimals, value);
        assert_puts(expected, put_fixed, value, decimals);
    }
}

TEST(reals_are_always_valid_json)
{
    assert_puts("0.000", put_fixed, -0.0001, 3);
    assert_puts("0.000", put_fixed, NAN, 3);
    assert_puts("0.0", put_real, INFINITY, 3);
    assert_puts("-1.25", put_real, -1.25, 6);
    assert_puts("100.0", put_real, 100, 3);
}

TEST(parsing_refuses_what_is_not_a_whole_number)
{
    uint64_t value;
    assert_true(parse_unsigned(" 18446744073709551615\r", &value));
    assert_true(value == UINT64_MAX);
    assert_false(parse_unsigned("18446744073709551616", &value));
    assert_false(parse_unsigned("-1", &value));
    assert_false(parse_unsigned("12x", &value));
    assert_false(parse_unsigned("", &value));
}

TEST(csv_text_is_never_a_formula)
{
    static const char *const CASES[][2] = {{"=1+1", "'=1+1"},
                                           {"+a", "'+a"},
                                           {"-a", "'-a"},
                                           {"@a", "'@a"},
                                           {"\ta", "'\ta"},
                                           {"\ra", "\"'\ra\""},
                                           {"-1.5e3", "-1.5e3"},
                                           {"+7", "+7"},
                                           {"-1+2", "'-1+2"},
                                           {"a,\"b\"", "\"a,\"\"b\"\"\""},
                                           {"", ""}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++)
        assert_puts(CASES[i][1], put_csv_cell, CASES[i][0]);
}

TEST(json_and_terminal_text_is_inert)
{
    assert_puts("\"a\\\"\\\\\\u000a\xEF\xBF\xBD\xC3\xA9\"", put_json_string, "a\"\\\n\xFF\xC3\xA9");
    assert_puts("\\x1b[2J\\x9b\\xff", put_for_terminal, "\033[2J\xC2\x9B\xFF");
    assert_false(is_valid_text("\xED\xA0\x80", 3)); /* a surrogate */
    assert_false(is_valid_text("\xC0\x80", 2));     /* overlong */
}
