/* Readies an XML file for expat, which is stricter about encodings and declarations than the
 * editors that people save it with. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

/* Leaves UTF-8 without a declaration, with every line where it was. */
bool xml_prolog_tidy(struct buffer *bytes, const char *name, struct error *remark,
                     struct error *error);
