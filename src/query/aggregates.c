#include "query/aggregates.h"

#include <math.h>

#include "base/sort.h"

/* False for NULL, which is left out, and after an error for what is no number. */
static bool number_in(sqlite3_context *context, sqlite3_value *value, double *number)
{
    int type = sqlite3_value_numeric_type(value);
    *number = sqlite3_value_double(value);
    if (type == SQLITE_TEXT || type == SQLITE_BLOB)
        sqlite3_result_error(context, "median, percentile and stddev take numbers, not text", -1);
    return type == SQLITE_INTEGER || type == SQLITE_FLOAT;
}

static void *state_of(sqlite3_context *context, int size)
{
    void *state = sqlite3_aggregate_context(context, size);
    if (!state)
        sqlite3_result_error_nomem(context);
    return state;
}

/* The values are sorted when they are first asked about, and then kept so for a moving window. */
struct quantile_state {
    double *values, percent;
    size_t count, capacity;
    bool is_sorted;
};

static void sort_values(void *argument)
{
    struct quantile_state *state = argument;
    sort_items(state->values, state->count, sizeof *state->values, real_before);
}

static bool ensure_sorted(sqlite3_context *context, struct quantile_state *state)
{
    /* A scope of its own, as nothing may jump out through SQLite. */
    if (!state->is_sorted && scope_run(scope_current(), sort_values, state) != OUTCOME_DONE) {
        sqlite3_result_error_nomem(context);
        return false;
    }
    return state->is_sorted = true;
}

static size_t count_up_to(const struct quantile_state *state, double value)
{
    return sort_rank((const char *)state->values, state->count, sizeof value, &value, real_before);
}

static void add_to_quantile(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    struct quantile_state *state = state_of(context, sizeof *state);
    double value, percent = 50;
    if (!state)
        return;
    if (count > 1 && (!number_in(context, arguments[1], &percent) || percent < 0 || percent > 100 ||
                      (state->count && percent != state->percent))) {
        sqlite3_result_error(context, "percentile takes one percentage, from 0 to 100", -1);
        return;
    }
    if (!number_in(context, arguments[0], &value))
        return;
    if (state->count == state->capacity) {
        size_t capacity = 2 * state->capacity + 16;
        double *values = sqlite3_realloc64(state->values, capacity * sizeof *values);
        if (!values) {
            sqlite3_result_error_nomem(context);
            return;
        }
        state->values = values;
        state->capacity = capacity;
    }
    size_t place = state->is_sorted ? count_up_to(state, value) : state->count;
    memmove(&state->values[place + 1], &state->values[place],
            (state->count++ - place) * sizeof value);
    state->values[place] = value;
    state->percent = percent;
}

static void remove_from_quantile(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    struct quantile_state *state = state_of(context, sizeof *state);
    double value;
    (void)count;
    if (!state || !number_in(context, arguments[0], &value) || !ensure_sorted(context, state))
        return;
    size_t after = count_up_to(state, value);
    if (after)
        memmove(&state->values[after - 1], &state->values[after],
                (state->count-- - after) * sizeof value);
}

/* Between the two nearest values, as `summary`, spreadsheets and numpy do. */
static void give_quantile(sqlite3_context *context)
{
    struct quantile_state *state = sqlite3_aggregate_context(context, 0);
    if (!state || !state->count || !ensure_sorted(context, state))
        return;
    double place = state->percent / 100 * (double)(state->count - 1), beyond = place - floor(place);
    const double *below = &state->values[(size_t)place];
    sqlite3_result_double(context,
                          beyond > 0 ? below[0] + beyond * (below[1] - below[0]) : below[0]);
}

static void end_quantile(sqlite3_context *context)
{
    struct quantile_state *state = sqlite3_aggregate_context(context, 0);
    give_quantile(context);
    sqlite3_free(state ? state->values : NULL);
}

/* Welford's method, which keeps a small spread of large numbers exact. */
struct deviation_state {
    double count, mean, squares;
};

static void weigh_in(sqlite3_context *context, sqlite3_value *argument, double weight)
{
    struct deviation_state *state = state_of(context, sizeof *state);
    double value;
    if (!state || !number_in(context, argument, &value))
        return;
    double before = value - state->mean;
    state->count += weight;
    state->mean = state->count > 0 ? state->mean + weight * before / state->count : 0;
    state->squares =
        state->count > 1 ? state->squares + weight * before * (value - state->mean) : 0;
}

static void add_to_deviation(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    weigh_in(context, arguments[0], 1);
}

static void remove_from_deviation(sqlite3_context *context, int count, sqlite3_value **arguments)
{
    (void)count;
    weigh_in(context, arguments[0], -1);
}

/* Of a sample, so one value has none. */
static void give_deviation(sqlite3_context *context)
{
    const struct deviation_state *state = sqlite3_aggregate_context(context, 0);
    if (state && state->count > 1)
        sqlite3_result_double(context, sqrt(MAX(0, state->squares) / (state->count - 1)));
}

int add_aggregates(sqlite3 *connection)
{
    const int flags = SQLITE_UTF8 | SQLITE_DETERMINISTIC;
    int result =
        sqlite3_create_window_function(connection, "stddev", 1, flags, NULL, add_to_deviation,
                                       give_deviation, give_deviation, remove_from_deviation, NULL);
    for (int count = 1; count <= 2 && result == SQLITE_OK; count++)
        result = sqlite3_create_window_function(connection, count == 1 ? "median" : "percentile",
                                                count, flags, NULL, add_to_quantile, end_quantile,
                                                give_quantile, remove_from_quantile, NULL);
    return result;
}
