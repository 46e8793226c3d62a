#include "analyze/pair_tables.h"

#include "base/buffer.h"

void add_times(struct table *table, const double time[SIDES])
{
    bool has_both = !isnan(time[BASE] + time[NEW]);
    add_real(table, time[BASE], 3);
    add_real(table, time[NEW], 3);
    add_real(table, growth(time), 3);
    add_real(table, has_both ? growth_percent(time) : NAN, 2);
}

void add_total_rows(struct table *table, const struct pair_change *change, const char *label)
{
    static const char *const PARTS[PARTS_COMPARED] = {"computing", "exposed communication", "idle",
                                                      "step", "kernels"};
    for (size_t part = 0; part < PARTS_COMPARED; part++) {
        if (part == PART_GATED && change->basis != BASIS_STEP)
            continue;
        double time[SIDES];
        for (enum side side = 0; side < SIDES; side++) /* a side need not list its kernels */
            time[side] = part == PART_KERNELS && change->launches[side] <= 0
                             ? NAN
                             : change->totals[part][side];
        add_text(table, PARTS[part]);
        add_times(table, time);
        if (table->has_labels)
            add_text(table, label);
    }
}

struct table *create_step_table(void)
{
    struct table *table =
        table_create("steps", "place,base_step,new_step,base_us,new_us,change_us,change_percent,"
                              "base_set_aside,new_set_aside,label");
    table->has_labels = true;
    return table;
}

struct placed_step {
    int64_t number;
    double time;
    const char *set_aside;
};

/* Of several ranks, the mean of those that got so far. It counts as set aside if any was. */
static struct placed_step step_at(const struct pair_change *change, enum side side, uint32_t place)
{
    const rank_list *ranks = &change->pair->ranks[side];
    struct placed_step placed = {.number = NO_STEP};
    uint32_t count = 0;
    for (uint32_t i = 0; i < ranks->count; i++) {
        if (place >= ranks->at[i].steps.count)
            continue;
        const struct timed_step *step = &change->series[side][i].steps.at[place];
        if (!count++)
            placed = (struct placed_step){ranks->at[i].steps.at[place].number, 0, ""};
        placed.time += step->time;
        if (step->kind != STEP_STEADY)
            placed.set_aside = step->kind == STEP_WARMUP ? "warm-up" : "outlier";
    }
    placed.time = count ? placed.time / count : NAN;
    return placed;
}

void add_step_rows(struct table *table, const struct pair_change *change, const char *label)
{
    uint32_t most = 0;
    if (!change->series[BASE] || !change->series[NEW])
        return;
    for (enum side side = 0; side < SIDES; side++)
        array_each (rank, &change->pair->ranks[side])
            most = MAX(most, rank->steps.count);
    for (uint32_t place = 0; place < most; place++) {
        struct placed_step base = step_at(change, BASE, place), new = step_at(change, NEW, place);
        add_integer(table, place + 1);
        add_known(table, base.number);
        add_known(table, new.number);
        add_times(table, (double[SIDES]){base.time, new.time});
        add_text(table, base.set_aside);
        add_text(table, new.set_aside);
        add_text(table, label);
    }
}

/* What ranks say of one thing. The first few distinct answers are enough to show that they differ.
 */
static void add_answer(name_list *answers, const char *answer)
{
    enum { MOST_ANSWERS = 4 };
    if (answer && answers->count <= MOST_ANSWERS && !list_holds(answers, answer))
        array_push(answers, answers->count < MOST_ANSWERS ? answer : "others");
}

static const char *joined(const name_list *answers)
{
    return answers->count ? join_names(answers, " and ") : NULL;
}

static const char *known_text(const struct texts *texts, text_id id)
{
    return id == TEXT_NA ? NULL : text_of(texts, id);
}

const char *step_source_of(const rank_list *ranks, const struct texts *texts)
{
    name_list sources = {0};
    array_each (rank, ranks)
        add_answer(&sources, known_text(texts, rank->step_source));
    return joined(&sources);
}

struct table *describe_sides(const struct job *const jobs[SIDES])
{
    static const char *const INPUTS[] = {[FROM_CAPTURE] = "raw capture",
                                         [FROM_SUMMARY] = "saved summary",
                                         [FROM_FRAMEWORK_FILES] = "exported results",
                                         [FROM_CLUSTER_FILE] = "exported results",
                                         [FROM_TUNING] = "operator tuning files"};
    struct table *table = table_create("sides", "side,path,input,captures,chip,window,step_source");
    for (enum side side = 0; side < SIDES; side++) {
        const struct job *job = jobs[side];
        name_list inputs = {0}, chips = {0}, windows = {0};
        array_each (rank, &job->ranks) {
            add_answer(&inputs, INPUTS[rank->source]);
            add_answer(&chips, known_text(job->texts, rank->chip));
            add_answer(&windows, known_text(job->texts, rank->window));
        }
        add_text(table, side_name(side));
        add_text(table, job->path);
        add_text(table, joined(&inputs));
        add_known(table, job->ranks.at->source == FROM_TUNING ? -1 : (int64_t)job->ranks.count);
        add_text(table, joined(&chips));
        add_text(table, joined(&windows));
        add_text(table, step_source_of(&job->ranks, job->texts));
    }
    return table;
}
