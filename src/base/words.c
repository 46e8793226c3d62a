#include "base/words.h"

#include <math.h>
#include <string.h>

#include "base/buffer.h"
#include "base/texts.h"

const char *counted(double count, const char *noun)
{
    int length = (int)strlen(noun);
    count = round(count);
    if (count == 1)
        return format_text("1 %s", noun);
    if (length > 1 && noun[length - 1] == 'y' && !strchr("aeiou", noun[length - 2]))
        return format_text("%.0f %.*sies", count, length - 1, noun);
    bool hisses = ends_with(noun, "s") || ends_with(noun, "ch") || ends_with(noun, "x");
    return format_text("%.0f %s%s", count, noun, hisses ? "es" : "s");
}

const char *share_text(double part, double whole)
{
    double percent = whole > 0 ? 100 * part / whole : 0;
    if (percent > 0 && percent < 0.05)
        return "under 0.1%";
    if (percent >= 99.95 && percent < 100 - 1e-9)
        return "over 99.9%";
    return format_text("%.1f%%", percent);
}

const char *shell_word(const char *text)
{
    static const char PLAIN[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-+=.,:/@%";
    struct buffer word = {0};
    if (*text && !text[strspn(text, PLAIN)])
        return text;
    put_char(&word, '\'');
    for (; *text; text++)
        if (*text == '\'')
            put_text(&word, "'\\''");
        else
            put_char(&word, *text);
    put_char(&word, '\'');
    return buffer_text(&word);
}
