/* A table's rows as the cells of a grid on a page. */
#pragma once

#include "report/page.h"

struct grid {
    const char *type, *title;
    const char *down, *across; /* two columns of whole numbers */
    const char *values;        /* columns, separated by commas */
};

/* A large table loses whole columns of the grid, evenly. An empty one adds nothing. */
void add_grid_view(struct page *page, const struct table *table, const struct grid *grid);
