#include "analyze/ranks.h"

#include "base/buffer.h"
#include "base/sort.h"

enum { LARGEST_JOB = 1 << 20 };

static void number_the_rest(struct job *job, diagnostic_list *diagnostics)
{
    struct map taken = {0}, devices = {0};
    bool devices_differ = true;
    uint32_t unranked = 0;
    int64_t next = 0;
    array_each (rank, &job->ranks) {
        rank->number = rank->number < INT32_MAX ? rank->number : NO_RANK;
        unranked += rank->number == NO_RANK;
        map_put(&taken, (uint64_t)rank->number, 0);
        devices_differ &= rank->device >= 0 && rank->device < INT32_MAX &&
                          map_put(&devices, (uint64_t)rank->device, 0) == NO_INDEX;
    }
    bool by_device = devices_differ && unranked == job->ranks.count;
    array_each (rank, &job->ranks) {
        while (map_get(&taken, (uint64_t)next) != NO_INDEX)
            next++;
        if (rank->number == NO_RANK) {
            rank->number = by_device ? rank->device : next++;
            rank->number_is_made_up = true;
        }
    }
    if (unranked && job->ranks.count > 1)
        diagnose(diagnostics, SEVERITY_NOTE, "",
                 format_text("%u of %u inputs %s numbered %s", unranked, job->ranks.count,
                             unranked == 1 ? "states no rank, and is" : "state no rank, and are",
                             by_device ? "by device" : "in the order of the paths"));
}

struct rank_on_host {
    const struct rank *rank;
    const char *host;
};

DEFINE_ORDER(entry_before, struct rank_on_host,
             a->rank->number != b->rank->number   ? a->rank->number < b->rank->number
             : a->rank->source != b->rank->source ? a->rank->source < b->rank->source
                                                  : strcmp(a->host, b->host) < 0)

void settle_ranks(struct job *job, diagnostic_list *diagnostics)
{
    ARRAY(struct rank_on_host) entries = {0};
    rank_list kept = {0};
    struct map seen = {0};
    struct diagnostic repeats = {SEVERITY_NOTE, "", NO_OFFSET, 0,
                                 "repeats a rank that another input holds, and is left out"};
    number_the_rest(job, diagnostics);
    array_each (rank, &job->ranks)
        array_push(&entries, (struct rank_on_host){rank, text_of(job->texts, rank->host)});
    array_sort(&entries, entry_before);
    array_each (entry, &entries) {
        const struct rank *rank = entry->rank;
        struct rank *last = kept.count ? array_last(&kept) : NULL;
        bool shares_rank = last && last->number == rank->number;
        bool is_other_device =
            shares_rank && last->path == rank->path && last->device != rank->device;
        bool is_repeat =
            map_put(&seen, pair_key((uint32_t)rank->number, rank->host), 0) != NO_INDEX ||
            (shares_rank && (rank->host == TEXT_NA || last->host == TEXT_NA));
        if (!last || !is_repeat || is_other_device) {
            array_push(&kept, *rank);
            continue;
        }
        if (last->placement.stage < 0)
            last->placement.stage = rank->placement.stage;
        if (!repeats.count++)
            repeats.file = rank->path;
    }
    if (repeats.count)
        array_push(diagnostics, repeats);
    job->ranks = kept;
}

index_array find_missing_ranks(const struct job *job)
{
    index_array missing = {0};
    int64_t size = 0;
    array_each (rank, &job->ranks) {
        if (rank->number_is_made_up)
            return missing;
        size = MAX(size, MAX(rank->number + 1, rank->placement.world_size));
        array_each (group, &rank->groups)
            size = MAX(size, group->ranks);
    }
    for (uint32_t rank = 0, next = 0; rank < MIN(size, LARGEST_JOB); rank++) {
        while (next < job->ranks.count && job->ranks.at[next].number < rank)
            next++;
        if (next == job->ranks.count || job->ranks.at[next].number != rank)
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
