/* Besides the window's own, it keeps every piece about which there is something to say, and those
 * that give a finding its context. So the diagnostics are those of the whole capture. */
#include "pipeline/piece_choice.h"

#include "analyze/intervals.h"
#include "analyze/window.h"
#include "base/sort.h"
#include "model/credible_span.h"
#include "read/link/ownership.h"

struct choosing {
    struct chosen_pieces *chosen;
    struct surveyed_piece *pieces;
    uint32_t count;
    struct interval *asked;  /* by piece: its reach, from when the program asked for its work */
    uint32_t *unowned;       /* by piece */
    bool has_framework_work; /* in a step */
};

DEFINE_ORDER(step_before, struct framework_step, a->host.start < b->host.start)

static bool is_in_step(const struct framework *framework, instant time)
{
    const struct framework_step key = {.host.start = time};
    size_t rank = sort_rank((const char *)framework->steps.at, framework->steps.count, sizeof key,
                            &key, step_before);
    return rank && time <= framework->steps.at[rank - 1].host.end;
}

/* A framework's task queue launches work long after the program asked for it. */
static void follow_queue(struct choosing *choosing, const struct framework *framework,
                         bool from_operators)
{
    struct ownership ownership = begin_ownership(framework);
    for (uint32_t i = 0; i < choosing->count; i++) {
        struct surveyed_piece *piece = &choosing->pieces[i];
        bool has_step_work = false;
        array_each (call, &piece->launching) {
            struct call_owner owner = owner_of_call(&ownership, call->thread, call->start);
            instant asked = owner.queued_at == NO_INSTANT ? call->start : owner.queued_at;
            choosing->unowned[i] += call->starts_flow && owner.range == NO_INDEX;
            has_step_work = has_step_work || (call->starts_flow && is_in_step(framework, asked));
            if (from_operators && owner.range != NO_INDEX)
                asked = MIN(asked, framework->operators.at[owner.range].span.start);
            widen(&choosing->asked[i], (struct interval){asked, asked});
        }
        array_release(&piece->launching);
        if (has_step_work)
            array_push(&piece->landmarks, LANDMARK_STEP);
        choosing->has_framework_work |= has_step_work;
        /* A call that launches in several pieces must be counted once. */
        for (uint32_t j = 0; piece->earliest_borrowed != INT64_MAX && j <= i; j++)
            choosing->pieces[j].is_irregular |=
                j == i || choosing->pieces[j].reach.end >= piece->earliest_borrowed;
    }
    end_ownership(&ownership);
}

/* First the pieces that hold the window's work, and then all that overlap those. */
static void keep_window(struct choosing *choosing, const interval_list *times)
{
    struct interval wanted = NO_SPAN;
    struct index_range run = {NO_INDEX, 0};
    array_each (span, times)
        widen(&wanted, *span);
    struct interval held = wanted;
    for (uint32_t i = 0; times->count && i < choosing->count; i++)
        if (!lie_apart(choosing->asked[i], wanted))
            widen(&held, choosing->pieces[i].reach);
    for (uint32_t i = 0; times->count && i < choosing->count; i++)
        if (!lie_apart(choosing->pieces[i].reach, held))
            run = (struct index_range){MIN(run.first, i), i};
    for (uint32_t i = run.first; i <= run.last; i++)
        choosing->chosen->keeps[i] = true;
    choosing->chosen->first_of_window = run.first;
}

static void keep_context(struct choosing *choosing)
{
    bool *keeps = choosing->chosen->keeps;
    struct map place = {0};
    ARRAY(struct index_range) landmarks = {0};
    for (uint32_t i = 0; i < choosing->count; i++)
        array_each (landmark, &choosing->pieces[i].landmarks)
            map_element(&place, *landmark, &landmarks, (struct index_range){.first = i})->last = i;
    array_each (pieces, &landmarks)
        keeps[pieces->first] = keeps[pieces->last] = true;
    for (uint32_t i = 0; i < choosing->count; i++) {
        keeps[i] |= choosing->pieces[i].is_irregular;
        array_each (type, &choosing->pieces[i].uncounted)
            keeps[i] |= map_get(&place, *type) != NO_INDEX;
    }
    keeps[0] = keeps[choosing->count - 1] = true;
    map_release(&place);
    array_release(&landmarks);
}

static void add_to_rest(struct chosen_pieces *chosen, struct surveyed_piece *piece, bool is_earlier)
{
    struct rest *rest = &chosen->rest;
    rest->sums.tasks += piece->sums.tasks;
    rest->sums.due_launches += piece->sums.due_launches;
    rest->sums.prompt_tasks += piece->sums.prompt_tasks;
    rest->sums.lead_of_called += piece->sums.lead_of_called;
    rest->leads.launched += piece->leads.launched;
    array_each (lead, &piece->leads.of_early)
        array_push(&rest->leads.of_early, *lead);
    array_release(&piece->leads.of_early);
    add_link_counts(&chosen->rest_links, &piece->links);
    chosen->unread.calls += piece->calls;
    chosen->unread.launches += piece->host_launches + piece->added_launches;
    chosen->unread.before_added += piece->host_launches + (is_earlier ? piece->added_launches : 0);
    if (!is_earlier)
        return;
    chosen->unread.calls_before += piece->calls;
    chosen->unread.launches_before += piece->host_launches;
    for (uint32_t i = 0; i < piece->collectives.count; i++)
        rest->earlier_collectives.counts.at[i] += piece->collectives.at[i];
}

/* False if only some were found, which the whole capture may or may not do better at. */
static bool list_marked_steps(const struct choosing *choosing, const struct device *outline)
{
    interval_list *spans = &choosing->chosen->rest.marked_steps;
    uint64_t found = 0;
    for (uint32_t i = 0; i < outline->steps.count; i++)
        array_push(spans, (struct interval){NO_INSTANT, NO_INSTANT});
    for (uint32_t i = 0; spans->at && i < choosing->count; i++) {
        array_each (mark, &choosing->pieces[i].marks) {
            *(mark->closes ? &spans->at[mark->step].end : &spans->at[mark->step].start) =
                mark->launched;
            found++;
        }
    }
    return !found || found == 2 * (uint64_t)spans->count;
}

const char *choose_pieces(struct chosen_pieces *chosen, struct piece_survey *survey,
                          const struct profile *outline, const struct window_request *request)
{
    uint32_t count = survey->division->count;
    struct choosing choosing = {.chosen = chosen,
                                .pieces = survey->pieces,
                                .count = count,
                                .asked = memory_zeroed(count, sizeof *choosing.asked),
                                .unowned = memory_zeroed(count, sizeof *choosing.unowned)};
    bool has_framework_steps = outline->framework.steps.count;
    chosen->keeps = memory_zeroed(count, sizeof *chosen->keeps);
    chosen->rest.earlier_collectives = survey->series;
    for (uint32_t i = 0; i < count; i++)
        choosing.asked[i] = survey->pieces[i].reach;
    if (outline->framework.operators.count)
        follow_queue(&choosing, &outline->framework, request->kind == WINDOW_RANGE);
    if (has_framework_steps && !choosing.has_framework_work)
        return "the framework's steps launch nothing";
    if (!has_framework_steps && request->kind == WINDOW_STEPS && !outline->devices.at->steps.count)
        return "its steps must be inferred";
    if (!has_framework_steps && !list_marked_steps(&choosing, outline->devices.at))
        return "some marks of steps have no launch";
    interval_list times = locate_window(outline, request);
    keep_window(&choosing, &times);
    keep_context(&choosing);
    for (uint32_t i = 0; i < count; i++) {
        if (chosen->keeps[i]) {
            chosen->count++;
            chosen->linked_tasks += survey->pieces[i].links.linked_tasks;
        } else {
            chosen->rest.unowned_launches += choosing.unowned[i];
            add_to_rest(chosen, &survey->pieces[i], i < chosen->first_of_window);
        }
    }
    return NULL;
}
