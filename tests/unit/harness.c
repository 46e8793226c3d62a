#include "harness.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

enum { MOST_TESTS = 64, THREADS = 4 };

static struct CMUnitTest tests[MOST_TESTS];
static void (*bodies[MOST_TESTS])(void);
static size_t count;
static const char *folder;
static uint64_t random_state;

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void call_body(void *body)
{
    const char *temporary = getenv("TMPDIR");
    folder = mkdtemp(path_join(temporary ? temporary : "/tmp", "msprof-parse-test-XXXXXX"));
    assert_non_null(folder);
    random_state = 0x9E3779B97F4A7C15;
    (*(void (**)(void))body)();
    nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void run_in_scope(void **body)
{
    struct scope *scope = scope_create(THREADS, NULL);
    assert_int_equal(scope_run(scope, call_body, *body), OUTCOME_DONE);
    scope_destroy(scope);
}

void register_test(const char *name, void (*body)(void))
{
    if (count == MOST_TESTS)
        abort();
    bodies[count] = body;
    tests[count] = (struct CMUnitTest){.name = name, run_in_scope, .initial_state = &bodies[count]};
    count++;
}

const char *scratch_path(const char *name)
{
    return path_join(folder, name);
}

void write_scratch(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    assert_int_equal(make_folders(format_text("%.*s", (int)(strrchr(path, '/') - path), path)), 0);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

const char *read_scratch(const char *name)
{
    struct buffer contents = {0};
    assert_int_equal(read_small_file(scratch_path(name), 1 << 30, &contents), 0);
    return buffer_text(&contents);
}

uint64_t random_bits(void)
{
    random_state ^= random_state << 13;
    random_state ^= random_state >> 7;
    return random_state ^= random_state << 17;
}

int main(void)
{
    return _cmocka_run_group_tests("tests", tests, count, NULL, NULL);
}
