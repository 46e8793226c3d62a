#include "analyze/roster.h"

#include "base/buffer.h"
#include "base/sort.h"

enum { LARGEST_JOB = 1 << 20 };

static void number_the_rest(struct deck *deck, diagnostic_list *diagnostics)
{
    struct map taken = {0}, devices = {0};
    bool devices_differ = true;
    uint32_t unranked = 0;
    int64_t next = 0;
    array_each (card, &deck->cards) {
        card->rank = card->rank < INT32_MAX ? card->rank : NO_RANK;
        unranked += card->rank == NO_RANK;
        map_put(&taken, (uint64_t)card->rank, 0);
        devices_differ &= card->device >= 0 && card->device < INT32_MAX &&
                          map_put(&devices, (uint64_t)card->device, 0) == NO_INDEX;
    }
    bool by_device = devices_differ && unranked == deck->cards.count;
    array_each (card, &deck->cards) {
        while (map_get(&taken, (uint64_t)next) != NO_INDEX)
            next++;
        if (card->rank == NO_RANK) {
            card->rank = by_device ? card->device : next++;
            card->rank_is_made_up = true;
        }
    }
    if (unranked && deck->cards.count > 1)
        diagnose(diagnostics, SEVERITY_NOTE, "",
                 format_text("%u of %u inputs state no rank, and are numbered %s", unranked,
                             deck->cards.count,
                             by_device ? "by their device" : "in the order of their paths"));
}

struct entry {
    const struct card *card;
    const char *host;
};

DEFINE_ORDER(entry_before, struct entry,
             a->card->rank != b->card->rank       ? a->card->rank < b->card->rank
             : a->card->source != b->card->source ? a->card->source < b->card->source
                                                  : strcmp(a->host, b->host) < 0)

void settle_roster(struct deck *deck, diagnostic_list *diagnostics)
{
    ARRAY(struct entry) entries = {0};
    card_list kept = {0};
    struct map seen = {0};
    struct diagnostic repeats = {SEVERITY_NOTE, "", NO_OFFSET, 0,
                                 "repeats a rank that another input holds, and is left out"};
    number_the_rest(deck, diagnostics);
    array_each (card, &deck->cards)
        array_push(&entries, (struct entry){card, text_of(deck->texts, card->host)});
    array_sort(&entries, entry_before);
    array_each (entry, &entries) {
        const struct card *card = entry->card;
        struct card *last = kept.count ? array_last(&kept) : NULL;
        bool shares_rank = last && last->rank == card->rank;
        bool is_other_device =
            shares_rank && last->path == card->path && last->device != card->device;
        bool is_repeat =
            map_put(&seen, pair_key((uint32_t)card->rank, card->host), 0) != NO_INDEX ||
            (shares_rank && (card->host == TEXT_NA || last->host == TEXT_NA));
        if (!last || !is_repeat || is_other_device) {
            array_push(&kept, *card);
            continue;
        }
        if (last->placement.stage < 0)
            last->placement.stage = card->placement.stage;
        if (!repeats.count++)
            repeats.file = card->path;
    }
    if (repeats.count)
        array_push(diagnostics, repeats);
    deck->cards = kept;
}

index_array find_missing_ranks(const struct deck *deck)
{
    index_array missing = {0};
    int64_t size = 0;
    array_each (card, &deck->cards) {
        if (card->rank_is_made_up)
            return missing;
        size = MAX(size, MAX(card->rank + 1, card->placement.world_size));
        array_each (group, &card->groups)
            size = MAX(size, group->ranks);
    }
    for (uint32_t rank = 0, next = 0; rank < MIN(size, LARGEST_JOB); rank++) {
        while (next < deck->cards.count && deck->cards.at[next].rank < rank)
            next++;
        if (next == deck->cards.count || deck->cards.at[next].rank != rank)
            array_push(&missing, rank);
    }
    return missing;
}

const char *list_numbers(const index_array *numbers)
{
    enum { LONGEST_LIST = 200 };
    struct buffer text = {0};
    for (uint32_t first = 0, last = 0; first < numbers->count; first = ++last) {
        if (text.size > LONGEST_LIST) {
            put_format(&text, " and %u more", numbers->count - first);
            break;
        }
        while (last + 1 < numbers->count && numbers->at[last + 1] == numbers->at[last] + 1)
            last++;
        put_format(&text, "%s%u", first ? ", " : "", numbers->at[first]);
        if (last > first)
            put_format(&text, "%s%u", last > first + 1 ? "-" : ", ", numbers->at[last]);
    }
    return buffer_text(&text);
}
