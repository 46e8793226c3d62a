#include "verify/match.h"

#include <stdlib.h>

#include "base/sort.h"

enum {
    NEAR_NS = 600,             /* two roundings of an epoch time in a double */
    LEAST_SHIFT_NS = 3,        /* anything less is rounding */
    LARGEST_SHIFT_NS = 100500, /* that has been seen */
    NOTICED_SHIFT_NS = 256,
    MOST_CANDIDATES = 64,
    MOST_EXAMPLES = 5,
    MOST_CAUSES = 8, /* in one row */
};

static const char SHIFTED[] = "Older CANN shifts all times of the host or a device by up to 100 us";
static const char EXCERPT[] = "An export in the older layout holds one iteration";

enum { IN_THEIRS = 1, IN_OURS = 2, IN_BOTH = 3, MAY_DIFFER = 4 };
enum pairing { PAIR_EQUAL, PAIR_KNOWN, PAIR_ANY };

struct match_entry {
    uint64_t key; /* of its names and ids */
    instant time; /* on our clock */
    double sum;   /* of its numbers, which orders rows without a time */
    const struct data_row *row;
    uint32_t next; /* that is still unpaired */
    bool is_paired;
};

struct match_side {
    const struct dataset *set;
    ARRAY(struct match_entry) entries;
};

struct row_matching {
    struct match_side theirs, ours;
    const struct lexicon *lexicon;
    uint8_t *columns; /* flags */
    ARRAY(const struct known_difference *) rules;
    struct clock_shifts *shifts;
    struct map paired_keys;
    int64_t reach;
    const struct capture_facts *facts;
    struct part_outcome outcome;
};

DEFINE_ORDER(entry_before, struct match_entry,
             a->key != b->key     ? a->key < b->key
             : a->time != b->time ? a->time < b->time
                                  : a->sum < b->sum)
DEFINE_ORDER(smaller_shift, int64_t, *a < *b)

static int64_t shift_of(const struct row_matching *matching, int32_t device)
{
    uint32_t place = map_get(&matching->shifts->by_device, (uint32_t)device);
    return place == NO_INDEX ? 0 : matching->shifts->nanoseconds.at[place];
}

static void mark_columns(struct row_matching *matching, struct part_side side, uint8_t flag)
{
    for (uint32_t i = 0; i < side.count; i++)
        datum_each (datum, side.set, &side.rows[i])
            matching->columns[datum->column] |= flag;
    for (uint32_t column = 0; side.count && column < matching->lexicon->columns.count; column++)
        if (map_get(&side.set->declared, pair_key(side.rows->part, column)) != NO_INDEX)
            matching->columns[column] |= flag;
}

static void choose_rules(struct row_matching *matching, const char *output)
{
    for (const struct known_difference *rule = KNOWN_DIFFERENCES; rule->cause; rule++) {
        if (!matches_any(rule->outputs, output))
            continue;
        array_push(&matching->rules, rule);
        matching->reach = MAX(matching->reach, rule->reach);
        array_each (column, &matching->lexicon->columns)
            if (rule->scope == IN_A_VALUE && matches_any(rule->columns, column->key))
                matching->columns[array_index(&matching->lexicon->columns, column)] |= MAY_DIFFER;
    }
}

static bool is_shared(const struct row_matching *matching, uint32_t column)
{
    return (matching->columns[column] & IN_BOTH) == IN_BOTH;
}

static instant latest_time(struct part_side side)
{
    instant latest = 0;
    for (uint32_t i = 0; i < side.count; i++)
        latest = MAX(latest, side.rows[i].time);
    return latest;
}

/* Keys do not depend on the process's seed, so the first differences are always the same ones. */
static struct match_side list_entries(const struct row_matching *matching, struct part_side side,
                                      bool by_time, bool by_device)
{
    struct match_side listed = {.set = side.set};
    for (const struct data_row *row = side.rows; row != side.rows + side.count; row++) {
        struct match_entry entry = {by_device ? (uint32_t)row->device : 0, by_time ? row->time : 0,
                                    .row = row};
        datum_each (datum, side.set, row) {
            bool is_number = datum->type == DATUM_NUMBER;
            bool is_id = is_number && matching->lexicon->columns.at[datum->column].role == ROLE_ID;
            if (matching->columns[datum->column] == IN_BOTH && (is_id || datum->type == DATUM_TEXT))
                entry.key += hash_mix((uint64_t)datum->whole ^ 0x9E3779B97F4A7C15,
                                      0xD6E8FEB86659FD93 * (2U * datum->column + 1));
            else if (is_number && is_shared(matching, datum->column))
                entry.sum += datum->real;
        }
        array_push(&listed.entries, entry);
    }
    array_sort(&listed.entries, entry_before);
    return listed;
}

static uint32_t end_of_group(const struct match_side *side, uint32_t first, uint64_t key)
{
    while (first < side->entries.count && side->entries.at[first].key == key)
        first++;
    return first;
}

/* Where both sides have as many rows of a name, they are paired in order, and the median decides.
 */
static void measure_shifts(struct row_matching *matching)
{
    struct ballot {
        int32_t device;
        ARRAY(int64_t) votes;
    };
    ARRAY(struct ballot) ballots = {0};
    struct map ballot_of_device = {0};
    const struct match_entry *theirs = matching->theirs.entries.at,
                             *ours = matching->ours.entries.at;
    for (uint32_t t = 0, o = 0, end; t < matching->theirs.entries.count; t = end) {
        end = end_of_group(&matching->theirs, t, theirs[t].key);
        while (o < matching->ours.entries.count && ours[o].key < theirs[t].key)
            o++;
        if (end_of_group(&matching->ours, o, theirs[t].key) - o != end - t)
            continue;
        for (; t < end; t++, o++) {
            int32_t device = ours[o].row->device;
            struct ballot *ballot = map_element(&ballot_of_device, (uint32_t)device, &ballots,
                                                (struct ballot){.device = device});
            if (theirs[t].time && ours[o].time)
                array_push(&ballot->votes, theirs[t].time - ours[o].time);
        }
    }
    array_each (ballot, &ballots) {
        if (!ballot->votes.count)
            continue;
        array_sort(&ballot->votes, smaller_shift);
        int64_t median = ballot->votes.at[ballot->votes.count / 2];
        bool is_shift = llabs(median) >= LEAST_SHIFT_NS && llabs(median) <= LARGEST_SHIFT_NS;
        (void)map_element(&matching->shifts->by_device, (uint32_t)ballot->device,
                          &matching->shifts->nanoseconds, is_shift ? median : 0);
        array_release(&ballot->votes);
    }
}

static struct row_view view_of(const struct row_matching *matching, const struct match_side *side,
                               const struct match_entry *entry)
{
    bool is_first = entry == side->entries.at || entry[-1].key != entry->key;
    return (struct row_view){
        .set = side->set,
        .row = entry->row,
        .previous = is_first ? NULL : entry[-1].row,
        .is_last = entry == array_last(&side->entries) || entry[1].key != entry->key,
        .has_matched_kin = map_get(&matching->paired_keys, entry->key) != NO_INDEX};
}

static const char *cause_of(const struct row_matching *matching, enum known_scope scope,
                            uint32_t column, const struct discrepancy *at)
{
    array_each (rule, &matching->rules)
        if ((*rule)->scope == scope &&
            (scope != IN_A_VALUE ||
             matches_any((*rule)->columns, matching->lexicon->columns.at[column].key)) &&
            (!(*rule)->applies || (*rule)->applies(at)))
            return (*rule)->cause;
    return NULL;
}

struct row_verdict {
    uint32_t unknown_column; /* or NO_INDEX */
    uint32_t cause_count;
    const char *causes[MOST_CAUSES];
};

static void add_cause(struct row_verdict *verdict, const char *cause)
{
    for (uint32_t i = 0; i < verdict->cause_count; i++)
        if (verdict->causes[i] == cause)
            return;
    if (verdict->cause_count < MOST_CAUSES)
        verdict->causes[verdict->cause_count++] = cause;
}

static bool judge_value(const struct row_matching *matching, struct discrepancy *at,
                        uint32_t column, bool may_excuse, struct row_verdict *verdict)
{
    const struct datum *theirs = at->theirs.datum;
    bool is_link = theirs && theirs->type == DATUM_HOST_INSTANT;
    bool is_time = theirs && (is_link || theirs->type == DATUM_INSTANT) && theirs->whole;
    at->shift = is_time ? shift_of(matching, is_link ? ON_HOST : at->ours.row->device) : 0;
    if (same_datum(theirs, at->ours.datum, at->shift)) {
        if (llabs(at->shift) > NOTICED_SHIFT_NS)
            add_cause(verdict, SHIFTED);
        return true;
    }
    const char *cause = may_excuse && matching->columns[column] & MAY_DIFFER
                            ? cause_of(matching, IN_A_VALUE, column, at)
                            : NULL;
    if (cause)
        add_cause(verdict, cause);
    else
        verdict->unknown_column = column;
    return cause;
}

static struct row_verdict judge_rows(const struct row_matching *matching,
                                     const struct match_entry *theirs,
                                     const struct match_entry *ours, bool may_excuse)
{
    struct row_verdict verdict = {.unknown_column = NO_INDEX};
    struct discrepancy at = {.theirs = view_of(matching, &matching->theirs, theirs),
                             .ours = view_of(matching, &matching->ours, ours),
                             .facts = matching->facts};
    uint32_t met = 0;
    datum_each (datum, at.theirs.set, theirs->row) {
        if (!is_shared(matching, datum->column))
            continue;
        at.theirs.datum = datum;
        at.ours.datum = datum_in(at.ours.set, ours->row, datum->column);
        met += at.ours.datum != NULL;
        if (!judge_value(matching, &at, datum->column, may_excuse, &verdict))
            return verdict;
    }
    at.theirs.datum = NULL;
    datum_each (datum, at.ours.set, ours->row) {
        at.ours.datum = datum;
        if (met != ours->row->count && is_shared(matching, datum->column) &&
            !datum_in(at.theirs.set, theirs->row, datum->column) &&
            !judge_value(matching, &at, datum->column, may_excuse, &verdict))
            break;
    }
    return verdict;
}

static void count_cause(struct part_outcome *outcome, const char *cause)
{
    array_each (known, &outcome->causes)
        if (known->cause == cause) {
            known->rows++;
            return;
        }
    array_push(&outcome->causes, (struct known_count){cause, 1});
}

static instant time_of(const struct unknown_difference *difference)
{
    return (difference->ours ? difference->ours : difference->theirs)->time;
}

DEFINE_ORDER(earlier_difference, struct unknown_difference, time_of(a) < time_of(b))

static void count_unknown(struct part_outcome *outcome, struct unknown_difference difference)
{
    outcome->unknown++;
    array_push(&outcome->first_unknown, difference);
    array_sort(&outcome->first_unknown, earlier_difference);
    outcome->first_unknown.count = MIN(outcome->first_unknown.count, MOST_EXAMPLES);
}

static bool try_pair(struct row_matching *matching, struct match_entry *theirs,
                     struct match_entry *ours, enum pairing pairing)
{
    struct part_outcome *outcome = &matching->outcome;
    struct row_verdict verdict = judge_rows(matching, theirs, ours, pairing != PAIR_EQUAL);
    if (verdict.unknown_column == NO_INDEX) {
        *(verdict.cause_count ? &outcome->known : &outcome->agreeing) += 1;
        for (uint32_t i = 0; i < verdict.cause_count; i++)
            count_cause(outcome, verdict.causes[i]);
    } else if (pairing == PAIR_ANY) {
        count_unknown(outcome,
                      (struct unknown_difference){theirs->row, ours->row, verdict.unknown_column});
    } else {
        return false;
    }
    return theirs->is_paired = ours->is_paired = true;
}

/* Both sides are in order, so each of their rows meets only the next few of ours. */
static void pair_rows(struct row_matching *matching, enum pairing pairing)
{
    struct match_entry *ours = matching->ours.entries.at;
    int64_t reach = pairing == PAIR_EQUAL ? NEAR_NS : matching->reach;
    uint32_t head = NO_INDEX;
    for (uint32_t i = matching->ours.entries.count; i--;)
        if (!ours[i].is_paired) {
            ours[i].next = head;
            head = i;
        }
    array_each (theirs, &matching->theirs.entries) {
        if (theirs->is_paired)
            continue;
        while (head != NO_INDEX &&
               (ours[head].key != theirs->key ? ours[head].key < theirs->key
                                              : theirs->time - ours[head].time > reach))
            head = ours[head].next;
        uint32_t *link = &head;
        for (int tried = 0; *link != NO_INDEX && tried < MOST_CANDIDATES; tried++) {
            struct match_entry *candidate = &ours[*link];
            if (candidate->key != theirs->key || candidate->time - theirs->time > reach)
                break;
            if (try_pair(matching, theirs, candidate, pairing)) {
                *link = candidate->next;
                break;
            }
            link = &candidate->next;
        }
    }
}

static void count_unpaired(struct row_matching *matching, enum known_scope scope,
                           struct interval held)
{
    const struct match_side *side = scope == ONLY_THEIRS ? &matching->theirs : &matching->ours;
    array_each (entry, &side->entries) {
        if (entry->is_paired)
            continue;
        struct discrepancy at = {.facts = matching->facts};
        *(scope == ONLY_THEIRS ? &at.theirs : &at.ours) = view_of(matching, side, entry);
        const char *cause = entry->time < held.start || entry->time > held.end
                                ? EXCERPT
                                : cause_of(matching, scope, NO_INDEX, &at);
        matching->outcome.is_excerpt |= cause == EXCERPT;
        matching->outcome.known += cause != NULL;
        if (cause)
            count_cause(&matching->outcome, cause);
        else
            count_unknown(&matching->outcome,
                          (struct unknown_difference){at.theirs.row, at.ours.row, NO_INDEX});
    }
}

static void match_entries(struct row_matching *matching, bool is_excerpt)
{
    struct interval held = NO_SPAN;
    measure_shifts(matching);
    array_each (entry, &matching->theirs.entries) {
        entry->time -= entry->time ? shift_of(matching, entry->row->device) : 0;
        widen(&held, (struct interval){entry->time, entry->time});
    }
    pair_rows(matching, PAIR_EQUAL);
    pair_rows(matching, PAIR_KNOWN);
    pair_rows(matching, PAIR_ANY);
    if (matching->outcome.agreeing + matching->outcome.known <
        MAX(matching->theirs.entries.count, matching->ours.entries.count))
        array_each (entry, &matching->ours.entries)
            if (entry->is_paired)
                map_put(&matching->paired_keys, entry->key, 0);
    count_unpaired(matching, ONLY_THEIRS, ALL_TIME);
    count_unpaired(matching, ONLY_OURS, is_excerpt ? held : ALL_TIME);
}

static bool names_devices(struct part_side side)
{
    for (uint32_t i = 0; i < side.count; i++)
        if (side.rows[i].device != ON_HOST)
            return true;
    return false;
}

struct part_outcome match_part(struct part_setting setting, struct part_side theirs,
                               struct part_side ours)
{
    const struct lexicon *lexicon = theirs.set->lexicon;
    struct row_matching matching = {.lexicon = lexicon,
                                    .columns = memory_zeroed(lexicon->columns.count, 1),
                                    .shifts = setting.shifts,
                                    .facts = setting.facts,
                                    .reach = NEAR_NS};
    mark_columns(&matching, theirs, IN_THEIRS);
    mark_columns(&matching, ours, IN_OURS);
    bool by_time = latest_time(theirs) && latest_time(ours);
    uint32_t shared = 0;
    for (uint32_t column = 0; ours.count && column < lexicon->columns.count; column++) {
        shared += is_shared(&matching, column) && lexicon->columns.at[column].role != ROLE_DEVICE;
        if (matching.columns[column] == IN_THEIRS)
            array_push(&matching.outcome.their_columns, lexicon->columns.at[column].shown);
    }
    if (setting.is_excerpt && by_time && latest_time(theirs) < latest_time(ours) / 2)
        return (struct part_outcome){.obstacle =
                                         "its times count from the machine's start, not the epoch"};
    if (theirs.count && ours.count && shared <= matching.outcome.their_columns.count / 2)
        return (struct part_outcome){.obstacle = "few of its columns are ones that we write"};
    choose_rules(&matching, setting.output);
    bool by_device = names_devices(theirs) && names_devices(ours);
    matching.theirs = list_entries(&matching, theirs, by_time, by_device);
    matching.ours = list_entries(&matching, ours, by_time, by_device);
    match_entries(&matching, setting.is_excerpt && by_time);
    array_release(&matching.theirs.entries);
    array_release(&matching.ours.entries);
    map_release(&matching.paired_keys);
    memory_release(matching.columns);
    return matching.outcome;
}
