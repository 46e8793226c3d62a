/* Each pair of neighbours, the commonest first, is grown to both sides for as long as all its runs
 * agree, and then again without the few that do not. What that gives is a motif unless most of it
 * is known from motifs that run about as often: it would be one of those, shifted or with a fringe.
 */
#include "analyze/attribution/motifs.h"

#include "base/map.h"
#include "base/sort.h"

enum { STEPS_A_SYMBOL = 200, MOST_THINNINGS = 8 };

struct motif_search {
    const uint32_t *symbols;
    uint32_t count;
    uint32_t *runs_known; /* by place: how often the rarest stretch over it runs, or 0 */
    int64_t steps_left;
    struct motifs result;
};

static bool is_known(const struct motif_search *search, uint32_t place, uint32_t runs)
{
    uint64_t known = search->runs_known[place];
    return known && 4 * (uint64_t)runs >= 3 * known;
}

/* The symbol before a run, or the one after it. */
static uint32_t neighbour(const struct motif_search *search, const struct motif *motif,
                          uint32_t start, bool before)
{
    if (before)
        return start ? search->symbols[start - 1] : MOTIF_BREAK;
    return start + motif->length < search->count ? search->symbols[start + motif->length]
                                                 : MOTIF_BREAK;
}

static bool all_agree(struct motif_search *search, const struct motif *motif, bool before)
{
    uint32_t first = neighbour(search, motif, motif->starts.at[0], before);
    search->steps_left -= motif->starts.count;
    array_each (start, &motif->starts)
        if (neighbour(search, motif, *start, before) != first)
            return false;
    return first != MOTIF_BREAK;
}

static void grow(struct motif_search *search, struct motif *motif)
{
    uint32_t room = UINT32_MAX;
    for (uint32_t i = 1; i < motif->starts.count; i++)
        room = MIN(room, motif->starts.at[i] - motif->starts.at[i - 1]);
    while (motif->length < room && all_agree(search, motif, false))
        motif->length++;
    for (; motif->length < room && all_agree(search, motif, true); motif->length++)
        array_each (start, &motif->starts)
            --*start;
}

/* If most runs have one neighbour on that side, it is `symbol`. Gives how many have that. */
static uint32_t vote(const struct motif_search *search, const struct motif *motif, bool before,
                     uint32_t *symbol)
{
    uint32_t lead = 0, votes = 0;
    array_each (start, &motif->starts) {
        uint32_t own = neighbour(search, motif, *start, before);
        *symbol = lead ? *symbol : own;
        lead = own == *symbol ? lead + 1 : lead - 1;
    }
    array_each (start, &motif->starts)
        votes += neighbour(search, motif, *start, before) == *symbol;
    return *symbol == MOTIF_BREAK || votes == motif->starts.count ? 0 : votes;
}

/* Drops the runs that keep the rest from growing, if they are few. */
static bool thin_out(const struct motif_search *search, struct motif *motif)
{
    uint32_t symbols[2] = {0};
    uint32_t votes[] = {vote(search, motif, false, &symbols[0]),
                        vote(search, motif, true, &symbols[1])};
    bool before = votes[1] > votes[0];
    if (votes[before] < FEWEST_RUNS_OF_MOTIF ||
        4 * (uint64_t)votes[before] < 3 * (uint64_t)motif->starts.count)
        return false;
    array_keep(start, &motif->starts, neighbour(search, motif, *start, before) == symbols[before]);
    return true;
}

static void keep_if_new(struct motif_search *search, const struct motif *motif)
{
    uint32_t runs = motif->starts.count;
    uint64_t known = 0, all = (uint64_t)runs * motif->length;
    array_each (start, &motif->starts) {
        for (uint32_t place = *start; place < *start + motif->length; place++) {
            if (is_known(search, place, runs))
                known++;
            else
                search->runs_known[place] = runs;
        }
    }
    search->steps_left -= (int64_t)all;
    if (2 * known >= all)
        return;
    struct motif *kept = array_add(&search->result.found, (struct motif){.length = motif->length});
    array_append(&kept->starts, &motif->starts);
}

static void follow_pair(struct motif_search *search, struct motif *pair)
{
    uint32_t runs = pair->starts.count, known = 0;
    array_each (start, &pair->starts)
        known += is_known(search, *start, runs) && is_known(search, *start + 1, runs);
    if (known > runs / 2)
        return;
    for (int round = 0; round <= MOST_THINNINGS && (!round || thin_out(search, pair)); round++) {
        grow(search, pair);
        keep_if_new(search, pair);
    }
}

DEFINE_ORDER(runs_more_often, struct motif, a->starts.count > b->starts.count)

struct motifs find_motifs(const uint32_t *symbols, uint32_t count)
{
    struct motif_search search = {.symbols = symbols,
                                  .count = count,
                                  .runs_known = memory_zeroed(count, sizeof(uint32_t)),
                                  .steps_left = STEPS_A_SYMBOL * (int64_t)count};
    ARRAY(struct motif) pairs = {0};
    struct map place_of_pair = {0};
    for (uint32_t i = 0; i + 1 < count; i++) {
        if (symbols[i] == symbols[i + 1] || symbols[i] == MOTIF_BREAK ||
            symbols[i + 1] == MOTIF_BREAK)
            continue;
        struct motif *pair = map_element(&place_of_pair, pair_key(symbols[i], symbols[i + 1]),
                                         &pairs, (struct motif){.length = 2});
        array_push(&pair->starts, i);
    }
    array_sort(&pairs, runs_more_often);
    array_each (pair, &pairs) {
        if (pair->starts.count >= FEWEST_RUNS_OF_MOTIF && search.steps_left < 0)
            search.result.is_cut_short = true;
        else if (pair->starts.count >= FEWEST_RUNS_OF_MOTIF)
            follow_pair(&search, pair);
        array_release(&pair->starts);
    }
    array_release(&pairs);
    map_release(&place_of_pair);
    memory_release(search.runs_known);
    return search.result;
}
