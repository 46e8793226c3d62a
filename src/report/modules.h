/* The scripts and the style of report/web/, put into a page. */
#pragma once

#include "base/buffer.h"

void put_style(struct buffer *html);
/* Runs that module. It and all that it imports are held in an import map, so no bundler is needed.
 */
void put_modules(struct buffer *html, const char *entry);
