/* The store as SQLite's virtual tables. */
#pragma once

#include <sqlite3.h>

#include "query/store.h"

/* Gives SQLite's result code. The connection must be used in the store's scope. */
int add_virtual_tables(sqlite3 *connection, struct store *store);
