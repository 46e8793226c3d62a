/* The sort, the map and interval sets, each against a simple model. */
#include "harness.h"

#include "analyze/intervals.h"
#include "base/intern.h"
#include "base/sort.h"

struct keyed {
    uint32_t key, place;
};

DEFINE_ORDER(key_before, struct keyed, a->key < b->key)

TEST(sorting_is_stable_and_loses_nothing)
{
    for (uint32_t count = 0; count < 3000; count += 1 + count / 8) {
        ARRAY(struct keyed) items = {0};
        uint64_t places = 0;
        for (uint32_t i = 0; i < count; i++)
            array_push(&items, (struct keyed){(uint32_t)(random_bits() % 50) + i * (count % 2), i});
        array_sort(&items, key_before);
        array_each (item, &items) {
            places += item->place + 1;
            if (item > items.at)
                assert_true(pair_key(item[-1].key, item[-1].place) <
                            pair_key(item->key, item->place));
        }
        assert_int_equal(places, (uint64_t)count * (count + 1) / 2);
    }
}

TEST(a_map_behaves_like_an_array)
{
    enum { KEYS = 300 };
    struct map map = {0};
    uint32_t model[KEYS];
    memset(model, 0xFF, sizeof model);
    for (uint32_t i = 0; i < 100000; i++) {
        uint64_t key = random_bits() % KEYS;
        bool removes = random_bits() % 2;
        assert_int_equal(removes ? map_remove(&map, key << 40) : map_put(&map, key << 40, i),
                         model[key]);
        model[key] = removes ? NO_INDEX : i;
    }
}

TEST(equal_bytes_get_one_number)
{
    struct interner table = {0};
    assert_int_equal(find_interned(&table, "a", 1), NO_INDEX);
    for (uint32_t i = 0; i < 20000; i++)
        assert_int_equal(intern(&table, &(uint32_t){i % 5000}, sizeof i), i % 5000);
    assert_int_equal(*(const uint32_t *)interned(&table, 77), 77);
}

/* Bit n of the mask stands for the nanosecond from n to n + 1. */
static interval_list set_of(uint64_t mask)
{
    interval_list set = {0};
    for (instant time = 0; time < 64; time++)
        if (mask >> time & 1)
            extend_set(&set, (struct interval){time, time + 1});
    return set;
}

static void assert_set(interval_list set, uint64_t mask)
{
    interval_list expected = set_of(mask);
    assert_int_equal(set.count, expected.count);
    if (set.count)
        assert_memory_equal(set.at, expected.at, set.count * sizeof *set.at);
}

TEST(interval_sets_behave_like_bit_masks)
{
    for (int i = 0; i < 2000; i++) {
        uint64_t first = random_bits(), second = random_bits() | random_bits() >> i % 64;
        interval_list a = set_of(first), b = set_of(second);
        assert_set(set_union(&a, &b), first | second);
        assert_set(set_difference(&a, &b), first & ~second);
        assert_int_equal(set_length_within(&b, (struct interval){8, 40}),
                         __builtin_popcountll(second & 0xFFFFFFFF00));
    }
}
