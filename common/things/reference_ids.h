// Handing out ReferenceIds. No id is handed out that any thing has ever had, so a script that keeps the id of a removed
// thing never reaches another.
#pragma once

#include "common/world/thing.h"

int64_t reference_id_next(Things *things);

// For a thing that is being removed. A spawn may still give its id explicitly.
void reference_id_retire(Things *things, int64_t id);
