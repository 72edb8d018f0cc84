// The sections `solids`, `rooms` and `cells` of an export.
#pragma once

#include "server/worldfile/export_item.h"

void export_places(Export *export);
