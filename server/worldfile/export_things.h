// The section `things` of an export.
#pragma once

#include "server/worldfile/export_item.h"

void export_things(Export *export);
