// The keys of a housing or machine that come from its chip.
#pragma once

#include "common/values/value_tree.h"
#include "server/import/base.h"

void put_chip(const Base *base, const Piece *holder, Collection *thing);
