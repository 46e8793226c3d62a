/* Planted repetitions are found, and none is made up. */
#include "harness.h"

#include "analyze/repetition.h"

static uint32_t below(uint32_t limit)
{
    return (uint32_t)(random_bits() % limit);
}

static struct repetition find_in(const index_array *symbols)
{
    float *weights = memory_zeroed(symbols->count, sizeof *weights);
    uint32_t alphabet = 0;
    for (uint32_t i = 0; i < symbols->count; i++) {
        weights[i] = 1;
        alphabet = MAX(alphabet, symbols->at[i] + 1);
    }
    struct repetition found = find_repetition(&(struct sequence){
        .symbols = symbols->at, .weights = weights, .count = symbols->count, .alphabet = alphabet});
    for (uint32_t i = 1; i < found.bounds.count; i++)
        assert_in_range(found.bounds.at[i], found.bounds.at[i - 1] + 1, symbols->count);
    return found;
}

static uint32_t turns_in(const char *text)
{
    index_array symbols = {0};
    for (; *text; text++)
        if (*text != ' ')
            array_push(&symbols, (unsigned char)*text);
    return MAX(find_in(&symbols).bounds.count, 1) - 1;
}

TEST(short_sequences)
{
    assert_int_equal(turns_in(""), 0);
    assert_int_equal(turns_in("a"), 0);
    assert_int_equal(turns_in("abcdefg"), 0);
    assert_int_equal(turns_in("aaaaaaaa bbbbbbbb"), 0);
    assert_int_equal(turns_in("aa"), 2);
    assert_int_equal(turns_in("xy abc abc abc abc z"), 4);
    assert_int_equal(turns_in("abcde abcde abcde abcd"), 3);
    assert_int_equal(turns_in("aab aab aab aab"), 4);
    assert_int_equal(turns_in("abababa abababa abababa abababa abababa"), 5);
    assert_int_equal(turns_in("e abcabcabcabc h e abcabcabcabc h"), 2);
    assert_int_equal(turns_in("abcd abcd abcdx abcd abcd abcdx abcd abcd abcdx abcd"), 10);
    assert_int_equal(turns_in("abcd abcd bcd abcd abd abcd abxcd abcd"), 8);
}

static void add_random(index_array *symbols, uint32_t count, uint32_t first, uint32_t alphabet)
{
    for (uint32_t i = 0; i < count; i++)
        array_push(symbols, first + below(alphabet));
}

/* Layers, between a start and an end of the turn's own; or no inner repetition at all. */
static index_array random_turn(void)
{
    index_array turn = {0}, layer = {0};
    array_push(&turn, 100);
    add_random(&layer, 6 + below(40), 0, 3 + below(30));
    for (uint32_t layers = below(2) ? 1 : 2 + below(30); layers; layers--)
        array_each (symbol, &layer)
            array_push(&turn, *symbol);
    array_push(&turn, 101);
    return turn;
}

TEST(exact_turns_are_found_exactly)
{
    for (int round = 0; round < 400; round++) {
        index_array symbols = {0}, turn = random_turn();
        uint32_t turns = 2 + below(round % 2 ? 4 : 40), before = below(turn.count / 2);
        add_random(&symbols, before, 200, 20);
        for (uint32_t i = 0; i < turns * turn.count; i++)
            array_push(&symbols, turn.at[i % turn.count]);
        add_random(&symbols, below(turn.count / 2), 200, 20);
        struct repetition found = find_in(&symbols);
        assert_int_equal(found.bounds.count, turns + 1);
        assert_int_equal(found.irregular, 0);
        for (uint32_t i = 0; i <= turns; i++)
            assert_int_equal(found.bounds.at[i], before + i * turn.count);
    }
}

TEST(a_sequence_may_start_and_end_inside_a_repeat)
{
    for (int round = 0; round < 400; round++) {
        index_array symbols = {0}, turn = random_turn();
        uint32_t start = below(turn.count),
                 count = (3 + below(4)) * turn.count - below(turn.count / 2);
        for (uint32_t i = 0; i < count; i++)
            array_push(&symbols, turn.at[(start + i) % turn.count]);
        struct repetition found = find_in(&symbols);
        assert_int_equal(found.length, turn.count);
        assert_int_equal(found.bounds.count, count / turn.count + 1);
    }
}

/* One turn in three gains, loses or changes a symbol. An edge turn that does may be left out. */
TEST(small_differences_do_not_change_the_turns)
{
    uint32_t exact = 0, rounds = 600;
    for (uint32_t round = 0; round < rounds; round++) {
        index_array symbols = {0}, turn = random_turn();
        uint32_t turns = 5 + below(30);
        add_random(&symbols, below(turn.count), 200, 20);
        for (uint32_t i = 0; i < turns; i++) {
            uint32_t edited = below(3 * turn.count), edit = below(3);
            for (uint32_t place = 0; place < turn.count; place++) {
                if (place == edited && edit)
                    add_random(&symbols, 1, below(2) * 300, 30);
                if (place != edited || edit == 1)
                    array_push(&symbols, turn.at[place]);
            }
        }
        add_random(&symbols, below(turn.count), 200, 20);
        struct repetition found = find_in(&symbols);
        assert_in_range(found.bounds.count, turns - 1, turns + 1);
        assert_in_range(found.length, turn.count - 1, turn.count + 1);
        exact += found.bounds.count == turns + 1;
    }
    assert_in_range(exact, rounds * 9 / 10, rounds);
}

TEST(chance_is_no_repetition)
{
    for (int round = 0; round < 2000; round++) {
        index_array symbols = {0};
        add_random(&symbols, 100 + below(1000), 0, 3 + below(60));
        assert_int_equal(find_in(&symbols).bounds.count, 0);
    }
}
