#include "analyze/pairs.h"

#include <inttypes.h>

#include "analyze/ranks.h"
#include "analyze/runs.h"
#include "base/buffer.h"
#include "base/labels.h"

enum { MOST_LISTED = 5, MOST_SHARED_NAMES_KEPT = 3 };

static void add_pair(struct rank_pairs *pairs, struct rank *base, struct rank *new, int64_t rank,
                     const char *label)
{
    array_push(&pairs->list, (struct rank_pair){{{base, 1, 1}, {new, 1, 1}}, rank, label});
}

static void carry_over(struct rank_pairs *pairs, const struct job *job, enum side side)
{
    array_each (phrase, &job->left_out)
        say(&pairs->left_out, "on the %s side, %s", side_name(side), *phrase);
    array_each (remark, &job->remarks)
        say(&pairs->remarks, "on the %s side, %s", side_name(side), *remark);
    pairs->is_incomplete |= job->is_incomplete;
}

static void leave_unpaired(struct rank_pairs *pairs, enum side side, const char *names)
{
    say(&pairs->left_out, "%s, which the %s side lacks", names, side_name(!side));
    pairs->is_incomplete = true;
}

static void pair_by_number(struct rank_pairs *pairs, const struct job *const jobs[SIDES])
{
    const rank_list *base = &jobs[BASE]->ranks, *new = &jobs[NEW]->ranks;
    index_array alone[SIDES] = {0};
    for (uint32_t i = 0, j = 0; i < base->count || j < new->count;) {
        int64_t was = i < base->count ? base->at[i].number : INT64_MAX;
        int64_t is = j < new->count ? new->at[j].number : INT64_MAX;
        if (was == is)
            add_pair(pairs, &base->at[i], &new->at[j],
                     base->at[i].number_is_made_up && base->count == 1 ? NO_RANK : was, NULL);
        else
            array_push(&alone[was < is ? BASE : NEW], (uint32_t)MIN(was, is));
        i += was <= is;
        j += is <= was;
    }
    uint32_t common = pairs->list.count;
    bool differ = common < MAX(base->count, new->count) && base->count + new->count > 2;
    if (differ)
        say(&pairs->warnings, "the sides have other ranks (%u and %u, %u in common), so %s",
            base->count, new->count, common,
            common ? "only those in common are compared" : "their means are compared");
    if (!common)
        array_push(&pairs->list, (struct rank_pair){{*base, *new}, NO_RANK, NULL});
    for (enum side side = 0; differ && side < SIDES; side++)
        if (alone[side].count)
            leave_unpaired(pairs, side, name_ranks(&alone[side]));
    index_array missing = find_missing_ranks(jobs[NEW]);
    if (!differ && new->count > 1 && missing.count)
        say(&pairs->left_out, "%s, which neither side has", name_ranks(&missing));
}

/* A capture, known by its folder and by its place among the devices that share the folder. */
struct folder_entry {
    struct rank *rank;
    name_list names;
    uint32_t place_in_folder, in_folder;
};

struct folder_listing {
    ARRAY(struct folder_entry) entries;
    uint32_t shared; /* how many leading names all have in common */
};

/* Whether one of `all` spent most on a kernel that none of `kept` runs. */
static bool holds_other_work(const rank_list *all, const rank_list *kept)
{
    struct map names = {0};
    array_each (rank, kept)
        array_each (op, &rank->operators)
            map_put(&names, op->name, 0);
    bool any = array_find(rank, all,
                          rank->operators.count &&
                              map_get(&names, rank->operators.at[0].name) == NO_INDEX);
    map_release(&names);
    return any;
}

/* Captures of one folder and device are runs of the same thing, of which the latest counts. */
static struct folder_listing list_folders(struct rank_pairs *pairs, const struct job *job,
                                          enum side side)
{
    struct folder_listing listing = {.shared = UINT32_MAX};
    struct interner ids = {0};
    ARRAY(struct job) folders = {0};
    array_each (rank, &job->ranks) {
        const char *path = path_without_made_up(capture_path(job, rank));
        struct job *folder =
            interned_element(intern_text(&ids, path), &folders, (struct job){.texts = job->texts});
        array_push(&folder->ranks, *rank);
    }
    array_each (folder, &folders) {
        diagnostic_list problems = {0};
        name_list names = split_list(interned(&ids, array_index(&folders, folder)), "/");
        rank_list all = folder->ranks;
        keep_latest_run(folder, &problems);
        if (folder->left_out.count && holds_other_work(&all, &folder->ranks)) {
            array_push(&folder->remarks,
                       "an earlier capture in the same folder ran other kernels, so it may be "
                       "another benchmark; give each a folder of its own");
            folder->is_incomplete = true;
        }
        carry_over(pairs, folder, side);
        if (!folder->ranks.count)
            pairs->refusal = format_text("%s: %s", problems.at[0].file, problems.at[0].cause);
        array_each (rank, &folder->ranks)
            array_push(&listing.entries,
                       (struct folder_entry){.rank = rank,
                                             .names = names,
                                             .place_in_folder = array_index(&folder->ranks, rank),
                                             .in_folder = folder->ranks.count});
    }
    array_each (entry, &listing.entries) {
        const name_list *first = &listing.entries.at[0].names;
        uint32_t depth = 0;
        while (depth < MIN(first->count, entry->names.count) &&
               same_text(first->at[depth], entry->names.at[depth]))
            depth++;
        listing.shared = MIN(listing.shared, depth);
    }
    return listing;
}

static const char *label_from(const struct folder_entry *entry, uint32_t depth)
{
    struct buffer text = {0};
    for (uint32_t i = depth; i < entry->names.count; i++)
        put_format(&text, "%s%s", text.size ? "/" : "", entry->names.at[i]);
    bool has_number = entry->rank->number >= 0;
    if (entry->in_folder > 1)
        put_format(&text, "%s%s %" PRId64, text.size ? " " : "", has_number ? "rank" : "card",
                   has_number ? entry->rank->number : entry->place_in_folder);
    return buffer_text(&text);
}

struct label_match {
    uint32_t depths[SIDES], count;
    index_array partners; /* for each of the base's entries, the new one or NO_INDEX */
};

static struct label_match match_labels(const struct folder_listing listings[SIDES],
                                       uint32_t base_depth, uint32_t new_depth)
{
    struct label_match match = {.depths = {base_depth, new_depth}};
    struct interner labels = {0};
    struct map places = {0};
    array_each (entry, &listings[NEW].entries) {
        const char *label = label_from(entry, new_depth);
        map_put(&places, pair_key(intern_text(&labels, label), entry->place_in_folder),
                array_index(&listings[NEW].entries, entry));
    }
    array_each (entry, &listings[BASE].entries) {
        const char *label = label_from(entry, base_depth);
        uint64_t key = pair_key(intern_text(&labels, label), entry->place_in_folder);
        match.count += *array_add(&match.partners, map_get(&places, key)) != NO_INDEX;
    }
    return match;
}

/* A side that lacks some folders may have a longer start in common than the other. */
static struct label_match best_match(const struct folder_listing listings[SIDES])
{
    uint32_t base = listings[BASE].shared, new = listings[NEW].shared;
    uint32_t most = MIN(listings[BASE].entries.count, listings[NEW].entries.count);
    struct label_match best = match_labels(listings, base, new);
    for (uint32_t kept = 1; kept <= MOST_SHARED_NAMES_KEPT && best.count < most; kept++) {
        struct label_match matches[] = {match_labels(listings, base - MIN(kept, base), new),
                                        match_labels(listings, base, new - MIN(kept, new))};
        for (size_t i = 0; i < COUNT_OF(matches); i++)
            best = matches[i].count > best.count ? matches[i] : best;
    }
    return best;
}

static void pair_by_label(struct rank_pairs *pairs, const struct job *const jobs[SIDES])
{
    struct folder_listing listings[SIDES];
    for (enum side side = 0; side < SIDES; side++)
        listings[side] = list_folders(pairs, jobs[side], side);
    if (pairs->refusal)
        return;
    struct label_match match = best_match(listings);
    for (uint32_t i = 0; i < match.partners.count; i++) {
        if (match.partners.at[i] == NO_INDEX)
            continue;
        struct folder_entry *base = &listings[BASE].entries.at[i];
        struct folder_entry *new = &listings[NEW].entries.at[match.partners.at[i]];
        const char *label = label_from(base, match.depths[BASE]);
        add_pair(pairs, base->rank, new->rank, NO_RANK, *label ? label : NULL);
        base->rank = new->rank = NULL;
    }
    const char *lists[SIDES] = {0};
    for (enum side side = 0; side < SIDES; side++) {
        struct buffer text = {0};
        uint32_t alone = 0;
        array_each (entry, &listings[side].entries) {
            if (!entry->rank || alone++ >= MOST_LISTED)
                continue;
            const char *label = label_from(entry, match.depths[side]);
            put_format(&text, "%s%s", text.size ? ", " : "",
                       *label ? label : capture_path(jobs[side], entry->rank));
        }
        if (alone > MOST_LISTED)
            put_format(&text, " and %u more", alone - MOST_LISTED);
        if (alone)
            leave_unpaired(pairs, side, lists[side] = buffer_text(&text));
    }
    if (!pairs->list.count)
        pairs->refusal = format_text("captures that share no job are paired by their folders, and "
                                     "none has a partner: the base has %s; the new side has %s",
                                     lists[BASE], lists[NEW]);
}

struct rank_pairs pair_ranks(const struct job *const jobs[SIDES])
{
    struct rank_pairs pairs = {0};
    for (enum side side = 0; side < SIDES; side++)
        carry_over(&pairs, jobs[side], side);
    if (shares_no_job(jobs[BASE]) || shares_no_job(jobs[NEW]))
        pair_by_label(&pairs, jobs);
    else
        pair_by_number(&pairs, jobs);
    return pairs;
}
