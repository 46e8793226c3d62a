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
    if (!usually_last || member->does_unlike_work || member->causes[CAUSE_COMPUTE] ||
        member->causes[CAUSE_HOST])
        return;
    /* A rank behind slower links is last too, so its own times must explain the delay. */
    if (member->delay_us > least && 2 * (computing + idle) > member->delay_us)
        member->causes[computing > idle ? CAUSE_COMPUTE : CAUSE_HOST] = true;
    else if (!member->steps &&
             member->delay_us > cluster->threshold * time_in_collectives(member->rank))
        member->causes[CAUSE_UNEXPLAINED] = true;
}

/* By its times, or failing those by when it came to collectives. */
static bool is_compared(const struct cluster *cluster, const struct member *member)
{
    const struct stage *stage = &cluster->stages.at[member->stage];
    return member->steps ? stage->comparable > 1 : !stage->comparable && member->collectives > 0;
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

static bool shares_number(const struct job *job, const struct rank *rank)
{
    return (rank > job->ranks.at && rank[-1].number == rank->number) ||
           (rank < array_last(&job->ranks) && rank[1].number == rank->number);
}

static const char *explain(const struct cluster *cluster, const struct member *member)
{
    const struct stage *stage = &cluster->stages.at[member->stage];
    const struct rank *rank = member->rank;
    struct buffer text = {0};
    put_format(&text, "Rank %" PRId64, rank->number);
    if (rank->host != TEXT_NA)
        put_format(&text, " on %s", text_of(cluster->job->texts, rank->host));
    if (shares_number(cluster->job, rank) && rank->device >= 0)
        put_format(&text, ", device %" PRId64, rank->device);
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
    add_text(table, causes                                            ? "slow"
                    : member->is_fast                                 ? "fast"
                    : !member->steps || !is_compared(cluster, member) ? "not compared"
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
    add_integer(table, member->set_aside);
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

static void add_rank(index_array *ranks, const struct member *member)
{
    if (!ranks->count || *array_last(ranks) != member->rank->number)
        array_push(ranks, (uint32_t)member->rank->number);
}

static uint32_t count_compared(const struct cluster *cluster)
{
    uint32_t count = 0;
    array_each (member, &cluster->members)
        count += is_compared(cluster, member);
    return count;
}

static void write_headline(struct cluster_result *result, const struct cluster *cluster)
{
    const rank_list *ranks = &cluster->job->ranks;
    name_list *verdict = &result->answer.verdict;
    uint32_t count = cluster->members.count, compared = count_compared(cluster);
    if (shares_no_job(cluster->job))
        say_caveat(&result->answer,
                   "These %u captures, from %s to %s, share no job, so they are not "
                   "compared as ranks. Give the folder of one job, or use msprof-parse "
                   "bench or summary.",
                   ranks->count, ranks->at[0].label, array_last(ranks)->label);
    else if (result->slow_ranks.count)
        say(verdict, "Slow: %s, of %u.", name_ranks(&result->slow_ranks), count);
    else if (compared)
        say(verdict, "None of %u ranks is slow: no difference from its peers counts at %g%%.",
            compared, 100 * cluster->threshold);
    else
        add_caveat(&result->answer,
                   count == 1 ? "One rank has no peers to be compared with."
                   : cluster->stages.count == count
                       ? "No rank has a peer in its pipeline stage, so none can be called slow."
                       : "No two ranks can be compared, so none can be called slow.");
}

static void tell_uncompared(struct answer *answer, const struct cluster *cluster)
{
    enum { UNLIKE, UNTIMED, ALONE, REASONS };
    static const char *const WHY[REASONS] = {
        [UNLIKE] = "another amount of work than its peers, and no like steps to divide by",
        [UNTIMED] = "no times to put beside its peers'",
        [ALONE] = "no peer that does the same work"};
    index_array ranks[REASONS] = {0};
    array_each (member, &cluster->members)
        if (!is_compared(cluster, member))
            add_rank(&ranks[member->does_unlike_work ? UNLIKE
                            : member->steps          ? ALONE
                                                     : UNTIMED],
                     member);
    for (size_t i = 0; i < REASONS; i++)
        if (ranks[i].count && (i != ALONE || count_compared(cluster)))
            leave_out(answer, format_text("%s, %swith %s", name_ranks(&ranks[i]),
                                          ranks[i].count > 1 ? "each " : "", WHY[i]));
}

static void tell_steps(struct answer *answer, const struct cluster *cluster)
{
    uint32_t fewest = UINT32_MAX, most = 0, set_aside = 0;
    bool inferred = false;
    array_each (member, &cluster->members) {
        if (!cluster->stages.at[member->stage].by_step || !is_compared(cluster, member))
            continue;
        fewest = MIN(fewest, member->rank->steps.count);
        most = MAX(most, member->rank->steps.count);
        set_aside += member->set_aside;
        inferred |= member->rank->has_inferred_steps;
    }
    if (fewest < most)
        say_caveat(answer, "Unequal counts: the ranks have %u to %u %s.", fewest, most,
                   inferred ? "inferred iterations, and are compared per iteration"
                            : "steps, and are compared on those that peers share");
    else if (inferred)
        say(&answer->verdict,
            "There are no step marks, so ranks are compared per inferred iteration.");
    if (set_aside)
        say_caveat(answer, "Set aside as warm-up or outliers: %s, over all ranks.",
                   counted(set_aside, "step"));
}

static void write_verdict(struct cluster_result *result, const struct cluster *cluster)
{
    enum { MOST_EXPLAINED = 10 };
    struct answer *answer = &result->answer;
    name_list *verdict = &answer->verdict;
    bool has_replicas = false;
    write_headline(result, cluster);
    array_each (member, &cluster->members) {
        has_replicas |= shares_number(cluster->job, member->rank);
        if (causes_of(member) && verdict->count <= MOST_EXPLAINED)
            array_push(verdict, explain(cluster, member));
    }
    if (result->fast_ranks.count)
        say(verdict, "Fast at computing: %s.", list_numbers(&result->fast_ranks));
    if (cluster->stages_from)
        say(verdict, "Ranks are compared within %s, taken from %s.",
            counted(cluster->stages.count, "pipeline stage"), cluster->stages_from);
    if (has_replicas)
        array_push(verdict,
                   "Some cards have the same rank, and are told apart by host and device.");
    if (result->missing_ranks.count)
        say_caveat(answer, "Missing from the input: %s.", name_ranks(&result->missing_ranks));
    tell_uncompared(answer, cluster);
    tell_steps(answer, cluster);
    array_each (phrase, &cluster->job->left_out)
        leave_out(answer, *phrase);
    array_each (remark, &cluster->job->remarks)
        say(verdict, "Note: %s.", *remark);
}

static enum gate_outcome decide(const struct cluster_result *result, const struct cluster *cluster)
{
    uint32_t compared = count_compared(cluster);
    bool is_whole = compared == cluster->members.count && !result->missing_ranks.count &&
                    !cluster->job->is_incomplete;
    return result->slow_ranks.count ? GATE_FAILED
           : !compared              ? GATE_NOT_JUDGED
           : is_whole               ? GATE_PASSED
                                    : GATE_INCOMPLETE;
}

struct cluster_result analyze_cluster(const struct job *job, double threshold)
{
    struct cluster cluster = {job, .threshold = threshold / 100};
    struct cluster_result result = {.answer.title = "Fast and slow cards",
                                    .step_source = step_source_name(source_of_steps(job))};
    struct table *slow_links;
    if (!shares_no_job(job)) {
        result.missing_ranks = find_missing_ranks(job);
        array_each (rank, &job->ranks)
            array_push(&cluster.members, (struct member){.rank = rank});
    }
    find_stages(&cluster);
    find_like_work(&cluster);
    struct table *steps = measure_members(&cluster), *links = compare_links(&cluster, &slow_links);
    compare_arrivals(&cluster);
    struct table *ranks = add_table(
        &result.answer, "ranks", "Ranks, per step",
        "rank,host,device,stage,verdict,cause,computing_us,communication_us,free_us,waiting_us,"
        "computing_diff_percent,arrived_last_percent,delay_us,communication_diff_percent,free_diff_"
        "percent,"
        "waiting_diff_percent,computing_stdev_us,communication_stdev_us,steps,steps_set_aside");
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
    result.as_gate = decide(&result, &cluster);
    return result;
}
