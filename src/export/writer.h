/* Formats documents in parallel, by ranges of items. The bytes do not depend on the threads. */
#pragma once

#include "export/document.h"

/* One thread calls `beside` first, if it is not NULL. Failures go to the staging. */
void write_documents(struct staging *staging, const document_list *documents,
                     void (*beside)(void *context), void *context);
