#include "verify/findings.h"

#include "base/number.h"
#include "base/texts.h"
#include "verify/privacy.h"

struct verification empty_verification(void)
{
    static const struct {
        const char *name, *title, *columns;
    } TABLES[] = {{"outputs", "Rows compared", "capture,output,agree,known,unknown"},
                  {"unknown", "The first differences that are not known",
                   "capture,output,row,column,cann,ours"},
                  {"known", "Known differences", "capture,output,rows,cause"},
                  {"not_compared", "Not compared", "capture,output,reason"}};
    struct verification result = {0};
    for (size_t i = 0; i < VERIFY_TABLES; i++) {
        result.tables[i] = table_create(TABLES[i].name, TABLES[i].columns);
        result.tables[i]->title = TABLES[i].title;
    }
    return result;
}

static struct table *begin_entry(struct verification *result, enum verify_table which,
                                 const char *capture, const char *output)
{
    add_text(result->tables[which], capture);
    add_text(result->tables[which], output ? output : "all");
    return result->tables[which];
}

void add_skipped(struct verification *result, const char *capture, const char *output,
                 const char *reason)
{
    add_text(begin_entry(result, VERIFY_SKIPPED, capture, output), reason);
}

void report_skipped(const struct reporter *reporter, const char *output, const char *reason)
{
    add_skipped(reporter->result, reporter->label, output, reason);
}

static const char *spell_datum(const struct reporter *reporter, const struct dataset *set,
                               const struct data_row *row, const struct datum *datum)
{
    struct buffer text = {0};
    if (!datum || (datum->type == DATUM_HOST_INSTANT && !datum->whole))
        return "N/A";
    if (datum->type == DATUM_TEXT)
        return disclosed(&reporter->private, datum_text(set->lexicon, datum));
    int64_t time = datum->type == DATUM_LENGTH ? row->time + datum->whole : datum->whole;
    if (datum->type == DATUM_NUMBER)
        put_fixed(&text, datum->real, MIN(datum->decimals, 6U));
    else if (set->in_nanoseconds)
        put_signed(&text, time);
    else
        put_thousandths(&text, time);
    return buffer_text(&text);
}

/* Enough to find it by: its name, its task and its time. */
static const char *describe_row(const struct reporter *reporter, const struct dataset *set,
                                const struct data_row *row)
{
    struct buffer text = {0};
    bool has_time = false;
    datum_each (datum, set, row) {
        const char *key = set->lexicon->columns.at[datum->column].key;
        bool is_time = datum->type == DATUM_INSTANT && !has_time;
        const char *lead = is_time                      ? "at "
                           : same_text(key, "taskid")   ? "task "
                           : same_text(key, "streamid") ? "stream "
                           : same_text(key, "step")     ? "step "
                           : matches_any("*name|optype|entry|component|metric|mode", key) ? ""
                                                                                          : NULL;
        has_time |= is_time;
        if (lead)
            put_format(&text, "%s%s%s", text.size ? ", " : "", lead,
                       spell_datum(reporter, set, row, datum));
    }
    return buffer_text(&text);
}

static void add_unknown(const struct reporter *reporter, const char *output,
                        const struct dataset *theirs, const struct dataset *ours,
                        const struct unknown_difference *found)
{
    struct table *table = begin_entry(reporter->result, VERIFY_UNKNOWN, reporter->label, output);
    add_text(table, found->theirs ? describe_row(reporter, theirs, found->theirs)
                                  : describe_row(reporter, ours, found->ours));
    if (!found->theirs || !found->ours) {
        add_text(table, "(the row)");
        add_text(table, found->theirs ? "present" : "absent");
        add_text(table, found->ours ? "present" : "absent");
        return;
    }
    add_text(table, disclosed(&reporter->private, ours->lexicon->columns.at[found->column].shown));
    add_text(table, spell_datum(reporter, theirs, found->theirs,
                                datum_in(theirs, found->theirs, found->column)));
    add_text(table,
             spell_datum(reporter, ours, found->ours, datum_in(ours, found->ours, found->column)));
}

const char *disclosed_list(const struct reporter *reporter, const name_list *names)
{
    enum { MOST_LISTED = 40 };
    struct buffer text = {0};
    for (uint32_t i = 0; i < MIN(names->count, MOST_LISTED); i++)
        put_format(&text, "%s%s", i ? ", " : "", disclosed(&reporter->private, names->at[i]));
    put_text(&text, names->count > MOST_LISTED ? ", ..." : "");
    return buffer_text(&text);
}

void report_outcome(const struct reporter *reporter, const char *output,
                    const struct dataset *theirs, const struct dataset *ours,
                    const struct part_outcome *outcome)
{
    struct verification *result = reporter->result;
    const char *label = reporter->label;
    if (outcome->obstacle) {
        report_skipped(reporter, output, outcome->obstacle);
        result->has_unread = true;
        return;
    }
    struct table *table = begin_entry(result, VERIFY_OUTPUTS, label, output);
    add_integer(table, (int64_t)outcome->agreeing);
    add_integer(table, (int64_t)outcome->known);
    add_integer(table, (int64_t)outcome->unknown);
    result->agreeing += outcome->agreeing;
    result->known += outcome->known;
    result->unknown += outcome->unknown;
    array_each (known, &outcome->causes) {
        table = begin_entry(result, VERIFY_KNOWN, label, output);
        add_integer(table, (int64_t)known->rows);
        add_text(table, known->cause);
    }
    array_each (found, &outcome->first_unknown)
        add_unknown(reporter, output, theirs, ours, found);
    if (outcome->their_columns.count)
        report_skipped(reporter, output,
                       format_text("columns that we do not write: %s",
                                   disclosed_list(reporter, &outcome->their_columns)));
}
