// Handing out ReferenceIds. No id is handed out that any thing has ever had, so a script that keeps the id of a removed
// thing never reaches another.
#pragma once

#include "common/world/thing.h"

int64_t reference_id_next(Things *things);

// For a thing that is being removed. A spawn may still give its id explicitly.
void reference_id_retire(Things *things, int64_t id);

// Newly retired ids wait in no order, so that removing many things takes linear time. The first of these gives all
// retired ids, highest first, in a list for the caller to free. The second keeps that list, and leaves none waiting.
ReferenceIdList retired_ids_merged(const Things *things);
void retired_ids_merge(Things *things);
