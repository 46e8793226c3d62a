/* An exported file of any format as rows of named values, so that one comparison serves them all.
 */
#pragma once

#include "base/intern.h"
#include "base/names.h"
#include "base/time.h"

enum datum_type {
    DATUM_TEXT,
    DATUM_NUMBER,
    DATUM_INSTANT,      /* on the clock of the row's device, or the host's if it has none */
    DATUM_HOST_INSTANT, /* stands for the id of a call or a flow */
    DATUM_LENGTH,       /* an end, as nanoseconds after the row's start */
};

/* N/A, null and an empty text are not stored. */
struct datum {
    union {
        int64_t whole; /* for a text, its id */
        double real;
    };
    unsigned column : 24, type : 4, decimals : 4;
} __attribute__((packed, aligned(4)));

enum { ON_HOST = -1 };

struct data_row {
    instant time; /* the first one in it, or 0 */
    uint32_t first, count;
    uint32_t part; /* a text: its layer or table; "" in a file that has only one part */
    int32_t device;
};

enum column_role { ROLE_PLAIN, ROLE_ID, ROLE_DEVICE, ROLE_INSTANT, ROLE_END };

struct data_column {
    const char *key;   /* in lower case, without blanks and underscores */
    const char *shown; /* as it was first spelled */
    enum column_role role;
};

/* Shared by the two sides, so that equal texts and columns have equal numbers. */
struct lexicon {
    struct interner texts, spellings, keys;
    index_array column_of_spelling;
    ARRAY(struct data_column) columns;
};

struct dataset {
    struct lexicon *lexicon;
    ARRAY(struct data_row) rows;
    ARRAY(struct datum) data;
    struct map declared; /* part and column, for the columns of a header, which may be all N/A */
    bool in_nanoseconds; /* its times; otherwise microseconds */
    const char *problem; /* the first reason why it was not read whole */
};

/* `globs` are between bars. */
bool matches_any(const char *globs, const char *text);

uint32_t lexicon_column(struct lexicon *lexicon, const char *spelling);
/* The columns of a header, with older names taken for today's. */
index_array declare_columns(struct dataset *set, uint32_t part, const name_list *header);

void begin_data_row(struct dataset *set, uint32_t part, int32_t device);
/* Both add to the last row. The first tells the type by the column and the text. */
void add_spelled(struct dataset *set, uint32_t column, const char *text);
void add_datum(struct dataset *set, uint32_t column, enum datum_type type, int64_t value);
void note_unread(struct dataset *set, const char *problem);
void release_dataset(struct dataset *set);

#define datum_each(item, set, row)                                                                 \
    for (struct datum *item = (set)->data.at + (row)->first;                                       \
         item != (set)->data.at + (row)->first + (row)->count; item++)

/* NULL if the row has no value there. */
const struct datum *datum_in(const struct dataset *set, const struct data_row *row,
                             uint32_t column);
const struct datum *datum_named(const struct dataset *set, const struct data_row *row,
                                const char *key);
/* These take NULL: "" for anything but a text, and NAN for anything but a number. */
const char *datum_text(const struct lexicon *lexicon, const struct datum *datum);
double datum_number(const struct datum *datum);
