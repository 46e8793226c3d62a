#include "report/modules.h"

#include <assert.h>

#include "base/names.h"
#include "base/texts.h"

/* From CMakeLists.txt: each name is followed by its text, and the last by NULL. */
extern const char *const WEB_FILES[];

static const char *text_of_file(const char *name)
{
    const char *const *file = WEB_FILES;
    while (*file && !same_text(*file, name))
        file += 2;
    assert(*file);
    return file[1];
}

void put_style(struct buffer *html)
{
    put_format(html, "<style>\n%s</style>", text_of_file("page.css"));
}

static void add_imports(name_list *modules, const char *script)
{
    static const char BEFORE_NAME[] = "} from \"";
    for (const char *at = script; (at = strstr(at, BEFORE_NAME));) {
        at += strlen(BEFORE_NAME);
        const char *name = format_text("%.*s", (int)strcspn(at, "\""), at);
        if (!list_holds(modules, name))
            array_push(modules, name);
    }
}

/* For a URL within JSON within HTML. */
static void put_percent_encoded(struct buffer *html, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at > '~' || strchr("\"#%<?\\", *at))
            put_format(html, "%%%02X", *at);
        else
            put_char(html, (char)*at);
    }
}

void put_modules(struct buffer *html, const char *entry)
{
    name_list modules = {0};
    array_push(&modules, entry);
    put_text(html, "<script type=\"importmap\">{\"imports\": {");
    for (uint32_t i = 0; i < modules.count; i++) {
        const char *name = modules.at[i], *script = text_of_file(name);
        put_format(html, "%s\n\"%s\": \"data:text/javascript;charset=utf-8,", i ? "," : "", name);
        put_percent_encoded(html, script);
        put_format(html, "//%%23 sourceURL=%s\"", name);
        add_imports(&modules, script);
    }
    put_format(html, "}}</script>\n<script type=\"module\">import \"%s\";</script>\n", entry);
}
