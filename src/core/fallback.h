/* A type's fallback lends its data to a resource that failed. */
#pragma once

#include "core/loader.h"

/* For a content that already has its error. */
extern const struct loader fallback_loader;
