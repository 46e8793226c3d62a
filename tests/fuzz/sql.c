/* The first file as SQL: what it is thought to read, and the explanation of a mistake. It is
 * prepared and not run, since a right statement may run for ever. */
#include "query/statements.h"
#include "target.h"

void fuzz_sql(const struct trial *trial)
{
    if (!trial->bundle->count)
        return;
    struct bytes text = trial->bundle->files[0].contents;
    const char *sql = format_text("%.*s", (int)text.size, text.at);
    struct demand demand = demand_of(sql);
    struct store store = {0};
    struct statements statements = {.store = &store, .most_bytes = UINT64_MAX};
    struct cleanup closing;
    assemble_store(&store, &demand, NULL, 0);
    cleanup_push(&closing, close_statements, &statements);
    require(prepare_statements(&statements, sql) || statements.problem.text, "a refusal says why");
    cleanup_pop(&closing);
}
