// A thing's Holdings, as one member of its record.
#pragma once

#include "common/state/records.h"
#include "common/state/restorer.h"

void put_holdings(Bytes *out, const Thing *thing);
void take_holdings(Restorer *restorer, Thing *thing);
