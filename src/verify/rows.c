#include "verify/rows.h"

#include <ctype.h>
#include <fnmatch.h>
#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/texts.h"
#include "io/timeline_event.h"

enum { MOST_COLUMNS = 1 << 16, MOST_IN_A_ROW = 1024, EXACT_DIGITS = 15 };

static const char INSTANTS[] =
    "ts|timestamp*|*starttime*|taskstart(us)|startns|*endtime*|allocationtime*|*releasetime*|"
    "fpstart*|bpend*|iterationend*|reducestart*";

static const struct {
    const char *older, *key;
} RENAMED[] = {{"blockdim", "Block Num"}, {"mixblockdim", "Mix Block Num"}};

bool matches_any(const char *globs, const char *text)
{
    for (char glob[64]; *globs; globs += *globs == '|') {
        size_t size = strcspn(globs, "|"), kept = MIN(size, sizeof glob - 1);
        memcpy(glob, globs, kept);
        glob[kept] = '\0';
        if (fnmatch(glob, text, 0) == 0)
            return true;
        globs += size;
    }
    return false;
}

static enum column_role role_of(const char *key)
{
    return same_text(key, "deviceid")               ? ROLE_DEVICE
           : matches_any("endns|taskstop(us)", key) ? ROLE_END
           : matches_any(INSTANTS, key)             ? ROLE_INSTANT
           : matches_any("*id|task|apiname", key)   ? ROLE_ID
                                                    : ROLE_PLAIN;
}

uint32_t lexicon_column(struct lexicon *lexicon, const char *spelling)
{
    uint32_t spelled = intern_text(&lexicon->spellings, spelling);
    if (spelled < lexicon->column_of_spelling.count)
        return lexicon->column_of_spelling.at[spelled];
    char *key = format_text("%s", spelling), *end = key;
    for (const char *at = spelling; *at; at++)
        if (*at != ' ' && *at != '_')
            *end++ = (char)tolower((unsigned char)*at);
    *end = '\0';
    uint32_t column = intern_text(&lexicon->keys, key);
    if (column == lexicon->columns.count)
        array_push(&lexicon->columns,
                   (struct data_column){key, interned(&lexicon->spellings, spelled), role_of(key)});
    array_push(&lexicon->column_of_spelling, column);
    return column;
}

index_array declare_columns(struct dataset *set, uint32_t part, const name_list *header)
{
    struct lexicon *lexicon = set->lexicon;
    index_array columns = {0};
    struct map times_of_column = {0};
    array_each (name, header) { /* step_trace has the same headings for each reduction */
        uint32_t column = lexicon_column(lexicon, *name);
        uint32_t times = map_get_or_put(&times_of_column, column, 0) + 1;
        map_put(&times_of_column, column, times);
        array_push(&columns, times == 1
                                 ? column
                                 : lexicon_column(lexicon, format_text("%s #%u", *name, times)));
    }
    for (size_t i = 0; i < COUNT_OF(RENAMED); i++) {
        uint32_t todays = lexicon_column(lexicon, RENAMED[i].key);
        bool has_todays = array_find(column, &columns, *column == todays);
        array_each (column, &columns)
            if (!has_todays && same_text(lexicon->columns.at[*column].key, RENAMED[i].older))
                *column = todays;
    }
    array_each (column, &columns)
        map_put(&set->declared, pair_key(part, *column), 0);
    return columns;
}

void note_unread(struct dataset *set, const char *problem)
{
    if (!set->problem)
        set->problem = problem;
}

void begin_data_row(struct dataset *set, uint32_t part, int32_t device)
{
    array_push(&set->rows,
               (struct data_row){.first = set->data.count, .part = part, .device = device});
}

static void append(struct dataset *set, uint32_t column, struct datum datum)
{
    struct data_row *row = array_last(&set->rows);
    if (column >= MOST_COLUMNS || row->count >= MOST_IN_A_ROW) {
        note_unread(set, "it has more columns than any export");
        return;
    }
    datum.column = column & (MOST_COLUMNS - 1);
    array_push(&set->data, datum);
    row->count++;
    if (datum.type == DATUM_INSTANT && !row->time)
        row->time = datum.whole;
}

void add_datum(struct dataset *set, uint32_t column, enum datum_type type, int64_t value)
{
    append(set, column, (struct datum){.whole = value, .type = type & 0xF});
}

/* NO_INSTANT unless the text is a time. Of databases, only the analyses' have microseconds. */
static instant instant_spelled(const struct dataset *set, const struct data_column *column,
                               const char *text)
{
    if (!set->in_nanoseconds || same_text(column->key, "starttimestamp"))
        return parse_event_time(text);
    uint64_t whole = whole_or(text, UINT64_MAX);
    return whole <= INT64_MAX / 2 ? (instant)whole : NO_INSTANT;
}

static bool add_if_time(struct dataset *set, uint32_t column, const char *text, size_t digits)
{
    const struct data_column *about = &set->lexicon->columns.at[column];
    bool looks_like_one = digits == EXACT_DIGITS + 1 && text[digits] == '.';
    if (about->role != ROLE_INSTANT && about->role != ROLE_END && !looks_like_one)
        return false;
    instant time = instant_spelled(set, about, text), start = array_last(&set->rows)->time;
    if (time == NO_INSTANT)
        return false;
    if (about->role == ROLE_END && start)
        add_datum(set, column, DATUM_LENGTH, time - start);
    else
        add_datum(set, column, DATUM_INSTANT, time);
    return true;
}

void add_spelled(struct dataset *set, uint32_t column, const char *text)
{
    static const char DIGITS[] = "0123456789";
    if (!*text || same_text(text, "N/A"))
        return;
    size_t sign = *text == '-', digits = strspn(text + sign, DIGITS);
    const char *after = text + sign + digits;
    enum column_role role = set->lexicon->columns.at[column].role;
    double number = 0;
    if (digits && add_if_time(set, column, text, digits))
        return;
    /* A double would take two long ids for one. */
    if (!digits || (digits > EXACT_DIGITS && !*after && role == ROLE_ID) ||
        !parse_real(text, &number)) {
        add_datum(set, column, DATUM_TEXT, intern_text(&set->lexicon->texts, text));
        return;
    }
    if (role == ROLE_DEVICE && number >= 0 && number <= INT16_MAX)
        array_last(&set->rows)->device = (int32_t)number;
    size_t decimals = *after == '.' ? strspn(after + 1, DIGITS) : 0;
    append(
        set, column,
        (struct datum){.real = number, .type = DATUM_NUMBER, .decimals = MIN(decimals, 15) & 0xF});
}

void release_dataset(struct dataset *set)
{
    array_release(&set->rows);
    array_release(&set->data);
    map_release(&set->declared);
}

const struct datum *datum_in(const struct dataset *set, const struct data_row *row, uint32_t column)
{
    datum_each (datum, set, row)
        if (datum->column == column)
            return datum;
    return NULL;
}

const struct datum *datum_named(const struct dataset *set, const struct data_row *row,
                                const char *key)
{
    return datum_in(set, row, find_interned(&set->lexicon->keys, key, strlen(key)));
}

const char *datum_text(const struct lexicon *lexicon, const struct datum *datum)
{
    return datum && datum->type == DATUM_TEXT ? interned(&lexicon->texts, (uint32_t)datum->whole)
                                              : "";
}

double datum_number(const struct datum *datum)
{
    return datum && datum->type == DATUM_NUMBER ? datum->real : NAN;
}
