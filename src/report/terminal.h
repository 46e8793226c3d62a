/* Tables as aligned text. Their columns are JSON keys such as total_us, shown as "total (us)". */
#pragma once

#include "base/buffer.h"
#include "base/table.h"

const char *column_heading(const char *key);

struct screen {
    size_t most_rows;
    size_t width;  /* the widest text is shortened to fit; 0 for no limit */
    bool is_brief; /* only the table's columns_shown */
};

static inline uint32_t columns_on(const struct table *table, struct screen screen)
{
    return screen.is_brief && table->columns_shown ? table->columns_shown : table->columns.count;
}

void put_terminal_table(struct buffer *out, const struct table *table, struct screen screen);
/* One row, a line for each column. */
void put_terminal_record(struct buffer *out, const struct table *table, size_t row);
