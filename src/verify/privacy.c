#include "verify/privacy.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/texts.h"
#include "io/mounts.h"
#include "verify/rows.h"

enum { LONGEST_SHOWN = 120 };

static void add_word(name_list *words, const char *text, const char *enders)
{
    if (text && strcspn(text, enders))
        say(words, "%.*s", (int)strcspn(text, enders), text);
}

static void add_owner(name_list *words, const char *path)
{
    const char *home = path ? strstr(path, "/home/") : NULL;
    if (home)
        add_word(words, home + strlen("/home/"), "/ ");
}

name_list private_words(const struct setup *setup, const char *capture, const char *run)
{
    name_list words = {0};
    char machine[HOST_NAME_MAX + 1] = "";
    gethostname(machine, sizeof machine - 1);
    add_word(&words, machine, ".");
    add_word(&words, getenv("USER"), "");
    add_word(&words, setup->host_name, ".");
    add_owner(&words, setup->program);
    add_owner(&words, resolved_path(capture));
    if (run) /* a framework's folder starts with the host's name */
        add_word(&words, basename(resolved_path(run)), "_.");
    return words;
}

/* A short name counts only as a word of its own. */
static bool holds_word(const char *text, const char *word)
{
    size_t size = strlen(word);
    for (const char *at = text; (at = strcasestr(at, word)); at++)
        if (size > 4 ||
            ((at == text || !isalpha((unsigned char)at[-1])) && !isalpha((unsigned char)at[size])))
            return true;
    return false;
}

/* One slash between words is harmless, as in DDR/Read or MB/s. */
static bool holds_path(const char *text)
{
    const char *slash = strchr(text, '/');
    return strpbrk(text, "\\~") || (slash && (slash == text || !isalnum((unsigned char)slash[-1]) ||
                                              strpbrk(slash + 1, "/.")));
}

const char *disclosed(const name_list *private, const char *text)
{
    char *shown = format_text("%.*s", LONGEST_SHOWN, text);
    if (holds_path(text) || matches_any("*[0-9].[0-9]*.[0-9]*.[0-9]*|*@*.*", shown) ||
        array_find(word, private, holds_word(text, *word)))
        return "(withheld)";
    size_t size = strlen(shown);
    if (!text[size])
        return shown;
    while (size && (text[size] & 0xC0) == 0x80)
        size--;
    return format_text("%.*s...", (int)size, text);
}
