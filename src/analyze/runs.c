#include "analyze/runs.h"

#include <time.h>

#include "base/labels.h"
#include "base/sort.h"
#include "base/words.h"

/* Captures that are further apart are of different runs, unless their step numbers say otherwise.
 */
#define LONGEST_PAUSE_US 600e6

/* What is known of a run's time: the start that its files state, or else its folders' names. */
enum dating { BY_START, BY_NAME, DATINGS };

struct take {
    struct rank *rank;
    const char *host, *folder;
    double time[DATINGS]; /* microseconds; NAN if unknown */
    bool is_dropped, is_stale;
};

struct sorting {
    struct job *job;
    ARRAY(struct take) takes;
    /* The last of the takes that a later one replaced, and the first of those that replaced one. */
    double replaced[DATINGS], replacing[DATINGS];
    uint32_t pooled;
    struct diagnostic copies;
    ARRAY(const struct take *) rivals; /* in twos, of which neither is known to be the later */
};

const char *capture_path(const struct job *job, const struct rank *rank)
{
    return rank->capture == TEXT_NA ? rank->path : text_of(job->texts, rank->capture);
}

/* The latest YYYYMMDDhhmmss in it, with which profilers name their folders. */
static double time_in_name(const char *path)
{
    enum { STAMP_DIGITS = 14 };
    double latest = NAN;
    for (size_t digits; *path; path += MAX(digits, 1)) {
        struct tm time = {0};
        digits = strspn(path, "0123456789");
        if (digits >= STAMP_DIGITS && starts_with(path, "20") &&
            strptime(path, "%Y%m%d%H%M%S", &time))
            latest = fmax(latest, 1e6 * (double)timegm(&time));
    }
    return latest;
}

static enum dating dating_of(const struct take *a, const struct take *b)
{
    return fabs(a->time[BY_START] - b->time[BY_START]) > 0 ? BY_START : BY_NAME;
}

/* NAN or 0 if it cannot be told. */
static double later_by(const struct take *a, const struct take *b)
{
    enum dating dating = dating_of(a, b);
    return a->time[dating] - b->time[dating];
}

static bool may_be_one_device(const struct rank *a, const struct rank *b)
{
    return (a->host == b->host || a->host == TEXT_NA || b->host == TEXT_NA) &&
           (a->device == b->device || a->device < 0 || b->device < 0);
}

/* Exported files may not say enough to tell two devices apart, but one device runs one thing at a
 * time.
 */
static bool ran_side_by_side(const struct rank *a, const struct rank *b)
{
    return MIN(a->source, b->source) > FROM_SUMMARY && a->start_us != b->start_us &&
           a->start_us < b->end_us && b->start_us < a->end_us;
}

static bool has_numbered_steps(const struct rank *rank)
{
    return rank->steps.count && !rank->has_inferred_steps;
}

static double computing_time(const struct rank *rank)
{
    double time = has_numbered_steps(rank) ? 0 : rank->whole.time[SHARE_COMPUTING];
    for (uint32_t i = 0; has_numbered_steps(rank) && i < rank->steps.count; i++)
        time += rank->steps.at[i].time[SHARE_COMPUTING];
    return time;
}

/* No two runs compute equally long, but two formats round differently. */
static bool is_copy(const struct take *a, const struct take *b)
{
    const struct rank *one = a->rank, *other = b->rank;
    bool same_steps = !has_numbered_steps(one) || !has_numbered_steps(other) ||
                      one->steps.at[0].number == other->steps.at[0].number;
    double rounding = one->source == other->source ? 1e-7 : 1e-4;
    return same_steps && !(fabs(later_by(a, b)) > 0 && one->source == other->source) &&
           fabs(computing_time(one) - computing_time(other)) <= rounding * computing_time(one);
}

/* A container's processes have the same ids every time, so the id alone does not tell. */
static bool is_next_cycle(const struct take *earlier, const struct take *later)
{
    const struct rank *first = earlier->rank, *next = later->rank;
    if (first->pid != next->pid || first->has_inferred_steps != next->has_inferred_steps ||
        !first->steps.count != !next->steps.count)
        return false;
    if (has_numbered_steps(first))
        return array_last(&first->steps)->number < next->steps.at[0].number &&
               !(later_by(later, earlier) < 0) &&
               (first->pid >= 0 || (same_text(earlier->folder, later->folder) &&
                                    !(later_by(later, earlier) > LONGEST_PAUSE_US)));
    return first->pid >= 0 && later_by(later, earlier) > 0 &&
           later_by(later, earlier) < LONGEST_PAUSE_US;
}

static void pool_operators(struct rank *all, const struct rank *cycle)
{
    struct map places[2] = {0};
    array_each (op, &all->operators)
        map_put(&places[op->is_collective], pair_key(op->name, op->shape),
                array_index(&all->operators, op));
    array_each (op, &cycle->operators) {
        struct rank_operator *sum = map_element(
            &places[op->is_collective], pair_key(op->name, op->shape), &all->operators,
            (struct rank_operator){op->name, op->shape, .is_collective = op->is_collective});
        sum->count += op->count;
        sum->total_us += op->total_us;
        sum->excess_us += op->excess_us;
        sum->outside_count += op->outside_count;
        sum->outside_us += op->outside_us;
    }
    map_release(&places[0]);
    map_release(&places[1]);
}

static void pool_exchanges(struct rank *all, const struct rank *cycle, struct texts *texts)
{
    struct map groups = {0}, links = {0};
    struct interner ends = {0};
    array_each (group, &all->groups)
        map_put(&groups, group->group, array_index(&all->groups, group));
    array_each (group, &cycle->groups) {
        uint32_t place = map_get(&groups, group->group);
        if (place < all->groups.count)
            all->groups.at[place].count += group->count;
        else
            array_push(&all->groups, *group);
    }
    __typeof__(all->links) parts[] = {all->links, cycle->links};
    memset(&all->links, 0, sizeof all->links);
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        array_each (link, &parts[i]) {
            const int64_t identity[] = {link->group, link->transport, link->source,
                                        link->destination};
            struct rank_link empty = *link;
            empty.megabytes = empty.milliseconds = 0;
            struct rank_link *sum =
                map_element(&links, intern(&ends, identity, sizeof identity), &all->links, empty);
            sum->megabytes += link->megabytes;
            sum->milliseconds += link->milliseconds;
        }
    }
    /* Each cycle numbers its collectives anew. */
    array_each (arrival, &cycle->arrivals) {
        const char *name = format_text("%s#%u", text_of(texts, arrival->name), all->later_cycles);
        array_push(&all->arrivals, (struct rank_arrival){arrival->group, text_add(texts, name),
                                                         arrival->duration_us});
    }
    map_release(&groups);
    map_release(&links);
}

static void pool(struct rank *all, const struct rank *cycle, struct texts *texts)
{
    int64_t renumbered =
        all->has_inferred_steps && all->steps.count ? array_last(&all->steps)->number : 0;
    all->later_cycles++;
    array_each (step, &cycle->steps)
        array_add(&all->steps, *step)->number += renumbered;
    for (enum share share = 0; share < SHARES; share++)
        all->whole.time[share] += cycle->whole.time[share];
    all->kernel_us += cycle->kernel_us;
    all->outside_idle_us += cycle->outside_idle_us;
    all->is_partial |= cycle->is_partial;
    all->sends |= cycle->sends;
    all->has_shares_of_steps |= cycle->has_shares_of_steps;
    pool_operators(all, cycle);
    pool_exchanges(all, cycle, texts);
}

static void replace(struct sorting *sorting, struct take *earlier, const struct take *later)
{
    enum dating dating = dating_of(earlier, later);
    earlier->is_dropped = earlier->is_stale = true;
    sorting->replaced[dating] = fmax(sorting->replaced[dating], earlier->time[dating]);
    sorting->replacing[dating] = fmin(sorting->replacing[dating], later->time[dating]);
}

static void drop_copy(struct sorting *sorting, struct take *a, struct take *b)
{
    bool keeps_second = b->rank->source != a->rank->source
                            ? b->rank->source < a->rank->source
                            : b->rank->operators.count > a->rank->operators.count;
    struct take *kept = keeps_second ? b : a, *copy = keeps_second ? a : b;
    if (kept->rank->placement.stage < 0)
        kept->rank->placement.stage = copy->rank->placement.stage;
    copy->is_dropped = true;
    if (!sorting->copies.count++)
        sorting->copies.file = copy->rank->path;
}

/* Two takes of one number, in their order. Another device that ran at that time is a replica. */
static void weigh(struct sorting *sorting, struct take *a, struct take *b)
{
    bool one_device = may_be_one_device(a->rank, b->rank);
    double later = later_by(b, a);
    if (one_device && is_copy(a, b)) {
        drop_copy(sorting, a, b);
    } else if (one_device && ran_side_by_side(a->rank, b->rank)) {
        return;
    } else if (one_device && is_next_cycle(a, b)) {
        pool(a->rank, b->rank, sorting->job->texts);
        memcpy(a->time, b->time, sizeof a->time);
        b->is_dropped = true;
        sorting->pooled++;
    } else if (fabs(later) > (one_device ? 0 : LONGEST_PAUSE_US)) {
        replace(sorting, later > 0 ? a : b, later > 0 ? b : a);
    } else if (one_device) {
        array_push(&sorting->rivals, a);
        array_push(&sorting->rivals, b);
    }
}

/* A rank that the latest run lacks must not be filled in from an earlier one. */
static void drop_remains(struct sorting *sorting)
{
    for (enum dating dating = 0; dating < DATINGS; dating++) {
        double replaced = sorting->replaced[dating], replacing = sorting->replacing[dating];
        double between = replaced < replacing ? (replaced + replacing) / 2 : replaced;
        array_each (take, &sorting->takes)
            if (!take->is_dropped && take->time[dating] <= between)
                take->is_dropped = take->is_stale = true;
    }
}

static double known_or_zero(double time)
{
    return isnan(time) ? 0 : time;
}

static bool is_earlier(const struct take *a, const struct take *b)
{
    if (a->rank->number != b->rank->number)
        return a->rank->number < b->rank->number;
    for (enum dating dating = 0; dating < DATINGS; dating++)
        if (known_or_zero(a->time[dating]) != known_or_zero(b->time[dating]))
            return known_or_zero(a->time[dating]) < known_or_zero(b->time[dating]);
    return (a->rank->steps.count ? a->rank->steps.at[0].number : 0) <
           (b->rank->steps.count ? b->rank->steps.at[0].number : 0);
}

DEFINE_ORDER(time_before, struct take, is_earlier(a, b))
DEFINE_ORDER(device_before, struct take,
             a->rank->number != b->rank->number ? a->rank->number < b->rank->number
             : !same_text(a->host, b->host)     ? strcmp(a->host, b->host) < 0
                                                : a->rank->device < b->rank->device)

/* Each is weighed against the last of its device, and the last of its number, so that thousands of
 * replicas cost no more than thousands of ranks. */
static void weigh_all(struct sorting *sorting)
{
    struct interner identities = {0};
    struct map last_of_device = {0};
    struct take *takes = sorting->takes.at;
    for (uint32_t i = 0, oldest = 0, last = 0; i < sorting->takes.count; i++) {
        const struct rank *rank = takes[i].rank;
        const int64_t identity[] = {rank->number, rank->host, rank->device};
        uint32_t device = intern(&identities, identity, sizeof identity);
        uint32_t twin = map_get(&last_of_device, device);
        if (takes[last].rank->number != rank->number)
            oldest = last = i;
        if (twin < i && !takes[twin].is_dropped)
            weigh(sorting, &takes[twin], &takes[i]);
        if (last < i && last != twin && !takes[last].is_dropped && !takes[i].is_dropped)
            weigh(sorting, &takes[last], &takes[i]);
        for (; oldest < i && later_by(&takes[i], &takes[oldest]) > LONGEST_PAUSE_US; oldest++)
            if (!takes[oldest].is_dropped && !takes[i].is_dropped)
                weigh(sorting, &takes[oldest], &takes[i]);
        if (!takes[i].is_dropped) {
            map_put(&last_of_device, device, i);
            last = i;
        }
    }
}

static void remark(const struct sorting *sorting)
{
    struct job *job = sorting->job;
    const struct take *example = NULL;
    uint32_t stale = 0;
    array_each (take, &sorting->takes) {
        stale += take->is_stale;
        example = take->is_stale && !example ? take : example;
    }
    if (sorting->pooled)
        say(&job->remarks, "%s of the same run %s pooled with the first",
            counted(sorting->pooled, "later cycle"), sorting->pooled == 1 ? "is" : "are");
    if (example)
        say(&job->left_out, "%s from before the latest run%s %s", counted(stale, "capture"),
            stale == 1 ? ":" : ", such as", capture_path(job, example->rank));
}

void keep_latest_run(struct job *job, diagnostic_list *diagnostics)
{
    struct sorting sorting = {
        .job = job,
        .replaced = {NAN, NAN},
        .replacing = {NAN, NAN},
        .copies = {.severity = SEVERITY_NOTE,
                   .offset = NO_OFFSET,
                   .cause = "repeats a rank that another input holds, and is left out"}};
    array_each (rank, &job->ranks)
        array_push(&sorting.takes,
                   (struct take){.rank = rank,
                                 .host = text_of(job->texts, rank->host),
                                 .folder = path_without_made_up(capture_path(job, rank)),
                                 .time = {rank->start_us, time_in_name(capture_path(job, rank))}});
    array_sort(&sorting.takes, time_before);
    weigh_all(&sorting);
    drop_remains(&sorting);
    job->ranks = (rank_list){0};
    for (uint32_t i = 0; i < sorting.rivals.count; i += 2) {
        const struct take *one = sorting.rivals.at[i], *other = sorting.rivals.at[i + 1];
        if (one->is_stale || other->is_stale)
            continue;
        diagnose_format(diagnostics, SEVERITY_ERROR, capture_path(job, one->rank),
                        "%s is another run of the same rank, and nothing says which is the "
                        "later; give the folder of one run",
                        capture_path(job, other->rank));
        return;
    }
    remark(&sorting);
    if (sorting.copies.count)
        array_push(diagnostics, sorting.copies);
    array_sort(&sorting.takes, device_before);
    array_each (take, &sorting.takes)
        if (!take->is_dropped)
            array_push(&job->ranks, *take->rank);
}
