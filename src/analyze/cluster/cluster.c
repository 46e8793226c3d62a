/* The verdict on each rank, and the tables that support it. */
#include <inttypes.h>

#include "analyze/cluster/cluster.h"
#include "analyze/cluster/members.h"
#include "analyze/ranks.h"
#include "base/words.h"
#include "model/step.h"

static const char *const CAUSE_NAMES[CAUSES] = {"slow compute", "late host", "slow link",
                                                "arrives last"};

static double excess(const struct cluster *cluster, const struct member *member, enum share share)
{
    return member->mean[share] - cluster->stages.at[member->stage].typical[share];
}

static double time_in_collectives(const struct rank *rank)
{
    double time = 0;
    array_each (op, &rank->operators)
        time += op->is_collective ? op->total_us : 0;
    return time / MAX(rank->steps.count, 1);
}

/* Idle time can be near zero, so it is measured against the step. */
static void judge(const struct cluster *cluster, struct member *member)
{
    const struct stage *stage = &cluster->stages.at[member->stage];
    double computing = excess(cluster, member, SHARE_COMPUTING),
           idle = excess(cluster, member, SHARE_IDLE);
    double least = cluster->threshold * stage->step_us;
    member->causes[CAUSE_COMPUTE] =
        computing > cluster->threshold * stage->typical[SHARE_COMPUTING];
    member->causes[CAUSE_HOST] = idle > least;
    member->is_fast = -computing > cluster->threshold * stage->typical[SHARE_COMPUTING];
    bool usually_last = 2 * member->arrived_last > member->collectives;
    if (!usually_last || member->causes[CAUSE_COMPUTE] || member->causes[CAUSE_HOST])
        return;
    /* A rank behind slower links is last too, so its own times must explain the delay. */
    if (member->delay_us > least && 2 * (computing + idle) > member->delay_us)
        member->causes[computing > idle ? CAUSE_COMPUTE : CAUSE_HOST] = true;
    else if (!member->steps &&
             member->delay_us > cluster->threshold * time_in_collectives(member->rank))
        member->causes[CAUSE_UNEXPLAINED] = true;
}

/* NULL for a rank that is not slow. */
static const char *causes_of(const struct member *member)
{
    struct buffer text = {0};
    for (enum cause cause = 0; cause < CAUSES; cause++)
        if (member->causes[cause])
            put_format(&text, "%s%s", text.size ? ", " : "", CAUSE_NAMES[cause]);
    return text.size ? buffer_text(&text) : NULL;
}

static const char *explain(const struct cluster *cluster, const struct member *member)
{
    const struct stage *stage = &cluster->stages.at[member->stage];
    const struct rank *rank = member->rank;
    struct buffer text = {0};
    put_format(&text, "Rank %" PRId64, rank->number);
    if (rank->host != TEXT_NA)
        put_format(&text, " on %s", text_of(cluster->job->texts, rank->host));
    put_format(&text, ": %s.", causes_of(member));
    if (member->causes[CAUSE_COMPUTE])
        put_format(
            &text, " It computes %.1f%% longer than its peers.",
            percent_of(excess(cluster, member, SHARE_COMPUTING), stage->typical[SHARE_COMPUTING]));
    if (member->causes[CAUSE_HOST])
        put_format(&text, " Its device idles %.3f ms more, %.1f%% of a step.",
                   excess(cluster, member, SHARE_IDLE) / 1000,
                   percent_of(excess(cluster, member, SHARE_IDLE), stage->step_us));
    if (member->causes[CAUSE_LINK])
        put_format(&text, " It is at one end of %s.", counted(member->slow_links, "slow link"));
    if (member->arrived_last)
        put_format(&text, " It came last to %" PRIu64 " of %s compared.", member->arrived_last,
                   counted((double)member->collectives, "collective"));
    return buffer_text(&text);
}

static void add_member(struct table *table, const struct cluster *cluster,
                       const struct member *member)
{
    const struct stage *stage = &cluster->stages.at[member->stage];
    const char *causes = causes_of(member);
    text_id host = member->rank->host;
    add_integer(table, member->rank->number);
    add_text(table, host == TEXT_NA ? NULL : text_of(cluster->job->texts, host));
    add_known(table, member->rank->device);
    add_integer(table, member->stage);
    add_text(table, causes                                       ? "slow"
                    : member->is_fast                            ? "fast"
                    : stage->members.count < 2 || !member->steps ? "not compared"
                                                                 : "normal");
    add_text(table, causes ? causes : "");
    for (enum share share = 0; share < SHARES; share++)
        add_real(table, member->mean[share], 3);
    add_real(table,
             percent_of(excess(cluster, member, SHARE_COMPUTING), stage->typical[SHARE_COMPUTING]),
             2);
    add_real(table, percent_of((double)member->arrived_last, (double)member->collectives), 1);
    add_real(table, member->delay_us, 3);
    for (enum share share = SHARE_COMMUNICATION; share < SHARES; share++)
        add_real(table, percent_of(excess(cluster, member, share), stage->typical[share]), 2);
    add_real(table, member->deviation[SHARE_COMPUTING], 3);
    add_real(table, member->deviation[SHARE_COMMUNICATION], 3);
    add_integer(table, member->steps);
}

static void add_stage(struct table *table, const struct cluster *cluster, const struct stage *stage)
{
    index_array ranks = {0};
    array_each (index, &stage->members)
        array_push(&ranks, (uint32_t)cluster->members.at[*index].rank->number);
    add_integer(table, array_index(&cluster->stages, stage));
    add_text(table, list_numbers(&ranks));
    add_real(table, stage->step_us, 3);
    for (enum share share = SHARE_COMPUTING; share <= SHARE_IDLE; share++) {
        double sum = 0, squares = 0, count = 0;
        array_each (index, &stage->members) {
            double off = excess(cluster, &cluster->members.at[*index], share);
            count += !isnan(off);
            sum += isnan(off) ? 0 : off;
            squares += isnan(off) ? 0 : off * off;
        }
        add_real(table, stage->typical[share] + sum / count, 3);
        add_real(table, sqrt(fabs(squares - sum * sum / count) / (count - 1)), 3);
    }
}

static enum step_source source_of_steps(const struct job *job)
{
    bool of_framework = true, marked = true;
    array_each (rank, &job->ranks) {
        if (rank->has_inferred_steps)
            return STEPS_INFERRED;
        of_framework &= rank->has_framework_steps;
        marked &= rank->has_marked_steps;
    }
    return of_framework ? STEPS_OF_FRAMEWORK : marked ? STEPS_MARKED : STEPS_NONE;
}

static void write_verdict(struct cluster_result *result, const struct cluster *cluster)
{
    enum { MOST_EXPLAINED = 10 };
    name_list *verdict = &result->answer.verdict;
    uint32_t count = cluster->members.count, slow = result->slow_ranks.count;
    if (slow)
        say(verdict, "Slow: rank%s %s, of %u.", slow > 1 ? "s" : "",
            list_numbers(&result->slow_ranks), count);
    else if (cluster->stages.count == count)
        array_push(verdict,
                   count > 1
                       ? "No rank has a peer in its pipeline stage, so none can be called slow."
                       : "One rank has no peers to be compared with.");
    else
        say(verdict, "None of %u ranks is slow: no difference from its peers counts at %g%%.",
            count, 100 * cluster->threshold);
    array_each (member, &cluster->members)
        if (causes_of(member) && verdict->count <= MOST_EXPLAINED)
            array_push(verdict, explain(cluster, member));
    if (result->fast_ranks.count)
        say(verdict, "Fast at computing: %s.", list_numbers(&result->fast_ranks));
    if (cluster->stages_from)
        say(verdict, "Ranks are compared within %s, taken from %s.",
            counted(cluster->stages.count, "pipeline stage"), cluster->stages_from);
    if (source_of_steps(cluster->job) == STEPS_INFERRED)
        array_push(verdict, "No step marks: steps were inferred from the repetition of kernels.");
    if (result->missing_ranks.count)
        say(verdict, "Missing from the input: rank%s %s.",
            result->missing_ranks.count > 1 ? "s" : "", list_numbers(&result->missing_ranks));
}

static void add_rank(index_array *ranks, const struct member *member)
{
    if (!ranks->count || *array_last(ranks) != member->rank->number)
        array_push(ranks, (uint32_t)member->rank->number);
}

struct cluster_result analyze_cluster(const struct job *job, double threshold)
{
    struct cluster cluster = {job, .threshold = threshold / 100};
    struct cluster_result result = {.answer.title = "Fast and slow cards",
                                    .missing_ranks = find_missing_ranks(job),
                                    .step_source = step_source_name(source_of_steps(job))};
    struct table *slow_links;
    array_each (rank, &job->ranks)
        array_push(&cluster.members, (struct member){.rank = rank});
    find_stages(&cluster);
    struct table *steps = measure_members(&cluster), *links = compare_links(&cluster, &slow_links);
    compare_arrivals(&cluster);
    struct table *ranks = add_table(
        &result.answer, "ranks", "Ranks, per step",
        "rank,host,device,stage,verdict,cause,computing_us,communication_us,free_us,waiting_us,"
        "computing_diff_percent,arrived_last_percent,delay_us,communication_diff_percent,free_diff_"
        "percent,"
        "waiting_diff_percent,computing_stdev_us,communication_stdev_us,steps");
    ranks->chart = (struct chart){CHART_BARS, 0, 6, 3};
    ranks->columns_shown = 12;
    array_each (member, &cluster.members) {
        judge(&cluster, member);
        add_member(ranks, &cluster, member);
        if (causes_of(member))
            add_rank(&result.slow_ranks, member);
        else if (member->is_fast)
            add_rank(&result.fast_ranks, member);
    }
    struct table *stages =
        add_table(&result.answer, "stages", "Stages: the mean over their ranks",
                  "stage,ranks,step_us,computing_us,computing_stdev_us,communication_us,"
                  "communication_stdev_us,free_us,free_stdev_us");
    array_each (stage, &cluster.stages)
        add_stage(stages, &cluster, stage);
    slow_links->title = "Slow links";
    array_push(&result.answer.tables, slow_links);
    array_push(&result.answer.tables, steps);
    array_push(&result.answer.tables, links);
    write_verdict(&result, &cluster);
    return result;
}
