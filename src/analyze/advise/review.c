#include "analyze/advise/review.h"

#include <inttypes.h>
#include <math.h>

#include "analyze/advise/rough_time.h"
#include "base/names.h"
#include "base/sort.h"
#include "base/words.h"
#include "model/contents.h"

#define FINDING_COLUMNS                                                                            \
    "rule,title,count,time_us,saving_us,evidence,remedy,step_us,look,devices,rank,device,path,"    \
    "label"

static const char *copied(const char *text)
{
    return format_text("%s", text ? text : "");
}

struct reviewed_device review_device(const struct profile *profile, const char *path,
                                     const struct advice *advice)
{
    const struct setup *setup = &profile->setup;
    const struct device *device = advice->device;
    bool has_span = profile_has(profile, HAS_START_TIMES) && setup->span.start > 0 &&
                    setup->span.start <= setup->span.end;
    bool has_id = !device->stated.has_no_id && !device->stated.is_of_cluster;
    struct reviewed_device copy = {
        .where = {.path = path,
                  .host = copied(setup->host_name),
                  .rank = device->stated.is_of_cluster ? device->stated.rank : setup->rank,
                  .device = has_id ? (int64_t)device->setup->id : -1,
                  .start_us = has_span ? (double)setup->span.start / NS_PER_US : NAN,
                  .end_us = has_span ? (double)setup->span.end / NS_PER_US : NAN,
                  .communicates = device->collectives.count || setup->placement.world_size > 1},
        .advice = {.kernels = advice->kernels,
                   .steps = advice->steps,
                   .steps_are_inferred = advice->steps_are_inferred,
                   .kernel_us = advice->kernel_us,
                   .step_us = advice->step_us},
        .origin = setup->span.start,
        .is_exported = profile->provenance.format != NULL};
    array_each (step, &device->stated.steps)
        copy.where.communicates |= step->exposed > 0;
    array_each (finding, &advice->findings)
        array_add(&copy.advice.findings, *finding)->evidence = copied(finding->evidence);
    array_each (check, &advice->skipped)
        array_push(&copy.advice.skipped,
                   (struct skipped_check){check->rule, copied(check->reason)});
    array_each (note, &advice->notes)
        array_push(&copy.advice.notes, copied(*note));
    return copy;
}

/* One rule's finding for a job, or for one device. The saving and the step are means. */
struct shared_finding {
    const struct finding *worst;
    const struct reviewed_device *device; /* the worst one's */
    const char *label;                    /* or NULL */
    uint64_t count;
    uint32_t devices;
    double time_us, saving_us, step_us;
};

typedef ARRAY(struct shared_finding) shared_list;

struct review {
    const reviewed_list *devices;
    name_list labels; /* none for a job */
    uint32_t working; /* devices that ran something */
    double step_us;   /* their mean */
    struct answer *answer;
};

static struct shared_finding own_finding(const struct review *review,
                                         const struct reviewed_device *device,
                                         const struct finding *finding)
{
    uint32_t place = array_index(review->devices, device);
    return (struct shared_finding){.worst = finding,
                                   .device = device,
                                   .label = place < review->labels.count ? review->labels.at[place]
                                                                         : NULL,
                                   .count = finding->count,
                                   .devices = 1,
                                   .time_us = finding->time_us,
                                   .saving_us = finding->saving_us,
                                   .step_us = device->advice.step_us};
}

/* One rank's stall is the others' wait, so only the means add up to no more than a step. */
static shared_list share_findings(const struct review *review, const shared_list *own)
{
    shared_list shared = {0};
    struct map of_rule = {0};
    array_each (one, own) {
        struct shared_finding *sum = map_element(
            &of_rule, (uintptr_t)one->worst->rule, &shared,
            (struct shared_finding){one->worst, one->device, .step_us = review->step_us});
        sum->count += one->count;
        sum->devices++;
        sum->time_us += one->time_us;
        sum->saving_us += one->saving_us / MAX(review->working, 1);
        if (one->saving_us > sum->worst->saving_us) {
            sum->worst = one->worst;
            sum->device = one->device;
        }
    }
    return shared;
}

/* With a microsecond around it, which takes in the kernels on both sides of a gap. */
static const char *look_of(const struct shared_finding *finding)
{
    struct interval look = finding->worst->look;
    instant origin = finding->device->origin;
    if (look.start > look.end || look.end < origin)
        return NULL;
    return format_text("--time %" PRId64 "us-%" PRId64 "us",
                       MAX(0, (look.start - origin) / NS_PER_US - 1),
                       (look.end - origin) / NS_PER_US + 2);
}

static void add_finding(struct table *table, const struct shared_finding *finding)
{
    add_text(table, finding->worst->rule);
    add_text(table, finding->worst->title);
    add_integer(table, (int64_t)finding->count);
    add_real(table, finding->time_us, 3);
    add_real(table, finding->saving_us, 3);
    add_text(table, finding->worst->evidence);
    add_text(table, finding->worst->remedy);
    add_real(table, finding->step_us, 3);
    add_text(table, look_of(finding));
    add_integer(table, finding->devices);
    add_known(table, finding->device->where.rank);
    add_known(table, finding->device->where.device);
    add_text(table, finding->device->where.path);
    add_text(table, finding->label);
}

static const char *name_of(const struct review *review, const struct reviewed_device *device)
{
    const struct whereabouts *where = &device->where;
    return review->labels.count ? review->labels.at[array_index(review->devices, device)]
           : where->rank >= 0   ? format_text("rank %" PRId64, where->rank)
           : where->device >= 0 ? format_text("device %" PRId64, where->device)
                                : where->path;
}

static void tell_finding(const struct review *review, const struct shared_finding *finding,
                         uint32_t number)
{
    name_list *verdict = &review->answer->verdict;
    const struct finding *worst = finding->worst;
    const char *look = look_of(finding), *place = "";
    const char *saving = finding->saving_us > 0
                             ? format_text(": up to %s%s (%s)", rough_time(finding->saving_us),
                                           finding->device->advice.steps ? " a step" : "",
                                           share_text(finding->saving_us, finding->step_us))
                             : "";
    if (finding->label)
        place = format_text("In %s: ", finding->label);
    else if (review->devices->count > 1)
        place = format_text("On %u of %s; most on %s (%s): ", finding->devices,
                            counted(review->devices->count, "device"),
                            name_of(review, finding->device), rough_time(worst->saving_us));
    array_push(verdict, "");
    say(verdict, "%u. %s [%s]%s", number, worst->title, worst->rule, saving);
    say(verdict, "   %s%s%s", place, worst->evidence, look ? format_text(" See %s.", look) : "");
    say(verdict, "   Remedy: %s", worst->remedy);
}

static void tell_overall(const struct review *review, const shared_list *findings)
{
    name_list *verdict = &review->answer->verdict;
    const struct advice *first = NULL;
    const char *found = findings->count ? counted(findings->count, "finding") : "No findings";
    double saving = 0;
    array_each (device, review->devices)
        first = first || device->advice.step_us <= 0 ? first : &device->advice;
    array_each (finding, findings)
        saving += finding->saving_us;
    if (!first) {
        say(verdict, "%s: there are no kernels to judge.", findings->count ? found : "No advice");
        return;
    }
    if (review->labels.count) {
        say(verdict, "%s on %s, which are not one job. Savings are upper bounds.", found,
            counted(review->devices->count, "device"));
        return;
    }
    const char *whole =
        first->steps
            ? format_text(
                  "a step of %s (%s%s%s)", rough_time(review->step_us),
                  first->steps > 1 ? "the mean of " : "",
                  counted(first->steps, first->steps_are_inferred ? "inferred step" : "step"),
                  review->working > 1 ? format_text(", on %u devices", review->working) : "")
            : format_text("%s of work, which has no steps", rough_time(review->step_us));
    if (saving > 0)
        say(verdict, "%s could save up to %s, %s of %s.", found, rough_time(saving),
            share_text(saving, review->step_us), whole);
    else
        say(verdict, "%s in %s.", found, whole);
}

/* Something that is said of one device or of several. */
struct aside {
    const char *text;
    const struct reviewed_device *first, *last;
    uint32_t devices;
    name_list rules;
};

struct asides {
    struct interner keys;
    ARRAY(struct aside) list;
};

static struct aside *add_aside(struct asides *asides, const char *key, const char *text,
                               const struct reviewed_device *device)
{
    struct aside *aside = interned_element(intern_text(&asides->keys, key), &asides->list,
                                           (struct aside){text, .first = device});
    aside->devices += aside->last != device;
    aside->last = device;
    return aside;
}

static const char *whose(const struct review *review, const struct aside *aside)
{
    return aside->devices == review->devices->count ? ""
           : aside->devices == 1 ? format_text(" (%s)", name_of(review, aside->first))
                                 : format_text(" (%s and %u more)", name_of(review, aside->first),
                                               aside->devices - 1);
}

static void tell_notes(const struct review *review)
{
    enum { MOST_NOTES = 6 };
    struct asides notes = {0};
    array_each (device, review->devices)
        array_each (note, &device->advice.notes)
            add_aside(&notes, *note, *note, device);
    for (uint32_t i = 0; i < MIN(notes.list.count, MOST_NOTES); i++)
        say_caveat(review->answer, "%s%s", notes.list.at[i].text, whose(review, &notes.list.at[i]));
    if (notes.list.count > MOST_NOTES)
        say_caveat(review->answer, "And %u more such notes, on other devices.",
                   notes.list.count - MOST_NOTES);
}

static void list_skipped(const struct review *review, struct table *table)
{
    enum { MOST_NAMED = 12 };
    struct asides checks = {0}, reasons = {0};
    array_each (device, review->devices) {
        array_each (check, &device->advice.skipped) {
            char *key = format_text("%s %s", check->rule, check->reason);
            name_list *lists[] = {
                &add_aside(&checks, key, check->reason, device)->rules,
                &add_aside(&reasons, check->reason, check->reason, device)->rules};
            for (size_t i = 0; i < COUNT_OF(lists); i++)
                if (!list_holds(lists[i], check->rule))
                    array_push(lists[i], check->rule);
            memory_release(key);
        }
    }
    array_each (check, &checks.list) {
        add_text(table, check->rules.at[0]);
        add_text(table, check->text);
        add_integer(table, check->devices);
    }
    array_each (reason, &reasons.list) {
        const char *which = reason->rules.count > MOST_NAMED ? counted(reason->rules.count, "rule")
                                                             : join_names(&reason->rules, ", ");
        say_caveat(review->answer, "Could not check %s%s: %s.", which, whose(review, reason),
                   reason->text);
    }
}

DEFINE_ORDER(saves_more, struct shared_finding, a->saving_us > b->saving_us)

struct answer *review_answer(const reviewed_list *devices, size_t most_told)
{
    struct answer *answer = new_answer("What to change");
    struct table *findings = add_table(answer, "findings", NULL, FINDING_COLUMNS);
    struct table *skipped = add_table(answer, "not_checked", NULL, "rule,reason,devices");
    struct table *by_device = add_table(answer, "devices", NULL, FINDING_COLUMNS);
    whereabouts_list places = {0};
    shared_list own = {0};
    array_each (device, devices)
        array_push(&places, device->where);
    struct review review = {devices, label_unless_job(&places), .answer = answer};
    array_each (device, devices) {
        review.working += device->advice.step_us > 0;
        review.step_us += device->advice.step_us;
        array_each (finding, &device->advice.findings)
            add_finding(by_device, array_add(&own, own_finding(&review, device, finding)));
    }
    review.step_us /= MAX(review.working, 1);
    shared_list shared = review.labels.count ? own : share_findings(&review, &own);
    array_sort(&shared, saves_more);
    tell_overall(&review, &shared);
    array_each (finding, &shared) {
        add_finding(findings, finding);
        if (array_index(&shared, finding) < most_told)
            tell_finding(&review, finding, array_index(&shared, finding) + 1);
    }
    if (shared.count)
        array_push(&answer->verdict, "");
    if (shared.count > most_told)
        say(&answer->verdict, "And %zu more: see --top, or --table findings.",
            shared.count - most_told);
    tell_notes(&review);
    list_skipped(&review, skipped);
    return answer;
}
