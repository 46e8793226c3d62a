/* A symbol that recurs at even distances proposes a period. The stretch between two of its
 * occurrences is aligned with the sequence around each of the others. Of the proposals that explain
 * most of the sequence, the outermost with something of its own wins. */
#include "analyze/repetition.h"

#include <math.h>

#include "base/map.h"
#include "base/sort.h"

enum {
    GAPS_SAMPLED = 31,
    MOST_THINNINGS = 3,
    MOST_PROPOSALS = 24,
    MIXED_SKIP = 4, /* symbols that may be passed over on both sides at once */
    CONFIRMING = 3, /* symbols that must agree after a difference */
    MANY_REPEATS = 5,
};

struct proposal {
    const uint32_t *anchors; /* places, ascending */
    uint32_t count, period;
    uint32_t even;   /* gaps between anchors that are near the period */
    uint32_t model;  /* the anchor after which a usual stretch follows */
    bool is_thinned; /* the anchors are only some of the symbol's places */
};

typedef ARRAY(struct proposal) proposal_list;

struct proposals {
    proposal_list list, of_whole_symbols;
    struct map by_count;
    uint32_t sequence_length;
};

static bool is_near(uint32_t gap, uint32_t period)
{
    return (gap > period ? gap - period : period - gap) <= period / 4;
}

struct sampled_gap {
    uint32_t length, anchor;
};

DEFINE_ORDER(gap_is_shorter, struct sampled_gap, a->length < b->length)

static struct sampled_gap median_gap(const uint32_t *anchors, uint32_t count)
{
    struct sampled_gap gaps[GAPS_SAMPLED];
    uint32_t sampled = MIN(count - 1, GAPS_SAMPLED), stride = (count - 1) / sampled;
    for (uint32_t i = 0; i < sampled; i++) {
        /* An even stride could fall in with the period. */
        uint32_t at = (uint32_t)((uint64_t)i * (count - 1) / sampled) + i * i / 3 % stride;
        gaps[i] = (struct sampled_gap){anchors[at + 1] - anchors[at], at};
    }
    sort_run((char *)gaps, sampled, sizeof *gaps, gap_is_shorter);
    return gaps[(sampled - 1) / 2];
}

static uint64_t reach(const struct proposal *proposal)
{
    return (uint64_t)(proposal->even + 1) * proposal->period;
}

static bool is_preferred(const struct proposal *a, const struct proposal *b)
{
    if (!is_near(a->period, b->period))
        return reach(a) > reach(b);
    if (a->even != b->even)
        return a->even > b->even;
    return a->is_thinned != b->is_thinned ? b->is_thinned : a->anchors[0] < b->anchors[0];
}

/* Of the proposals with as many anchors, one stands for all. */
static void offer(struct proposals *proposals, struct proposal proposal)
{
    uint64_t length = proposals->sequence_length;
    if (2 * proposal.even < proposal.count - 1 || 15 * (uint64_t)proposal.period > 8 * length ||
        (proposal.count < MANY_REPEATS && 2 * reach(&proposal) < length))
        return;
    if (!proposal.is_thinned)
        array_push(&proposals->of_whole_symbols, proposal);
    struct proposal *held =
        map_element(&proposals->by_count, proposal.count, &proposals->list, proposal);
    if (is_preferred(&proposal, held))
        *held = proposal;
}

/* A symbol that occurs several times a repeat may still follow a long or a short gap only once. */
// NOLINTNEXTLINE(misc-no-recursion): at most MOST_THINNINGS deep
static void propose(struct proposals *proposals, const uint32_t *anchors, uint32_t count,
                    unsigned thinnings)
{
    if (count < 2)
        return;
    struct sampled_gap usual = median_gap(anchors, count);
    struct proposal proposal = {.anchors = anchors,
                                .count = count,
                                .period = usual.length,
                                .model = usual.anchor,
                                .is_thinned = thinnings > 0};
    index_array after_long = {0}, after_short = {0};
    for (uint32_t i = 1; i < count; i++) {
        uint32_t gap = anchors[i] - anchors[i - 1];
        proposal.even += is_near(gap, usual.length);
        if (thinnings == MOST_THINNINGS)
            continue;
        if (gap > usual.length + usual.length / 16)
            array_push(&after_long, anchors[i]);
        else if (gap < usual.length - usual.length / 16)
            array_push(&after_short, anchors[i]);
    }
    offer(proposals, proposal);
    propose(proposals, after_long.at, after_long.count, thinnings + 1);
    propose(proposals, after_short.at, after_short.count, thinnings + 1);
}

DEFINE_ORDER(reaches_further, struct proposal, reach(a) > reach(b))
DEFINE_ORDER(period_is_shorter, struct proposal, a->period < b->period)

/* Innermost first. */
static struct proposals list_proposals(const struct sequence *sequence, uint32_t *places)
{
    struct proposals proposals = {.sequence_length = sequence->count};
    uint32_t *next = memory_zeroed((size_t)sequence->alphabet + 1, sizeof *next);
    for (uint32_t i = 0; i < sequence->count; i++)
        next[sequence->symbols[i] + 1]++;
    for (uint32_t symbol = 0; symbol < sequence->alphabet; symbol++)
        next[symbol + 1] += next[symbol];
    for (uint32_t i = 0; i < sequence->count; i++)
        places[next[sequence->symbols[i]]++] = i;
    for (uint32_t symbol = 0, first = 0; symbol < sequence->alphabet; first = next[symbol++])
        propose(&proposals, places + first, next[symbol] - first, 0);
    memory_release(next);
    array_sort(&proposals.list, reaches_further);
    proposals.list.count = MIN(proposals.list.count, MOST_PROPOSALS);
    array_sort(&proposals.list, period_is_shorter);
    return proposals;
}

/* Symbols read onwards from `at`, or backwards from the one before it. */
struct sequence_reading {
    const uint32_t *at;
    uint32_t left;
};

enum direction { ONWARDS = 1, BACKWARDS = -1 };

static uint32_t peek(struct sequence_reading reading, uint32_t skip, enum direction direction)
{
    return direction == ONWARDS ? reading.at[skip] : *(reading.at - 1 - skip);
}

static struct sequence_reading skipped(struct sequence_reading reading, uint32_t skip,
                                       enum direction direction)
{
    return (struct sequence_reading){reading.at + (ptrdiff_t)skip * direction, reading.left - skip};
}

struct aligner {
    struct sequence_reading text, pattern;
    enum direction direction;
    uint32_t least_confirming; /* where a reading ends before CONFIRMING have agreed */
};

static bool resume_after(struct aligner *aligner, uint32_t in_text, uint32_t in_pattern)
{
    if (in_text >= aligner->text.left || in_pattern >= aligner->pattern.left)
        return false;
    struct sequence_reading text = skipped(aligner->text, in_text, aligner->direction);
    struct sequence_reading pattern = skipped(aligner->pattern, in_pattern, aligner->direction);
    uint32_t confirming = MIN(CONFIRMING, MIN(text.left, pattern.left));
    if (confirming < aligner->least_confirming)
        return false;
    for (uint32_t i = 0; i < confirming; i++)
        if (peek(text, i, aligner->direction) != peek(pattern, i, aligner->direction))
            return false;
    aligner->text = text;
    aligner->pattern = pattern;
    return true;
}

/* Passes over the smallest difference. The search costs no more than it passes over. */
static bool resume(struct aligner *aligner, uint32_t most)
{
    for (uint32_t skip = 1; skip <= most; skip++) {
        if (resume_after(aligner, skip, 0) || resume_after(aligner, 0, skip) ||
            resume_after(aligner, skip, skip))
            return true;
        for (uint32_t other = 1; skip <= MIXED_SKIP && other < skip; other++)
            if (resume_after(aligner, skip, other) || resume_after(aligner, other, skip))
                return true;
    }
    return false;
}

struct pattern_match {
    uint32_t matched, in_text, in_pattern;
};

static uint32_t count_agreeing(const struct aligner *aligner)
{
    const uint32_t *text = aligner->text.at, *pattern = aligner->pattern.at;
    ptrdiff_t run = 0, most = MIN(aligner->text.left, aligner->pattern.left);
    if (aligner->direction == ONWARDS)
        while (run < most && text[run] == pattern[run])
            run++;
    else
        while (run < most && text[-1 - run] == pattern[-1 - run])
            run++;
    return (uint32_t)run;
}

static struct pattern_match align(struct aligner aligner, uint32_t most_skipped)
{
    const struct aligner start = aligner;
    uint32_t matched = 0;
    do {
        uint32_t run = count_agreeing(&aligner);
        matched += run;
        aligner.text = skipped(aligner.text, run, aligner.direction);
        aligner.pattern = skipped(aligner.pattern, run, aligner.direction);
    } while (aligner.text.left && aligner.pattern.left && resume(&aligner, most_skipped));
    return (struct pattern_match){matched, start.text.left - aligner.text.left,
                                  start.pattern.left - aligner.pattern.left};
}

struct repeat {
    uint32_t start, end, matched;
    bool is_cut_short; /* before the pattern's end */
};

typedef ARRAY(struct repeat) repeat_list;

struct trial {
    const struct sequence *sequence;
    uint32_t *pattern;     /* a usual repeat */
    uint32_t length, head; /* of the pattern, and of its part before the anchor */
    repeat_list repeats;
    uint64_t matched;
};

static uint32_t most_skipped(const struct trial *trial)
{
    return MAX(2, trial->length / 4);
}

/* A repeat starts where the first one does: as far before its anchor as the sequence repeats. */
static void make_pattern(struct trial *trial, const struct proposal *proposal)
{
    const uint32_t *symbols = trial->sequence->symbols, *anchors = proposal->anchors;
    const uint32_t *model = symbols + anchors[proposal->model];
    uint32_t first = 0, length = trial->length = proposal->period;
    while (!is_near(anchors[first + 1] - anchors[first], length))
        first++;
    trial->head = align((struct aligner){.text = {symbols + anchors[first], anchors[first]},
                                         .pattern = {model + length, length - 1},
                                         .direction = BACKWARDS,
                                         .least_confirming = CONFIRMING},
                        MIN(most_skipped(trial), MIXED_SKIP))
                      .in_pattern;
    if (trial->head == length - 1 &&
        anchors[first] >= length) { /* the anchor is not in the first */
        uint32_t start = anchors[first] - trial->head;
        while (start && symbols[start - 1] == symbols[start - 1 + length])
            start--;
        trial->head = (anchors[first] - start) % length;
    }
    trial->pattern = memory_resize(NULL, length, sizeof *trial->pattern);
    for (uint32_t i = 0; i < length; i++)
        trial->pattern[i] = model[(i + length - trial->head) % length];
}

/* The repeat that has the pattern's symbol `head` at `place`, between `least` and `most`. */
static struct repeat repeat_around(const struct trial *trial, uint32_t place, uint32_t head,
                                   uint32_t least, uint32_t most)
{
    const uint32_t *text = trial->sequence->symbols + place, *pattern = trial->pattern + head;
    struct pattern_match before = align((struct aligner){.text = {text, place - least},
                                                         .pattern = {pattern, head},
                                                         .direction = BACKWARDS},
                                        most_skipped(trial));
    struct pattern_match after = align((struct aligner){.text = {text, most - place},
                                                        .pattern = {pattern, trial->length - head},
                                                        .direction = ONWARDS},
                                       most_skipped(trial));
    return (struct repeat){.start = place - before.in_text,
                           .end = place + after.in_text,
                           .matched = before.matched + after.matched,
                           .is_cut_short = head + after.in_pattern < trial->length};
}

static bool is_like(const struct trial *trial, struct repeat repeat)
{
    return 3 * (uint64_t)repeat.matched >= 2 * (uint64_t)trial->length;
}

/* Repeats whose anchor is absent or doubled. Outside the others, only a whole one counts. */
static void fill_up_to(struct trial *trial, uint32_t most, bool only_whole)
{
    for (uint32_t end = array_last(&trial->repeats)->end; end < most;) {
        struct repeat repeat = repeat_around(trial, end, 0, end, most);
        if (only_whole ? repeat.matched < trial->length : !is_like(trial, repeat))
            return;
        array_push(&trial->repeats, repeat);
        end = repeat.end;
    }
}

static void fill_before(struct trial *trial, uint32_t start)
{
    uint32_t length = trial->length, first = start;
    while (first >= length && !memcmp(trial->sequence->symbols + first - length, trial->pattern,
                                      length * sizeof *trial->pattern))
        first -= length;
    for (; first < start; first += length)
        array_push(&trial->repeats,
                   (struct repeat){.start = first, .end = first + length, .matched = length});
}

static struct trial try_proposal(const struct sequence *sequence, const struct proposal *proposal)
{
    struct trial trial = {.sequence = sequence};
    make_pattern(&trial, proposal);
    for (uint32_t i = 0; i < proposal->count; i++) {
        struct repeat repeat =
            repeat_around(&trial, proposal->anchors[i], trial.head,
                          trial.repeats.count ? array_last(&trial.repeats)->end : 0,
                          i + 1 < proposal->count ? proposal->anchors[i + 1] : sequence->count);
        if (!is_like(&trial, repeat))
            continue;
        if (trial.repeats.count)
            fill_up_to(&trial, repeat.start, false);
        else
            fill_before(&trial, repeat.start);
        array_push(&trial.repeats, repeat);
    }
    if (trial.repeats.count)
        fill_up_to(&trial, sequence->count, true);
    /* The capture may have stopped in the last one, or an epilogue may begin as a repeat does. */
    if (trial.repeats.count && array_last(&trial.repeats)->is_cut_short)
        trial.repeats.count--;
    array_each (repeat, &trial.repeats)
        trial.matched += repeat->matched;
    return trial;
}

static double share_of_weight(const struct sequence *sequence, uint32_t start, uint32_t end)
{
    double inside = 0, all = 0;
    for (uint32_t i = 0; i < sequence->count; i++) {
        all += sequence->weights[i];
        inside += i >= start && i < end ? sequence->weights[i] : 0;
    }
    return all > 0 ? inside / all : 1;
}

static uint32_t extent(const struct trial *trial)
{
    return array_last(&trial->repeats)->end - trial->repeats.at[0].start;
}

/* With the unfinished repeat in which the sequence ends, if it does. */
static uint32_t end_of_loop(const struct trial *trial)
{
    uint32_t end = array_last(&trial->repeats)->end, count = trial->sequence->count;
    struct repeat rest = repeat_around(trial, end, 0, end, count);
    return rest.end == count && rest.matched >= 0.9 * (count - end) ? count : end;
}

/* The repeats must be alike, the more so the fewer they are, and be most of the work. */
static bool is_convincing(const struct trial *trial)
{
    uint32_t repeats = trial->repeats.count;
    if (repeats < 2)
        return false;
    double likeness = (double)trial->matched / fmax(extent(trial), (double)repeats * trial->length);
    uint32_t start = trial->repeats.at[0].start, end = end_of_loop(trial);
    double of_count = (double)(end - start) / trial->sequence->count;
    if (likeness < (repeats < MANY_REPEATS ? 0.88 : 0.8))
        return false;
    if (of_count >= 0.9)
        return true;
    double of_weight = share_of_weight(trial->sequence, start, end);
    bool is_plain = repeats > 2 || likeness == 1;
    return (of_count >= (is_plain ? 0.6 : 0.75) && of_weight >= 0.5) ||
           (repeats >= MANY_REPEATS && of_weight >= 0.9);
}

/* Symbols that occur once a repeat. With few repeats, only the very same distance is no chance. */
static uint32_t count_witnesses(const struct trial *trial, const struct proposals *proposals)
{
    uint32_t witnesses = 0;
    array_each (symbol, &proposals->of_whole_symbols)
        witnesses += trial->repeats.count < MANY_REPEATS
                         ? symbol->period == trial->length
                         : is_near(symbol->period, trial->length) &&
                               2 * symbol->even >= trial->repeats.count - 1;
    return witnesses;
}

/* An outer repeat must be more than some inner ones and a stray symbol. A loop of a single symbol
 * is no layer of anything, even if it is set up more than once. */
static bool encloses(const struct trial *outer, const struct trial *inner,
                     const struct proposals *proposals)
{
    uint32_t start = outer->repeats.at[0].start, end = array_last(&outer->repeats)->end;
    double repeats = outer->repeats.count, matched = (double)outer->matched, own = matched;
    array_each (repeat, &inner->repeats)
        if (repeat->end > start && repeat->start < end)
            own -= (double)repeat->matched * (MIN(repeat->end, end) - MAX(repeat->start, start)) /
                   (repeat->end - repeat->start);
    if (inner->length == 1 && own < 0.05 * matched)
        return false;
    double differences = (end - start - matched) + (repeats * outer->length - matched);
    return count_witnesses(outer, proposals) > 1 ||
           own - 2 * differences >= repeats * fmin(2, 0.1 * outer->length);
}

static bool is_better(const struct trial *trial, const struct trial *best,
                      const struct proposals *proposals)
{
    if (!best->repeats.count)
        return true;
    if (2 * (uint64_t)trial->length >= 3 * (uint64_t)best->length)
        return encloses(trial, best, proposals);
    return trial->repeats.count != best->repeats.count ? trial->repeats.count > best->repeats.count
                                                       : trial->matched > best->matched;
}

static void release_trial(struct trial *trial)
{
    memory_release(trial->pattern);
    array_release(&trial->repeats);
}

struct repetition find_repetition(const struct sequence *sequence)
{
    uint32_t *places = memory_resize(NULL, sequence->count, sizeof *places);
    struct proposals proposals = list_proposals(sequence, places);
    struct trial best = {0};
    array_each (proposal, &proposals.list) {
        struct trial trial = try_proposal(sequence, proposal);
        if (is_convincing(&trial) && is_better(&trial, &best, &proposals)) {
            release_trial(&best);
            best = trial;
        } else {
            release_trial(&trial);
        }
    }
    struct repetition repetition = {.length = best.length};
    array_each (repeat, &best.repeats) {
        uint32_t end = repeat == array_last(&best.repeats) ? repeat->end : repeat[1].start;
        array_push(&repetition.bounds, repeat->start);
        repetition.irregular +=
            repeat->matched != best.length || end - repeat->start != best.length;
    }
    if (best.repeats.count)
        array_push(&repetition.bounds, array_last(&best.repeats)->end);
    release_trial(&best);
    memory_release(places);
    return repetition;
}
