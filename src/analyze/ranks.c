#include "analyze/ranks.h"

#include "analyze/kinship.h"
#include "analyze/runs.h"
#include "base/buffer.h"
#include "base/labels.h"
#include "base/sort.h"

enum { LARGEST_JOB = 1 << 20 };

/* Inputs of one device share a number, so that its runs and cycles are known as such. */
static uint64_t device_of(const struct job *job, const struct rank *rank)
{
    return rank->device >= 0 && rank->device < INT32_MAX && rank->host != TEXT_NA
               ? pair_key(rank->host, (uint32_t)rank->device)
               : pair_key(TEXT_NA, array_index(&job->ranks, rank));
}

static void number_the_rest(struct job *job, diagnostic_list *diagnostics)
{
    struct map taken = {0}, hosts = {0}, number_of_device = {0};
    bool devices_differ = true;
    uint32_t unranked = 0, next = 0;
    array_each (rank, &job->ranks) {
        rank->number = rank->number < INT32_MAX ? rank->number : NO_RANK;
        unranked += rank->number == NO_RANK;
        map_put(&taken, (uint64_t)rank->number, 0);
        uint32_t host = map_put(&hosts, (uint64_t)rank->device, rank->host);
        devices_differ &= rank->device >= 0 && rank->device < INT32_MAX &&
                          (host == NO_INDEX || (host == rank->host && host != TEXT_NA));
    }
    bool by_device = devices_differ && unranked == job->ranks.count;
    array_each (rank, &job->ranks) {
        if (rank->number != NO_RANK)
            continue;
        while (map_get(&taken, next) != NO_INDEX)
            next++;
        rank->number = by_device ? rank->device
                                 : map_get_or_put(&number_of_device, device_of(job, rank), next);
        rank->number_is_made_up = true;
        map_put(&taken, (uint64_t)rank->number, 0);
    }
    if (unranked && job->ranks.count > 1)
        diagnose_format(diagnostics, SEVERITY_NOTE, "", "%u of %u inputs %s numbered %s", unranked,
                        job->ranks.count,
                        unranked == 1 ? "states no rank, and is" : "state no rank, and are",
                        by_device ? "by device" : "in the order of the paths");
}

static bool communicates(const struct rank *rank)
{
    return rank->groups.count || rank->placement.world_size > 1 ||
           rank->whole.time[SHARE_COMMUNICATION] > 0 ||
           array_find(step, &rank->steps, step->time[SHARE_COMMUNICATION] > 0);
}

DEFINE_ORDER(label_before, struct rank *, compare_naturally((*a)->label, (*b)->label) < 0)

/* False if they are one job. */
static bool label_captures(struct job *job)
{
    whereabouts_list devices = {0};
    array_each (rank, &job->ranks)
        array_push(&devices, (struct whereabouts){.path = capture_path(job, rank),
                                                  .host = text_of(job->texts, rank->host),
                                                  .rank = rank->number,
                                                  .device = rank->device,
                                                  .start_us = rank->start_us,
                                                  .end_us = rank->end_us,
                                                  .communicates = communicates(rank)});
    name_list labels = label_unless_job(&devices);
    if (!labels.count)
        return false;
    ARRAY(struct rank *) order = {0};
    for (uint32_t i = 0; i < labels.count; i++)
        (*array_add(&order, &job->ranks.at[i]))->label = labels.at[i];
    array_sort(&order, label_before);
    job->ranks = (rank_list){0};
    array_each (rank, &order)
        array_push(&job->ranks, **rank);
    return true;
}

void settle_ranks(struct job *job, diagnostic_list *diagnostics)
{
    if (label_captures(job))
        return;
    number_the_rest(job, diagnostics);
    keep_latest_run(job, diagnostics);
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

const char *name_ranks(const index_array *ranks)
{
    return format_text("rank%s %s", ranks->count > 1 ? "s" : "", list_numbers(ranks));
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
