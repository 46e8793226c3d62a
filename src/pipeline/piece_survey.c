#include "pipeline/piece_survey.h"

#include "base/parallel.h"
#include "model/contents.h"
#include "read/link/link.h"
#include "read/link/ownership.h"

/* Each holds a piece, so this bounds the memory. */
enum { MOST_WORKERS = 12 };

static const char ENTANGLED[] = "its task ids do not rise from one part to the next";

/* All of it is in the piece's own scope. */
struct linked_piece {
    const struct piece_survey *survey;
    uint32_t index;
    struct profile profile;
    struct piece_choice choice;
    struct decoding decoding;
    struct link_findings findings;
    uint8_t *call_uses;
};

static void link_piece(void *argument)
{
    struct linked_piece *piece = argument;
    const struct piece_survey *survey = piece->survey;
    const struct records *outline = survey->decoding->records;
    struct profile *profile = &piece->profile;
    struct records records = {0};
    profile->setup = survey->outline->setup;
    texts_fork(&profile->texts, &survey->outline->texts);
    piece->decoding =
        decode_piece(survey->capture, survey->decoding, profile, &records, &piece->choice);
    records.tallies = outline->tallies;
    records.flips = survey->division->flips;
    records.devices->flips = outline->devices->flips;
    records.devices->frequencies = outline->devices->frequencies;
    /* That no task is prompt says nothing about one piece. */
    piece->findings = link_profile(profile, &records, &(struct rest){.sums.prompt_tasks = 1});
    survey_contents(profile);
    if (survey->has_framework)
        piece->call_uses = find_call_uses(profile);
}

struct lane_survey {
    struct index_range ids;
    bool ran;
};

static struct lane_survey *use_id(const struct division *division, struct lane_survey *lanes,
                                  struct task_id id, uint16_t batch)
{
    struct lane_survey *lane = &lanes[division->lane_of_stream[id.stream]];
    uint32_t place = (uint32_t)batch << 16 | id.task;
    if (id.task != UINT16_MAX) /* a flip's own task may be in either batch */
        lane->ids = (struct index_range){MIN(lane->ids.first, place), MAX(lane->ids.last, place)};
    return lane;
}

/* False if a graph ran. */
static bool survey_work(struct surveyed_piece *out, const struct linked_piece *piece)
{
    enum { TYPES = LANDMARK_STEP - LANDMARK_COUNTED };
    const struct profile *profile = &piece->profile;
    const struct device *device = profile->devices.at;
    const struct division *division = piece->survey->division;
    uint32_t count = division->gates_of_lane.count + 1;
    text_id execute =
        find_interned(&profile->texts.table, "MODEL_EXECUTE", strlen("MODEL_EXECUTE"));
    struct lane_survey *lanes = memory_zeroed(count, sizeof *lanes);
    bool *ran = memory_zeroed(profile->launches.count, sizeof *ran), has_graph = false;
    struct interval reach = NO_SPAN;
    bool counted[TYPES] = {0}, uncounted[TYPES] = {0};
    for (uint32_t i = 0; i < count; i++)
        lanes[i].ids.first = NO_INDEX;
    array_each (launch, &profile->launches) {
        has_graph |= kind_of_launch(profile, launch)->model != NO_MODEL ||
                     kind_of_launch(profile, launch)->type == execute;
        widen(&reach, (struct interval){launch->time, launch->time});
        if (kind_of_launch(profile, launch)->device == device->setup->id)
            use_id(division, lanes, launch->id, launch->batch);
    }
    array_each (task, &device->tasks) {
        unsigned type = task->entry_type + (task->id.context == NO_CONTEXT ? 0 : TYPES / 2U);
        const struct kernel *kernel = operator_of(profile, task);
        has_graph |= ran[task->launch];
        ran[task->launch] = true;
        widen(&reach, (struct interval){task->start, task_end(task)});
        lanes[division->lane_of_stream[task->id.stream]].ran |=
            !(launch_of(profile, task)->flags & LAUNCH_UNSEEN);
        counted[type] |= task->counters != NO_INDEX;
        uncounted[type] |=
            task->counters == NO_INDEX && kernel && !(kernel->flags & KERNEL_COMMUNICATES);
    }
    for (uint32_t i = 1; i < count; i++) {
        if (lanes[i].ids.first <= lanes[i].ids.last)
            array_push(&out->lanes, (struct lane_use){i, lanes[i].ids});
        if (lanes[i].ran)
            array_push(&out->landmarks, LANDMARK_LANE + i);
    }
    for (uint32_t type = 0; type < TYPES; type++) {
        if (counted[type])
            array_push(&out->landmarks, LANDMARK_COUNTED + type);
        if (uncounted[type])
            array_push(&out->uncounted, LANDMARK_COUNTED + type);
    }
    widen(&out->reach, reach);
    memory_release(lanes);
    memory_release(ran);
    return !has_graph;
}

/* Borrowed calls began before all of the piece's own. */
static void survey_calls(struct surveyed_piece *out, const struct linked_piece *piece)
{
    struct interval reach = NO_SPAN;
    array_each (call, &piece->profile.calls) {
        uint32_t index = array_index(&piece->profile.calls, call);
        uint8_t use = piece->call_uses ? piece->call_uses[index] : LAUNCHES_NOTHING;
        if (index < piece->choice.borrowed) {
            if (use != LAUNCHES_NOTHING)
                out->earliest_borrowed = MIN(out->earliest_borrowed, call->start);
            continue;
        }
        widen(&reach, (struct interval){call->start, call_end(&piece->profile, call)});
        if (use != LAUNCHES_NOTHING)
            array_push(&out->launching,
                       (struct launching_call){call->start, site_of(&piece->profile, call)->thread,
                                               use == STARTS_FLOW});
    }
    widen(&out->reach, reach);
}

static void find_marks(struct surveyed_piece *out, const struct linked_piece *piece)
{
    enum { SLACK_NS = 1000000 };
    const struct device *device = piece->profile.devices.at;
    const struct device *outline = piece->survey->outline->devices.at;
    if (!device->tasks.count)
        return;
    struct interval near = {device->tasks.at->start - SLACK_NS,
                            task_end(array_last(&device->tasks)) + SLACK_NS};
    array_each (step, &outline->steps) {
        for (int closes = 0; closes < 2; closes++) {
            instant time = closes ? step->span.end : step->span.start;
            instant launched = time < near.start || time > near.end
                                   ? NO_INSTANT
                                   : mark_launched_at(&piece->profile, device,
                                                      closes ? step->closer : step->opener, time);
            if (launched != NO_INSTANT)
                array_push(&out->marks, (struct found_mark){array_index(&outline->steps, step),
                                                            closes, launched});
        }
    }
}

static void count_collectives(struct piece_survey *survey, struct surveyed_piece *out,
                              const struct profile *profile)
{
    struct cleanup unlock;
    lock_until_pop(&survey->lock, &unlock);
    array_each (collective, &profile->devices.at->collectives) {
        uint32_t series = series_place(&survey->series, profile, collective);
        while (out->collectives.count <= series)
            array_push(&out->collectives, 0);
        out->collectives.at[series]++;
    }
    cleanup_pop(&unlock);
}

static void keep_figures(struct piece_survey *survey, const struct linked_piece *piece)
{
    const struct profile *profile = &piece->profile;
    struct surveyed_piece *out = &survey->pieces[piece->index];
    *out = (struct surveyed_piece){
        .is_irregular = profile->diagnostics.count || piece->findings.has_nameless_kernels ||
                        piece->decoding.unknown_names || piece->decoding.unknown_types,
        .reach = NO_SPAN,
        .earliest_borrowed = INT64_MAX,
        .calls = profile->calls.count - (uint32_t)piece->choice.borrowed,
        .host_launches = piece->findings.host_launches,
        .added_launches = profile->launches.count - piece->findings.host_launches,
        .records = piece->choice.records,
        .latest = piece->decoding.latest,
        .links = profile->links,
        .sums = piece->findings.sums};
    if (!survey_work(out, piece))
        survey->obstacle = "it runs graphs";
    survey_calls(out, piece);
    find_marks(out, piece);
    gather_leads(&out->leads, profile, profile->devices.at);
    count_collectives(survey, out, profile);
    for (uint32_t bit = 0; bit < LANDMARK_COUNTED; bit++)
        if (profile->contents >> bit & 1)
            array_push(&out->landmarks, LANDMARK_CONTENT + bit);
}

static void take_pieces(void *context, size_t worker)
{
    struct piece_survey *survey = context;
    (void)worker;
    for (uint32_t index; !survey->obstacle && (index = survey->next++) < survey->division->count;) {
        struct linked_piece piece = {survey, index,
                                     .choice = {survey->division, .pieces = {index, index}}};
        struct cleanup destruction;
        struct scope *scope = scope_begin(1, &destruction);
        scope_run_or_abandon(scope, link_piece, &piece);
        keep_figures(survey, &piece);
        cleanup_pop(&destruction);
    }
}

/* If each record was in one piece, and no two pieces share an id, then no join crosses a cut. */
static bool are_apart(const struct piece_survey *survey)
{
    const struct division *division = survey->division;
    uint64_t *next_id = memory_zeroed(division->gates_of_lane.count + 1, sizeof *next_id);
    uint64_t records = 0;
    bool rise = true;
    for (uint32_t i = 0; i < division->count; i++) {
        records += survey->pieces[i].records;
        array_each (use, &survey->pieces[i].lanes) {
            rise &= use->ids.first >= next_id[use->lane];
            next_id[use->lane] = (uint64_t)use->ids.last + 1;
        }
    }
    memory_release(next_id);
    return rise && records == division->records;
}

const char *survey_pieces(struct piece_survey *survey)
{
    survey->pieces = memory_zeroed(survey->division->count, sizeof *survey->pieces);
    survey->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    parallel_for(MIN(scope_threads(), MOST_WORKERS), take_pieces, survey);
    return survey->obstacle ? survey->obstacle : are_apart(survey) ? NULL : ENTANGLED;
}
