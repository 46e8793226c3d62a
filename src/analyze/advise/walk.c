#include "analyze/advise/walk.h"

#include "analyze/advise/rule.h"

enum { MOST_GLUE = 8, MOST_NAMED = 12, LEAST_REPEATS = 4 };

static bool take(const struct ledger *ledger, struct ledger_run **end, int direction,
                 unsigned roles, unsigned most_glue)
{
    const struct ledger_run *edge = direction > 0 ? array_last(&ledger->runs) : ledger->runs.at;
    struct ledger_run *run = *end;
    for (unsigned glue = 0; glue <= most_glue && run != edge; glue++) {
        run += direction;
        if (run->stream != (*end)->stream || run->is_taken)
            return false;
        if (run->role & roles) {
            *end = run;
            return true;
        }
        if (!(run->role & ROLES_OF_GLUE))
            return false;
    }
    return false;
}

bool take_next(struct kernel_walk *walk, unsigned roles)
{
    return take(walk->ledger, &walk->last, 1, roles, MOST_GLUE);
}

bool take_previous(struct kernel_walk *walk, unsigned roles)
{
    return take(walk->ledger, &walk->first, -1, roles, MOST_GLUE);
}

bool take_adjacent_next(struct kernel_walk *walk, unsigned roles)
{
    return take(walk->ledger, &walk->last, 1, roles, 0);
}

bool take_adjacent_previous(struct kernel_walk *walk, unsigned roles)
{
    return take(walk->ledger, &walk->first, -1, roles, 0);
}

bool walk_holds(const struct kernel_walk *walk, unsigned roles)
{
    for (const struct ledger_run *run = walk->first; run <= walk->last; run++)
        if (run->role & roles)
            return true;
    return false;
}

static const char *describe(const struct ledger *ledger, const struct tally *tally,
                            const struct kernel_walk *example)
{
    struct buffer types = {0};
    for (const struct ledger_run *run = example->first; run <= example->last; run++) {
        if (run - example->first == MOST_NAMED) {
            put_format(&types, " and %td more", example->last - run + 1);
            break;
        }
        put_format(&types, "%s%s", types.size ? ", " : "", type_of_run(ledger, run));
    }
    return format_text("%s, %s %s, %s.", counted((double)tally->count, "sequence"),
                       tally->count == 1 ? "of" : "such as", buffer_text(&types),
                       kernel_time_taken(ledger, tally));
}

static bool matches(struct kernel_walk *walk, const struct ledger *ledger, struct ledger_run *run,
                    const struct advice_rule *rule)
{
    if (!(run->role & rule->roles) || run->is_taken)
        return false;
    *walk = (struct kernel_walk){ledger, run, run, NULL};
    return rule->match(walk);
}

const char *claim_sequences(struct ledger *ledger, struct tally *tally)
{
    struct kernel_walk walk, example = {0};
    if (!(ledger->roles & tally->rule->roles))
        return NULL;
    array_each (run, &ledger->runs) {
        if (!matches(&walk, ledger, run, tally->rule))
            continue;
        claim_runs(ledger, tally, walk.first, walk.last, walk.result, 1);
        example = example.first ? example : walk;
    }
    return example.first ? describe(ledger, tally, &example) : NULL;
}

/* In one pass through a model, what repeats is the layer. */
static bool steps_are_layers(const struct ledger *ledger)
{
    uint32_t attentions = 0;
    if (ledger->device->step_source != STEPS_INFERRED)
        return false;
    array_each (run, &ledger->runs)
        attentions += run->role == ROLE_ATTENTION || run->role == ROLE_SOFTMAX;
    return attentions >= ledger->steps && attentions < 2 * ledger->steps;
}

const char *claim_repeats(struct ledger *ledger, struct tally *tally)
{
    struct recurrence {
        struct kernel_walk walk;
        uint32_t group;
        bool is_first;
    };
    ARRAY(struct recurrence) repeats = {0};
    index_array sizes = {0};
    struct map groups = {0};
    struct kernel_walk walk, example = {0};
    if (!(ledger->roles & tally->rule->roles))
        return NULL;
    bool by_step = !steps_are_layers(ledger);
    array_each (run, &ledger->runs) {
        if ((repeats.count && run <= array_last(&repeats)->walk.last) ||
            !matches(&walk, ledger, run, tally->rule))
            continue;
        uint64_t key = pair_key(by_step ? task_of_run(ledger, run)->step : 0,
                                kernel_of_run(ledger, run)->inputs);
        uint32_t *size = map_element(&groups, key, &sizes, 0);
        array_push(&repeats, (struct recurrence){walk, array_index(&sizes, size), !*size});
        ++*size;
    }
    array_each (repeat, &repeats) {
        if (sizes.at[repeat->group] < LEAST_REPEATS)
            continue;
        claim_runs(ledger, tally, repeat->walk.first, repeat->walk.last, NULL, !repeat->is_first);
        example = example.first ? example : repeat->walk;
    }
    return !example.first
               ? NULL
               : format_text("%s %s", describe(ledger, tally, &example),
                             profile_has(ledger->profile, HAS_SHAPES)
                                 ? "Their shapes repeat; their values are not recorded."
                                 : "Without shapes, it is assumed that their results are equal.");
}
