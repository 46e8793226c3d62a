/* Exported files below "base" and "new", through `cluster` and `diff`. */
#include "read/import/import.h"
#include "analyze/cluster/cluster.h"
#include "analyze/diff.h"
#include "analyze/roster.h"
#include "analyze/window.h"
#include "target.h"

enum { CUT_TO_STEPS = 1 };

static struct deck read_side(const struct trial *trial, const char *name, struct texts *texts)
{
    const char *path = path_join(trial->in, name);
    struct deck deck = {.texts = texts};
    diagnostic_list diagnostics = {0};
    struct window_request window = {trial->options & CUT_TO_STEPS ? WINDOW_STEPS : WINDOW_NONE,
                                    "steps", .first_step = 1, .last_step = 2};
    import_cards(&(name_list){&path, 1, 1}, &(name_list){0}, &deck, &diagnostics);
    uint32_t kept = 0;
    array_each (card, &deck.cards)
        if (!cut_card(card, &window, texts))
            deck.cards.at[kept++] = *card;
    deck.cards.count = kept;
    settle_roster(&deck, &diagnostics);
    return deck;
}

void fuzz_import(const struct trial *trial)
{
    struct texts texts = {0};
    texts_init(&texts);
    struct deck base = read_side(trial, "base", &texts), new = read_side(trial, "new", &texts);
    if (!base.cards.count)
        return;
    struct cluster_result result = analyze_cluster(&base, 5);
    render_answer(&result.answer);
    struct diff diff =
        compare_decks(&base, new.cards.count ? &new : &base, (struct gates){5, 5, 1});
    render_answer(&diff.answer);
}
