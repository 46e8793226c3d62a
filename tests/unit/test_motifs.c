/* Stretches that repeat in a list of symbols. */
#include "harness.h"

#include <string.h>

#include "analyze/attribution/motifs.h"
#include "base/buffer.h"

/* As "abc*3 de*4"; a | is a break. */
static const char *motifs_in(const char *text)
{
    index_array symbols = {0};
    struct buffer said = {0};
    for (const char *at = text; *at; at++)
        array_push(&symbols, *at == '|' ? MOTIF_BREAK : (uint32_t)*at);
    struct motifs motifs = find_motifs(symbols.at, symbols.count);
    array_each (motif, &motifs.found)
        put_format(&said, "%s%.*s*%u", said.size ? " " : "", (int)motif->length,
                   text + motif->starts.at[0], motif->starts.count);
    return buffer_text(&said);
}

TEST(a_loop_is_one_motif_and_not_its_rotations)
{
    assert_string_equal(motifs_in("abcabcabcabc"), "abc*4");
    assert_string_equal(motifs_in("xabcdyabcdzabcd"), "abcd*3");
}

TEST(a_part_that_runs_more_often_than_its_loop_is_found_too)
{
    assert_string_equal(motifs_in("normAnormBCnormAnormBCnormAnormBC"), "norm*6 normAnormBC*3");
}

TEST(one_odd_run_does_not_hide_the_rest)
{
    assert_string_equal(motifs_in("abcdefg1abcdefg2abcdefg3abcdefg4ab5"), "ab*5 abcdefg*4");
}

TEST(what_is_no_motif)
{
    assert_string_equal(motifs_in(""), "");
    assert_string_equal(motifs_in("aaaaaaaa"), "");
    assert_string_equal(motifs_in("abcabc"), "");
    assert_string_equal(motifs_in("a|ba|ba|ba|b"), "ba*3");
}

TEST(runs_are_equal_and_apart_and_a_planted_motif_is_found)
{
    enum { NOISE = 4, RUNS = 20 };
    for (int round = 0; round < 200; round++) {
        index_array symbols = {0};
        uint32_t length = 3 + (uint32_t)(random_bits() % 12), found = 0;
        for (uint32_t run = 0; run < RUNS; run++) {
            for (uint64_t left = random_bits() % 30; left; left--)
                array_push(&symbols, (uint32_t)(random_bits() % NOISE));
            array_push(&symbols, 100 + run);
            for (uint32_t i = 0; i < length; i++)
                array_push(&symbols, NOISE + i);
            array_push(&symbols, 200 + run);
        }
        struct motifs motifs = find_motifs(symbols.at, symbols.count);
        assert_false(motifs.is_cut_short);
        array_each (motif, &motifs.found) {
            const uint32_t *starts = motif->starts.at;
            assert_true(motif->starts.count >= FEWEST_RUNS_OF_MOTIF);
            for (uint32_t i = 1; i < motif->starts.count; i++) {
                assert_true(starts[i] >= starts[i - 1] + motif->length);
                assert_memory_equal(&symbols.at[starts[i]], &symbols.at[starts[0]],
                                    motif->length * sizeof(uint32_t));
            }
            found += symbols.at[starts[0]] == NOISE && motif->length == length &&
                     motif->starts.count == RUNS;
        }
        assert_int_equal(found, 1);
    }
}
